import { shellQuote } from "./text/quote";

/** Whom a command reports as. An agent's own token needs no workspace. */
type Reporter = { agent?: string; workspace?: string; workflow?: string; worker?: string };

const option = (name: string, value?: string) => (value ? ` --${name} ${shellQuote(value)}` : "");
const within = (workspace?: string) => (workspace === "default" ? "" : option("workspace", workspace));

function as({ agent = "my-agent", workspace, workflow, worker }: Reporter) {
  return `--agent ${shellQuote(agent)}${within(workspace)}${option("workflow", workflow)}${option("worker", worker)}`;
}

/** The commands that screens offer to paste. The browser tests run them. */
export const commands = {
  run: (reporter: Reporter) => `nightdesk run ${as(reporter)} -- echo 'Hello from the night shift'`,
  report: (reporter: Reporter) => `nightdesk report report.md ${as(reporter)}`,
  issue: (reporter: Reporter) =>
    `nightdesk issue 'The search tool times out' --detail 'Three tries, no reply.' ${as(reporter)}`,
  sync: (workspace: string) => `nightdesk sync .${within(workspace)}`,
  apply: (workspace: string, privileged: boolean) =>
    `nightdesk sync .${within(workspace)} --watch --apply${privileged ? "-privileged" : ""}`,
  gitApply: (file: string, { reverse, zeroContext }: { reverse?: boolean; zeroContext?: boolean }) =>
    `git apply${reverse ? " --reverse" : ""}${zeroContext ? " --unidiff-zero" : ""} ${shellQuote(file)}`,
  resetPassword: "nightdesk reset-password HANDLE",
};
