import { createStore } from "~/lib/store";
import { useUrlFilters } from "~/lib/useUrlFilters";

/** In the address, `coach` is a conversation's id, or this for one that has not begun. */
export const NEW = "new";

/** Where the coach and the page cannot both be shown, `show=page` keeps its conversation out of the way. */
export function useCoachAddress() {
  const { text, set } = useUrlFilters();
  const [coach, show] = [text("coach"), text("show")];
  return {
    isInFront: Boolean(coach && !show),
    toBack: () => set("show", "page"),
    toFront() {
      set("coach", coach ?? NEW);
      set("show", undefined);
    },
    /** An address of the same item that keeps the conversation. */
    keeping(path: string, others: Record<string, string> = {}) {
      const params = new URLSearchParams({ ...others, ...(coach && { coach }), ...(show && { show }) });
      return params.size ? `${path}?${params}` : path;
    },
  };
}

/** A request on its way to the composer. */
export const drafted = createStore<string | null>(null);
