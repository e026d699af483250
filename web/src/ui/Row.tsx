import type { CSSProperties, ReactNode } from "react";
import { Link } from "wouter";
import styles from "./Row.module.css";

type Props = {
  lead?: ReactNode;
  title: ReactNode;
  /** Makes the whole row a link, which j and k reach. */
  href?: string;
  badges?: ReactNode;
  detail?: ReactNode;
  /** Cells and buttons at the row's end. Where room is short, they move under the title. */
  children?: ReactNode;
};

/** One line of a list. */
export function Row({ lead, title, href, badges, detail, children }: Props) {
  return (
    <li className={styles.row}>
      {lead}
      <div className={styles.body}>
        <div className={styles.main}>
          {href ? (
            <Link href={href} className={styles.title} data-row>
              {title}
            </Link>
          ) : (
            <span className={styles.title}>{title}</span>
          )}
          {badges}
          {detail && <span className={styles.detail}>{detail}</span>}
        </div>
        <div className={styles.cells}>{children}</div>
      </div>
    </li>
  );
}

/** A column of a row. An optional one is left out where room is short. A fixed one is as wide in any language. */
export function Cell({
  width,
  end,
  optional,
  fixed,
  children,
}: {
  width: number;
  end?: boolean;
  optional?: boolean;
  fixed?: boolean;
  children?: ReactNode;
}) {
  return (
    <span
      className={styles.cell}
      style={{ "--width": `${width}px` } as CSSProperties}
      data-end={end}
      data-optional={optional}
      data-fixed={fixed}
    >
      {children}
    </span>
  );
}
