import { catalogue } from "~/lib/i18n";

export const t = catalogue("tokens", {
  token: "token",
  name: "What it is for",
  kind: "Kind",
  kinds: {
    API: "API token",
    AGENT: "Agent's token",
    RUN: "Run's token",
    WORKSPACE: "Workspace key",
    SYNC: "Sync key",
  },
  lastUsed: "Used",
  neverUsed: "Never used",
  none: "None yet.",
  revoke: "Revoke",
  revokeQuestion: (name: string) => `Revoke ${name}?`,
  revokeConsequence: "Whatever uses it is refused from now on. This cannot be undone.",
});
