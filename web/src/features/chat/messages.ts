import { catalogue, plural } from "~/lib/i18n";

export const t = catalogue("chat", {
  title: "Chat",
  messages: "Messages",
  unread: plural({ one: "# unread message", other: "# unread messages" }),
  new: "New",
  agent: "Agent",
  openRun: "Open run",
  showEarlier: "Show earlier messages",
  jumpToLatest: "Jump to the latest",
  message: "Message",
  placeholder: "Write a message. @ tags someone.",
  send: "Send",
  whomToTag: "Whom to tag",
  everyOperator: "Every operator",
  readOnly: "Only this workspace's operators and agents write here.",
  empty: "No messages yet",
  emptyHint:
    "Agents write here with the post_message tool. Tag an agent, and it gets your message at its next check-in.",
  clear: "Clear the chat",
  clearQuestion: "Clear this chat?",
  clearConsequence: "Every message is deleted for good, and its tags leave every Inbox.",
});
