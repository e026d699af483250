import type { Tools } from "~/lib/i18n/catalogue";

/** Each catalogue by its name. Its English sets the shape that every translation must have. */
type Catalogues = {
  access: typeof import("~/features/access/messages").t;
  activity: typeof import("~/features/activity/messages").t;
  agents: typeof import("~/features/agents/messages").t;
  alerts: typeof import("~/features/alerts/messages").t;
  app: typeof import("~/app/messages").t;
  chat: typeof import("~/features/chat/messages").t;
  coach: typeof import("~/features/studio/coach/messages").t;
  edits: typeof import("~/features/studio/edits/messages").t;
  explorer: typeof import("~/features/explorer/messages").t;
  feedback: typeof import("~/features/feedback/messages").t;
  inbox: typeof import("~/features/inbox/messages").t;
  issues: typeof import("~/features/issues/messages").t;
  judge: typeof import("~/features/studio/judge/messages").t;
  lib: typeof import("~/lib/messages").t;
  models: typeof import("~/features/models/messages").t;
  reports: typeof import("~/features/reports/messages").t;
  routines: typeof import("~/features/routines/messages").t;
  runs: typeof import("~/features/runs/messages").t;
  settings: typeof import("~/features/settings/messages").t;
  studio: typeof import("~/features/studio/messages").t;
  tokens: typeof import("~/features/tokens/messages").t;
  ui: typeof import("~/ui/messages").t;
  workspaces: typeof import("~/features/workspaces/messages").t;
};

/**
 * A translation is handed its tools, and imports no code of the app: the app waits for it,
 * so each would wait for the other.
 */
export type Translation = (tools: Tools) => Catalogues & { server: Record<string, string> };
