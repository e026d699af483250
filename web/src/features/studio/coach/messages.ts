import { catalogue, formatCost, plural } from "~/lib/i18n";

export const t = catalogue("coach", {
  coach: "Coach",
  close: "Close the coach",
  newConversation: "New conversation",
  delete: "Delete",
  conversation: "Conversation",
  deleteQuestion: "Delete this conversation?",
  deleteConsequence: "The edits that it proposed stay.",
  earlier: "Earlier conversations",
  intro: "Ask why something goes wrong, or how to make it better.",
  introHint: "The coach reads this workspace's records, and can propose an edit. An operator decides.",
  gone: "This conversation is gone, or is someone else's.",
  question: "Ask the coach",
  send: "Send",
  stop: "Stop",
  copyAsPrompt: "Copy as prompt",
  copied: "Copied, with its evidence. Paste it into your coding agent.",
  noModel: "The coach needs a default model.",
  noModelHint: "Without one, copy the request and its evidence for your own coding agent.",
  modelKeys: "Model keys",
  pinned: "Pinned issue",
  investigation: "Investigation",
  investigateDraft: (agent: string) =>
    `Why did ${agent} run into this issue? If a change to a definition would prevent it, propose one.`,
  improve: "Improve",
  improveDraft: (kind: string, name: string, path: string, fix: string) =>
    `Improve the ${kind.toLowerCase()} ${name} (${path}): ${fix}`,
  thinking: "Reading the records…",
  stopped: "Stopped",
  sources: "Sources",
  sourceKinds: { ITEM: "Definition", RUN: "Run", REPORT: "Report", ISSUE: "Issue" },
  steps: plural({ one: "# step", other: "# steps" }),
  cost: (usd: number | null, isWhole: boolean) =>
    usd === null ? "Cost unknown" : isWhole ? formatCost(usd) : `At least ${formatCost(usd)}`,
  noDefinition: (agent: string) =>
    `${agent} has no synced definition, so the coach has none of its own to edit.`,
});
