import { createClient } from "graphql-ws";
import { tabOrganisation } from "~/lib/organisation";
import { createStore } from "~/lib/store";
import { announce, rereadEverything } from "./changes";

const PING_EVERY_MS = 15_000;
const ANSWER_WITHIN_MS = 10_000;
const NORMAL_CLOSURE = 1000;

export const reconnecting = createStore(false);

let unanswered: ReturnType<typeof setTimeout> | undefined;

/** Up to five seconds, and uneven, so that tabs do not all return to a restarted server at once. */
function backOff(retries: number) {
  const wait = Math.min(250 * 2 ** retries, 5000) * (0.5 + Math.random() / 2);
  return new Promise<void>((resolve) => setTimeout(resolve, wait));
}

/** The tab's one socket. It opens with the first subscription. */
export const socket = createClient({
  url: () => `${location.origin.replace(/^http/, "ws")}/graphql`,
  connectionParams: () => ({ organisation: tabOrganisation() ?? undefined }),
  lazyCloseTimeout: 10_000,
  keepAlive: PING_EVERY_MS,
  connectionAckWaitTimeout: ANSWER_WITHIN_MS,
  retryAttempts: Number.POSITIVE_INFINITY,
  shouldRetry: () => true,
  retryWait: backOff,
  on: {
    connected() {
      if (reconnecting.get()) void rereadEverything();
      reconnecting.set(false);
    },
    closed(event) {
      clearTimeout(unanswered);
      const { code } = event as CloseEvent;
      if (code !== NORMAL_CLOSURE) reconnecting.set(true);
      if (code === 4401 || code === 4403) announce(["VIEWER"]);
    },
    // After sleep or a change of network, a dead socket can look open for minutes.
    ping(received) {
      if (!received) unanswered = setTimeout(() => socket.terminate(), ANSWER_WITHIN_MS);
    },
    pong(received) {
      if (received) clearTimeout(unanswered);
    },
  },
});
