export { announce } from "./changes";
export { reconnecting } from "./socket";
export type { Live } from "./useLive";
export { type LiveList, useLiveList } from "./useLiveList";
export { useLiveQuery } from "./useLiveQuery";
export { useSubscription } from "./useSubscription";
