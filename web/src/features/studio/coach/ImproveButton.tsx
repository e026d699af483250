import { Sparkles } from "lucide-react";
import type { Kind } from "~/features/studio/kinds";
import { t as studio } from "~/features/studio/messages";
import { Button } from "~/ui/Button";
import { drafted, useCoachAddress } from "./address";
import { t } from "./messages";
import styles from "./WithCoach.module.css";

type Props = { item: { kind: Kind; name: string; path: string }; fix: string };

/** Drafts a verdict's fix in the coach's composer. */
export function ImproveButton({ item, fix }: Props) {
  const { toFront } = useCoachAddress();
  function draft() {
    toFront();
    drafted.set(t.improveDraft(studio.kind[item.kind], item.name, item.path, fix));
  }
  return (
    <span className={styles.improve}>
      <Button icon={Sparkles} onClick={draft}>
        {t.improve}
      </Button>
    </span>
  );
}
