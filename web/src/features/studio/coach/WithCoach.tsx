import { Sparkles, X } from "lucide-react";
import type { ReactNode } from "react";
import { lazy } from "~/lib/lazy";
import { Button } from "~/ui/Button";
import { Skeleton } from "~/ui/Skeleton";
import { useCoachAddress } from "./address";
import { t } from "./messages";
import styles from "./WithCoach.module.css";

const Coach = lazy(() => import("./Coach"), <Skeleton rows={3} />);

/** A page with the coach beside it. Where room is short, the coach takes its place while the address names it. */
export function WithCoach({ itemId, children }: { itemId?: string; children: ReactNode }) {
  const { isInFront, toBack } = useCoachAddress();
  return (
    <div className={styles.split} data-open={isInFront}>
      <div className={styles.page}>{children}</div>
      <aside className={styles.coach} aria-label={t.coach}>
        <span className={styles.close}>
          <Button variant="quiet" icon={X} label={t.close} onClick={toBack} />
        </span>
        <Coach key={itemId} itemId={itemId} />
      </aside>
    </div>
  );
}

export function OpenCoachButton() {
  const { toFront } = useCoachAddress();
  return (
    <span className={styles.open}>
      <Button icon={Sparkles} onClick={toFront}>
        {t.coach}
      </Button>
    </span>
  );
}
