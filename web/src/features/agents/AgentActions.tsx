import { useState } from "react";
import { PauseButton } from "~/features/feedback/Pausing";
import { graphql, mutate } from "~/lib/graphql";
import { Button } from "~/ui/Button";
import { ConfirmButton } from "~/ui/ConfirmButton";
import { Dialog } from "~/ui/Dialog";
import { Field } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { TimeZoneField } from "~/ui/TimeZoneField";
import type { Agent } from "./agent";
import { t } from "./messages";

const Update = graphql(`
  mutation UpdateAgent($input: AgentUpdateInput!) {
    agentUpdate(input: $input) { userErrors { field message } }
  }
`);

const Retire = graphql(`
  mutation RetireAgent($id: ID!) {
    agentRetire(id: $id) { userErrors { field message } }
  }
`);

const Restore = graphql(`
  mutation RestoreAgent($id: ID!) {
    agentRestore(id: $id) { userErrors { field message } }
  }
`);

export function AgentActions({ agent }: { agent: Agent }) {
  const { id } = agent;
  const [editing, setEditing] = useState(false);
  const close = () => setEditing(false);

  async function save(value: (name: string) => string) {
    const input = {
      agentId: id,
      name: value("name"),
      description: value("description"),
      timezone: value("timezone"),
    };
    await mutate(Update, { input });
    close();
  }

  return (
    <>
      {agent.retiredAt ? (
        <Button onClick={() => mutate(Restore, { id })}>{t.restore}</Button>
      ) : (
        <ConfirmButton
          action={t.retire}
          question={t.retireQuestion(agent.name)}
          consequence={t.retireConsequence}
          onConfirm={() => mutate(Retire, { id })}
        />
      )}
      {!agent.retiredAt && <PauseButton agent={agent} />}
      <Button onClick={() => setEditing(true)}>{t.edit}</Button>
      {editing && (
        <Dialog title={t.editAgent} onClose={close}>
          <Form submit={t.save} onCancel={close} onSubmit={save}>
            <Field label={t.name} name="name" defaultValue={agent.name} hint={t.renameHint(agent.handle)} />
            <Field
              label={t.description}
              name="description"
              defaultValue={agent.description ?? ""}
              required={false}
              placeholder={t.optional}
            />
            <TimeZoneField label={t.timezone} defaultValue={agent.timezone} hint={t.timezoneHint} />
          </Form>
        </Dialog>
      )}
    </>
  );
}
