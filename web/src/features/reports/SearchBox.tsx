import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useHotkeys } from "~/lib/useHotkeys";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Input } from "~/ui/Field";
import { t } from "./messages";
import styles from "./SearchBox.module.css";

const PAUSE_MS = 250;

/** Sets `?q=` once the typing pauses. */
export function SearchBox() {
  const filters = useUrlFilters();
  const [typed, setTyped] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  useHotkeys({ "/": () => input.current?.select() });

  const apply = useEffectEvent(() => {
    filters.set("q", typed);
    setTyped(undefined);
  });
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(apply, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <div className={styles.search}>
      <Search />
      <Input
        ref={input}
        type="search"
        aria-label={t.search}
        placeholder={t.search}
        maxLength={500}
        value={typed ?? filters.text("q") ?? ""}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
    </div>
  );
}
