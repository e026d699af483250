import type { ReactNode } from "react";
import styles from "./Facts.module.css";
import { t } from "./messages";

/** A strip of labelled figures. */
export const Facts = ({ children }: { children: ReactNode }) => <dl className={styles.facts}>{children}</dl>;

/** With no value it reads as unknown, which is not the same as zero. */
export function Fact({ label, children }: { label: string; children?: ReactNode }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children ?? <span className={styles.unknown}>{t.unknown}</span>}</dd>
    </div>
  );
}
