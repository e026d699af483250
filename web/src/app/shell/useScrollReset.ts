import { useEffect } from "react";

let isReturning = false;
addEventListener("popstate", () => {
  isReturning = true;
});
// wouter announces its own navigations with this event.
addEventListener(
  "pushState",
  () => {
    isReturning = false;
  },
  { capture: true },
);

/** Starts each new screen at its top. After Back or Forward, the browser puts the reader where they were. */
export function useScrollReset(screen: string) {
  useEffect(() => {
    if (!isReturning) scrollTo(0, 0);
  }, [screen]);
}
