import { useEffectEvent, useLayoutEffect } from "react";

const SEQUENCE_MS = 1200;

function isTyping(target: EventTarget | null) {
  return (
    target instanceof Element && target.matches("textarea, select, input:not([type=radio], [type=checkbox])")
  );
}

/**
 * Binds single keys ("j") and pairs ("g i"). They rest while someone types, and a dialog
 * has the keyboard to itself: only bindings made with `inDialog` work there. With `repeats: false`,
 * a key that is held down acts once.
 */
export function useHotkeys(bindings: Record<string, () => void>, { inDialog = false, repeats = true } = {}) {
  const actionFor = useEffectEvent((keys: string) =>
    Object.hasOwn(bindings, keys) ? bindings[keys] : undefined,
  );

  // Before the paint, so that a key works from the moment that its rows can be seen.
  useLayoutEffect(() => {
    let previous = { key: "", at: 0 };
    function onKeyDown(event: KeyboardEvent) {
      if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event.target)) return;
      if (inDialog !== Boolean(document.querySelector("dialog[open]"))) return;
      const pair = event.timeStamp - previous.at < SEQUENCE_MS && actionFor(`${previous.key} ${event.key}`);
      const action = pair || actionFor(event.key);
      previous = { key: event.key, at: event.timeStamp };
      if (!action) return;
      event.preventDefault();
      if (repeats || !event.repeat) action();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [inDialog, repeats]);
}
