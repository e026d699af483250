import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Button } from "./Button";
import { t } from "./messages";
import styles from "./Toaster.module.css";
import { dismiss, type Toast, toasts } from "./toast";

const SHOWN_FOR_MS = 8000;

export function Toaster() {
  const shown = toasts.useValue();
  const region = useRef<HTMLDivElement>(null);

  // The top layer stacks in order of opening, so reopening lifts the toasts over a dialog.
  useEffect(() => {
    if (shown.length && document.querySelector("dialog[open]")) region.current?.togglePopover(false);
    region.current?.togglePopover(true);
  }, [shown]);

  return (
    <div ref={region} popover="manual" role="status" className={styles.toaster}>
      {shown.map((toast) => (
        <Message key={toast.id} {...toast} />
      ))}
    </div>
  );
}

function Message({ id, message, failed, action }: Toast) {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (held) return;
    const timer = setTimeout(() => dismiss(id), SHOWN_FOR_MS);
    return () => clearTimeout(timer);
  }, [id, held]);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only stays while it is pointed at or has the focus
    <div
      className={styles.toast}
      data-tone={failed ? "bad" : "good"}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      {failed ? <CircleAlert /> : <CircleCheck />}
      <span>{message}</span>
      {action && <Button onClick={() => action.run().then(() => dismiss(id))}>{action.label}</Button>}
      <Button variant="quiet" icon={X} label={t.close} onClick={() => dismiss(id)} />
    </div>
  );
}
