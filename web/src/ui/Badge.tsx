import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Badge.module.css";

export type Tone = "neutral" | "good" | "warn" | "bad" | "info";

export function Badge({
  tone = "neutral",
  icon: Icon,
  title,
  children,
}: {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}) {
  return (
    <span className={styles.badge} data-tone={tone} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

/** A status in little room. Its shape tells it apart as well as its colour does. */
export function StatusIcon({ tone, icon: Icon, label }: { tone: Tone; icon: LucideIcon; label: string }) {
  return (
    <span className={styles.status} data-tone={tone} role="img" aria-label={label} title={label}>
      <Icon />
    </span>
  );
}
