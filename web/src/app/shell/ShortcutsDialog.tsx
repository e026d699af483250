import { t } from "~/app/messages";
import { PALETTE_KEYS } from "~/app/palette/usePalette";
import { Dialog } from "~/ui/Dialog";
import { WORKSPACE_PLACES } from "./places";
import styles from "./ShortcutsDialog.module.css";

const SHORTCUTS = {
  [PALETTE_KEYS]: t.palette,
  "g i": t.goTo(t.inbox),
  ...Object.fromEntries(WORKSPACE_PLACES.map(({ key, label }) => [`g ${key}`, t.goTo(label)])),
  j: t.nextRow,
  k: t.previousRow,
  [t.keys.enter]: t.openRow,
  e: t.resolve,
  n: t.resolveWithNote,
  z: t.undo,
  "1–5": t.grade,
  x: t.select,
  "/": t.searchReports,
  [t.keys.escape]: t.closePanel,
  "?": t.shortcuts,
};

export function ShortcutsDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title={t.shortcuts} onClose={onClose}>
      <dl className={styles.shortcuts}>
        {Object.entries(SHORTCUTS).map(([keys, action]) => (
          <div key={keys}>
            <dt>{action}</dt>
            <dd>
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
