import { Check, ChevronsUpDown } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useRef } from "react";
import styles from "./Menu.module.css";

const GAP = 4;

/** A button with a native popover of choices, which opens towards the middle of the screen. */
export function Menu({ label, button, children }: { label: string; button: ReactNode; children: ReactNode }) {
  const id = useId();
  const anchor = useRef<HTMLButtonElement>(null);

  function place(menu: HTMLElement) {
    const { top, bottom, left } = (anchor.current as HTMLElement).getBoundingClientRect();
    const above = top > innerHeight / 2;
    menu.style.inset = above
      ? `auto auto ${innerHeight - top + GAP}px ${left}px`
      : `${bottom + GAP}px auto auto ${left}px`;
  }

  function moveFocus(event: KeyboardEvent<HTMLElement>) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Tab") event.currentTarget.hidePopover();
    if (!step) return;
    event.preventDefault();
    const items = [...event.currentTarget.querySelectorAll("button")];
    items.at((items.indexOf(event.target as HTMLButtonElement) + step) % items.length)?.focus();
  }

  return (
    <>
      <button ref={anchor} type="button" className={styles.button} popoverTarget={id} aria-haspopup="menu">
        <span className="visually-hidden">{label}: </span>
        {button}
        <ChevronsUpDown />
      </button>
      <div
        id={id}
        popover="auto"
        role="menu"
        aria-label={label}
        className={styles.menu}
        onBeforeToggle={(event) => place(event.currentTarget)}
        onToggle={(event) =>
          event.newState === "open" && event.currentTarget.querySelector("button")?.focus()
        }
        onKeyDown={moveFocus}
        onClick={(event) => event.currentTarget.hidePopover()}
      >
        {children}
      </div>
    </>
  );
}

export function MenuItem({
  current,
  onClick,
  children,
}: {
  current?: boolean;
  onClick: () => void;
  children: ReactNode;
}) {
  return (
    <button type="button" role="menuitem" aria-current={current} className={styles.item} onClick={onClick}>
      {children}
      {current && <Check className={styles.check} />}
    </button>
  );
}

export const MenuDivider = () => <hr className={styles.divider} />;
