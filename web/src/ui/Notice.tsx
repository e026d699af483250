import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./Badge";
import styles from "./Notice.module.css";

type Props = {
  tone?: Tone;
  icon: LucideIcon;
  actions?: ReactNode /** Runs from edge to edge. */;
  banner?: boolean;
  children: ReactNode;
};

export function Notice({ tone = "neutral", icon: Icon, actions, banner, children }: Props) {
  return (
    <div className={styles.notice} data-tone={tone} data-banner={banner}>
      <Icon />
      <div className={styles.text}>{children}</div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}
