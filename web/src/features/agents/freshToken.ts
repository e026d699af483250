import { createStore } from "~/lib/store";

/** The token that was just made, on its way to Connect. It is only ever in memory, and Connect drops it on leaving. */
export const freshToken = createStore<{ agentId: string; secret: string } | null>(null);
