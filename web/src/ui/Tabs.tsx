import { Link } from "wouter";
import { formatNumber } from "~/lib/i18n";
import styles from "./Tabs.module.css";

export type Tab = { href: string; label: string; current: boolean; count?: number };

/** Tabs are links, as every view has an address. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map(({ href, label, current, count }) => (
        <Link key={href} href={href} aria-current={current ? "page" : undefined}>
          {label}
          {count !== undefined && <span className="faint">{formatNumber(count)}</span>}
        </Link>
      ))}
    </nav>
  );
}
