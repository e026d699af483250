export { announce } from "./changes";
export { reconnecting } from "./socket";
export { type Live, readAhead, useLive } from "./useLive";
export { type LiveList, useLiveList } from "./useLiveList";
export { useLiveQuery } from "./useLiveQuery";
export { useLiveState } from "./useLiveState";
export { useSubscription } from "./useSubscription";
