import { useLayoutEffect } from "react";
import { createStore } from "~/lib/store";

export const paletteOpen = createStore(false);
export const PALETTE_KEYS = /Mac|iP/.test(navigator.platform) ? "⌘ K" : "Ctrl K";

/** Whether the palette is open. Its shortcut works everywhere, even while typing. */
export function usePalette() {
  // Before the paint, so that it works from the moment that the page can be seen.
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== "k" || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      paletteOpen.set(!paletteOpen.get());
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return paletteOpen.useValue();
}
