import { Search } from "lucide-react";
import { useState } from "react";
import { t } from "~/app/messages";
import type { Workspace } from "~/features/workspaces/workspace";
import { printable } from "~/lib/text/printable";
import { Modal } from "~/ui/Dialog";
import { useOptions } from "~/ui/Options";
import { toastError } from "~/ui/toast";
import { useEntries, useFoundReports } from "./entries";
import styles from "./Palette.module.css";
import { rank } from "./ranking";

const MAX_ENTRIES = 40;

type Props = { workspace?: Workspace; onHelp: () => void; onClose: () => void };

// Not loaded lazily: what is typed straight after the shortcut would go to the page's own keys.
export function Palette({ workspace, onHelp, onClose }: Props) {
  const [typed, setTyped] = useState("");
  const entries = rank(useEntries(workspace, onHelp), typed).slice(0, MAX_ENTRIES);
  const reports = useFoundReports(workspace?.slug, typed.trim());
  const options = [...entries, ...(reports ?? [])].map(({ key, label, note, icon: Icon, run }) => ({
    key,
    note,
    content: (
      <>
        <Icon />
        <span className="truncate">{printable(label)}</span>
      </>
    ),
    choose() {
      onClose();
      Promise.resolve(run()).catch(toastError);
    },
  }));
  const { list, field, takeKey } = useOptions(t.palette, options, typed);

  return (
    <Modal title={t.palette} placement="centre" onClose={onClose}>
      <div className={styles.search}>
        <Search />
        <input
          role="combobox"
          aria-expanded={Boolean(list)}
          aria-label={t.search}
          placeholder={t.paletteHint}
          maxLength={200}
          spellCheck={false}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={takeKey}
          {...field}
        />
      </div>
      {list ?? <p className={styles.nothing}>{reports ? t.nothingFound : t.searching}</p>}
    </Modal>
  );
}
