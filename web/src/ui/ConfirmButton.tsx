import { type ReactNode, useState } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Form } from "./Form";

type Props = {
  /** The text of the button that asks, and of the one that confirms. */
  action: string;
  question: string;
  consequence: string;
  onConfirm: () => Promise<unknown>;
  variant?: "quiet" | "danger";
  /** Fields that must be filled in first. */
  children?: ReactNode;
};

/** A button for what cannot be undone: it asks first. */
export function ConfirmButton({
  action,
  question,
  consequence,
  onConfirm,
  variant = "quiet",
  children,
}: Props) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <Button variant={variant} onClick={() => setAsking(true)}>
        {action}
      </Button>
      {asking && (
        <Dialog title={question} onClose={close}>
          <p>{consequence}</p>
          <Form submit={action} variant="danger" onCancel={close} onSubmit={() => onConfirm().then(close)}>
            {children}
          </Form>
        </Dialog>
      )}
    </>
  );
}
