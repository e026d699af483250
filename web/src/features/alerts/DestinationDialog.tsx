import { useState } from "react";
import { useWorkspace } from "~/features/workspaces/workspace";
import { type Enum, graphql, mutate } from "~/lib/graphql";
import { Checkboxes } from "~/ui/Checkboxes";
import { Dialog } from "~/ui/Dialog";
import { Field, SelectField } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { Secret } from "~/ui/Snippet";
import type { Destination } from "./destination";
import { t } from "./messages";

const Create = graphql(`
  mutation CreateDestination($input: AlertDestinationCreateInput!) {
    alertDestinationCreate(input: $input) { signingSecret userErrors { field message } }
  }
`);

const Update = graphql(`
  mutation UpdateDestination($input: AlertDestinationUpdateInput!) {
    alertDestinationUpdate(input: $input) { userErrors { field message } }
  }
`);

type Trigger = Enum<"AlertTrigger">;

/** Edits `destination`, or adds one. */
export function DestinationDialog({
  destination,
  onClose,
}: {
  destination?: Destination;
  onClose: () => void;
}) {
  const workspaceId = useWorkspace().id;
  const [kind, setKind] = useState(destination?.kind ?? "APPRISE");
  const [secret, setSecret] = useState<string>();

  async function save(value: (name: string) => string, form: HTMLFormElement) {
    const triggers = new FormData(form).getAll("triggers") as Trigger[];
    const given = { name: value("name").trim() || null, triggers };
    if (destination) {
      await mutate(Update, { input: { ...given, destinationId: destination.id, url: value("url") || null } });
      return onClose();
    }
    const { signingSecret } = await mutate(Create, {
      input: { ...given, workspaceId, kind, url: value("url") },
    });
    return signingSecret ? setSecret(signingSecret) : onClose();
  }

  return (
    <Dialog key={secret} title={destination ? t.editDestination : t.add} onClose={onClose}>
      {secret ? (
        <Form submit={t.done} onSubmit={async () => onClose()}>
          <Secret name={t.signingSecret} text={secret} />
        </Form>
      ) : (
        <Form submit={t.save} onCancel={onClose} onSubmit={save}>
          {!destination && (
            <SelectField
              label={t.kind}
              name="kind"
              options={t.kinds}
              value={kind}
              onChange={(chosen) => setKind(chosen as typeof kind)}
            />
          )}
          <Field
            label={t.url}
            name="url"
            hint={t.urlHints[kind]}
            required={!destination}
            placeholder={destination && t.keepUrl}
            autoCapitalize="none"
            spellCheck={false}
          />
          <Field
            label={t.name}
            name="name"
            required={false}
            placeholder={t.optional}
            defaultValue={destination?.name}
          />
          <Checkboxes
            label={t.alertTo}
            name="triggers"
            options={Object.entries(t.triggers).map(([value, label]) => ({
              value,
              label,
              checked: destination?.triggers.includes(value as Trigger) ?? true,
            }))}
          />
        </Form>
      )}
    </Dialog>
  );
}
