import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Form } from "./Form";
import { t } from "./messages";
import { Secret } from "./Snippet";

type Props = {
  title: string;
  /** What the secret is called, as in "Copy token". */
  noun: string;
  create: (value: (name: string) => string, form: HTMLFormElement) => Promise<string | null>;
  /** The form's fields. */
  children: ReactNode;
};

/** Asks in a dialog, then shows the token or link that was made. Closing the dialog forgets it. */
export function NewSecretButton({ title, noun, create, children }: Props) {
  const [open, setOpen] = useState(false);
  const [secret, setSecret] = useState<string | null>(null);

  function close() {
    setOpen(false);
    setSecret(null);
  }

  return (
    <>
      <Button icon={Plus} onClick={() => setOpen(true)}>
        {title}
      </Button>
      {open && (
        <Dialog key={secret} title={title} onClose={close}>
          {secret ? (
            <Form submit={t.done} onSubmit={async () => close()}>
              <Secret name={noun} text={secret} />
            </Form>
          ) : (
            <Form
              submit={t.create}
              onCancel={close}
              onSubmit={(value, form) => create(value, form).then(setSecret)}
            >
              {children}
            </Form>
          )}
        </Dialog>
      )}
    </>
  );
}
