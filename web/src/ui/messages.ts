import { catalogue } from "~/lib/i18n";

export const t = catalogue({
  "en-US": {
    cancel: "Cancel",
    close: "Close",
    create: "Create",
    done: "Done",
    copy: (what: string) => `Copy ${what}`,
    copied: "Copied",
    command: "command",
    loading: "Loading",
    loadFailed: "This could not be loaded",
    retry: "Try again",
    showMore: "Show more",
    showLess: "Show less",
    unknown: "Unknown",
    notFoundTitle: "Not found",
    notFound: "Nothing here",
    notFoundHint: "It does not exist, or you do not have access to it.",
    backToInbox: "Go to the Inbox",
    shownOnce: "Copy it now. It is shown only this once.",
    image: (description: string) => (description ? `Image: ${description}` : "Image"),
    taskDone: "Done",
    taskOpen: "Not done",
  },
});
