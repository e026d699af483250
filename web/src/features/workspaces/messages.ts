import { catalogue } from "~/lib/i18n";

export const t = catalogue("workspaces", {
  workspace: "Workspace",
  none: "No workspace",
  newWorkspace: "New workspace",
  newWorkspaceHint: "A workspace holds a group of agents, with their runs, reports and issues.",
  create: "Create workspace",
  name: "Name",
  visibility: "Who sees it",
  visibilities: { OPEN: "Open: every member", PRIVATE: "Private: only its operators" },
  private: "Private",
  demo: "Demo",
  demoNotice: "This is a demo. Its agents and their work are made up.",
  removeDemo: "Remove demo",
  deleted: (name: string) => `${name} was deleted`,
});
