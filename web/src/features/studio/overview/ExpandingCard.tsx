import { Maximize2, Minimize2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CardRecheck } from "~/features/studio/judge/CardRecheck";
import { t } from "~/features/studio/messages";
import { useWorkspace } from "~/features/workspaces/workspace";
import { remembered } from "~/lib/storage";
import { Button } from "~/ui/Button";
import styles from "./Overview.module.css";

type Props = {
  /** Under which its being open is remembered. */
  id: string;
  title: string;
  note?: string;
  /** Takes the whole row even while it is closed. */
  wide?: boolean;
  /** Stays when the card opens, where `children` give way to `detail`. */
  chart?: ReactNode;
  detail: ReactNode;
  children?: ReactNode;
};

export function ExpandingCard({ id, title, note, wide, chart, detail, children }: Props) {
  const memory = remembered(`studio.${useWorkspace().id}.${id}`);
  const [isOpen, setOpen] = useState(() => memory.get() !== null);

  function toggle() {
    memory.set(isOpen ? null : "open");
    setOpen(!isOpen);
  }

  return (
    <section className={styles.card} aria-label={title} data-wide={wide || isOpen}>
      <div className={styles.heading}>
        <div>
          <h2>{title}</h2>
          <span className="faint">{note}</span>
        </div>
        <CardRecheck card={id} title={title} />
        <Button
          variant="quiet"
          icon={isOpen ? Minimize2 : Maximize2}
          label={isOpen ? t.collapse(title) : t.expand(title)}
          aria-expanded={isOpen}
          onClick={toggle}
        />
      </div>
      {chart && <div className={styles.chart}>{chart}</div>}
      {isOpen ? detail : children}
    </section>
  );
}

export const Quiet = ({ children }: { children: ReactNode }) => <p className={styles.quiet}>{children}</p>;

/** A line of a closed card: a name, then a bar or a remark, then a figure. */
export function Line({
  name,
  figure,
  children,
}: {
  name: ReactNode;
  figure?: ReactNode;
  children: ReactNode;
}) {
  return (
    <li className={styles.line}>
      {name}
      <span className="faint truncate">{children}</span>
      <span className={styles.figure}>{figure}</span>
    </li>
  );
}

export const Lines = ({ label, children }: { label: string; children: ReactNode }) => (
  <ul className={styles.lines} aria-label={label}>
    {children}
  </ul>
);
