import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import styles from "./Options.module.css";

export type Option = { key: string; content: ReactNode; note?: string; choose: () => void };

/** A list of options that is worked from a text field, which keeps the focus. `query` is what was typed. */
export function useOptions(label: string, options: Option[], query: string) {
  const id = useId();
  const [chosen, setChosen] = useState({ query, place: 0 });
  const place = chosen.query === query ? Math.min(chosen.place, options.length - 1) : 0;
  const activeId = options.length ? `${id}-${Math.max(place, 0)}` : undefined;
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  /** Whether the key was one of the list's. */
  function takeKey(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!activeId || event.nativeEvent.isComposing || !(step || event.key === "Enter")) return false;
    event.preventDefault();
    if (step) setChosen({ query, place: (place + step + options.length) % options.length });
    else options[place]?.choose();
    return true;
  }

  const list = activeId && (
    <div id={id} role="listbox" aria-label={label} tabIndex={-1} className={styles.options}>
      {options.map(({ key, content, note, choose }, index) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: the field takes the keys
        <div
          key={key}
          id={`${id}-${index}`}
          role="option"
          tabIndex={-1}
          aria-selected={index === place}
          onPointerMove={() => setChosen({ query, place: index })}
          onMouseDown={(event) => event.preventDefault()}
          onClick={choose}
        >
          {content}
          {note && <span className={styles.note}>{note}</span>}
        </div>
      ))}
    </div>
  );
  const field = {
    "aria-autocomplete": "list",
    "aria-controls": activeId && id,
    "aria-activedescendant": activeId,
  } as const;
  return { list, field, takeKey, active: options[place] };
}
