import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Link } from "wouter";
import styles from "./Button.module.css";
import { toastError } from "./toast";

type Look = {
  variant?: "primary" | "plain" | "quiet" | "danger";
  icon?: LucideIcon;
  /** The name of a button that shows only its icon, or of one among several with the same text. */
  label?: string;
  children?: ReactNode;
};

function look({ variant = "plain", icon: Icon, label, children }: Look) {
  return {
    className: styles.button,
    "data-variant": variant,
    "data-icon-only": children ? undefined : "",
    "aria-label": label,
    title: children ? undefined : label,
    children: (
      <>
        {Icon && <Icon />}
        {children}
      </>
    ),
  };
}

type Props = Look & Omit<ComponentProps<"button">, "onClick"> & { onClick?: () => unknown; busy?: boolean };

/** Where `onClick` gives a promise, the button is busy until it settles, and a failure becomes a toast. */
export function Button({ variant, icon, label, children, onClick, busy, ...rest }: Props) {
  const [pending, setPending] = useState(false);

  function click() {
    const result = pending ? undefined : onClick?.();
    if (!(result instanceof Promise)) return;
    setPending(true);
    result.catch(toastError).finally(() => setPending(false));
  }

  // `disabled` would drop the keyboard's focus.
  return (
    <button
      type="button"
      aria-disabled={busy || pending || undefined}
      onClick={click}
      {...look({ variant, icon, label, children })}
      {...rest}
    />
  );
}

export function LinkButton({ href, download, ...rest }: Look & { href: string; download?: boolean }) {
  return download ? <a href={href} download {...look(rest)} /> : <Link href={href} {...look(rest)} />;
}
