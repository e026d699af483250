import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { usePageTitle } from "~/lib/title";
import styles from "./Page.module.css";

type Props = {
  title: string;
  parent?: { href: string; label: string };
  /** Beside the title: a count or a badge. */
  note?: ReactNode;
  actions?: ReactNode;
  /** Under the title: tabs or filters. */
  toolbar?: ReactNode;
  children: ReactNode;
};

/** The frame of every screen: a header that stays in view, and the title of the tab. */
export function Page({ title, parent, note, actions, toolbar, children }: Props) {
  usePageTitle(title);
  return (
    <>
      <header className={styles.header}>
        <div className={styles.bar}>
          {parent && (
            <>
              <Link href={parent.href} className={styles.parent}>
                {parent.label}
              </Link>
              <ChevronRight className="faint" />
            </>
          )}
          <h1 className="truncate">{title}</h1>
          <span className={styles.note}>{note}</span>
          {actions && <div className={styles.actions}>{actions}</div>}
        </div>
        {toolbar && <div className={styles.toolbar}>{toolbar}</div>}
      </header>
      {children}
    </>
  );
}

/** A centred column, for pages that are read rather than scanned. */
export function Column({ children }: { children: ReactNode }) {
  return <div className={styles.column}>{children}</div>;
}

export function Section({
  title,
  hint,
  actions,
  children,
}: {
  title: string;
  hint?: string;
  actions?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <section className={styles.section} aria-label={title}>
      <div className={styles.heading}>
        <div>
          <h2>{title}</h2>
          {hint && <p className="faint">{hint}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

export function Card({ padded, children }: { padded?: boolean; children: ReactNode }) {
  return (
    <div className={styles.card} data-padded={padded}>
      {children}
    </div>
  );
}

/** Stands in for a card whose list is empty. */
export function EmptyCard({ children }: { children: ReactNode }) {
  return (
    <Card padded>
      <p className="faint">{children}</p>
    </Card>
  );
}
