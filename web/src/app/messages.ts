import { catalogue } from "~/lib/i18n";

export const t = catalogue({
  "en-US": {
    skipToContent: "Skip to content",
    navigation: "Main",
    openMenu: "Open the menu",
    workspace: "Workspace",
    account: "Account",
    accountSettings: "Account settings",
    signOut: "Sign out",
    reconnecting: "Reconnecting…",
    inbox: "Inbox",
    reports: "Reports",
    runs: "Runs",
    issues: "Issues",
    agents: "Agents",
    settings: "Settings",
    explorer: "API explorer",
    shortcuts: "Keyboard shortcuts",
    goTo: (place: string) => `Go to ${place}`,
    nextRow: "Next in the list",
    previousRow: "Previous in the list",
    openRow: "Open",
    resolve: "Mark the issue as resolved",
    grade: "Grade the open report",
    closePanel: "Close",
  },
});
