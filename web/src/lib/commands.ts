import { shellQuote } from "./text/quote";

/** Whom a command reports as. An agent's own token needs no workspace. */
type Reporter = { agent?: string; workspace?: string };

function as({ agent = "my-agent", workspace = "default" }: Reporter) {
  return `--agent ${shellQuote(agent)}${workspace === "default" ? "" : ` --workspace ${shellQuote(workspace)}`}`;
}

/** The commands that screens offer to paste. The browser tests run them. */
export const commands = {
  run: (reporter: Reporter) => `nightdesk run ${as(reporter)} -- echo 'Hello from the night shift'`,
  report: (reporter: Reporter) => `nightdesk report report.md ${as(reporter)}`,
  issue: (reporter: Reporter) =>
    `nightdesk issue 'The search tool times out' --detail 'Three tries, no reply.' ${as(reporter)}`,
  resetPassword: "nightdesk reset-password HANDLE",
};
