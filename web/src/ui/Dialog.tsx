import { X } from "lucide-react";
import { type PointerEvent, type ReactNode, useLayoutEffect, useRef } from "react";
import { Button } from "./Button";
import styles from "./Dialog.module.css";
import { t } from "./messages";

type Props = { title: string; onClose: () => void; children: ReactNode };

/** A press on the backdrop has the dialog as its target, but so does one on its scrollbar. */
function isOnBackdrop({ target, currentTarget, clientX, clientY }: PointerEvent) {
  const { left, right, top, bottom } = currentTarget.getBoundingClientRect();
  return target === currentTarget && (clientX < left || clientX > right || clientY < top || clientY > bottom);
}

/** A native modal, open for as long as it is rendered. The browser traps the focus and gives it back. */
export function Modal({
  title,
  onClose,
  placement,
  children,
}: Props & { placement: "centre" | "start" | "end" }) {
  const ref = useRef<HTMLDialogElement>(null);

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus], input:not([type=radio])")?.focus();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      className={styles.modal}
      data-placement={placement}
      aria-label={title}
      onClose={(event) => event.target === ref.current && onClose()}
      onPointerDown={(event) => isOnBackdrop(event) && onClose()}
    >
      {children}
    </dialog>
  );
}

export function Dialog({ title, onClose, children }: Props) {
  return (
    <Modal title={title} onClose={onClose} placement="centre">
      <div className={styles.content}>
        <div className={styles.heading}>
          <h2>{title}</h2>
          <Button variant="quiet" icon={X} label={t.close} onClick={onClose} />
        </div>
        {children}
      </div>
    </Modal>
  );
}
