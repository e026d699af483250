import { catalogue } from "~/lib/i18n";

export const t = catalogue("feedback", {
  readBy: (agent: string) => `Read by ${agent}`,
  readByRun: (agent: string, run: string) => `Read by ${agent}’s run ${run}`,
  unread: "Waits for the agent’s next check-in",
  pause: "Pause",
  pauseAgent: (agent: string) => `Pause ${agent}?`,
  pauseConsequence:
    "Until it is resumed, nightdesk run skips its command, its check-in tells it to stop, and no run counts as missed.",
  reason: "Reason",
  reasonHint: "Optional. The agent is told, and each skipped run records it.",
  resume: "Resume",
  pausedBy: (name = "Nightdesk") => `Paused by ${name}`,
});
