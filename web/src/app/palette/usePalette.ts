import { useLayoutEffect, useState } from "react";
import { createStore } from "~/lib/store";

export const paletteOpen = createStore(false);
export const PALETTE_KEYS = /Mac|iP/.test(navigator.platform) ? "⌘ K" : "Ctrl K";

/** Whether the palette is open. Its shortcut works everywhere, even while typing. */
export function usePalette() {
  // Not `useValue`, which listens only after the paint: this must work from the moment that the page is seen.
  const [isOpen, setOpen] = useState(paletteOpen.get);
  useLayoutEffect(() => paletteOpen.subscribe(() => setOpen(paletteOpen.get())), []);
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== "k" || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      paletteOpen.set(!paletteOpen.get());
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return isOpen;
}
