import { Pause, Play } from "lucide-react";
import { useState } from "react";
import { graphql, mutate, type ResultOf } from "~/lib/graphql";
import { printable } from "~/lib/text/printable";
import { Button } from "~/ui/Button";
import { Dialog } from "~/ui/Dialog";
import { Field } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { t as ui } from "~/ui/messages";
import { Notice } from "~/ui/Notice";
import { Time } from "~/ui/Time";
import { t } from "./messages";

export const PauseFields = graphql(`
  fragment Pause on Agent { id name pausedAt pauseReason pausedBy { name } }
`);

const PauseAgent = graphql(`
  mutation PauseAgent($input: AgentPauseInput!) {
    agentPause(input: $input) { userErrors { field message } }
  }
`);

const ResumeAgent = graphql(`
  mutation ResumeAgent($id: ID!) {
    agentResume(id: $id) { userErrors { field message } }
  }
`);

type Props = { agent: ResultOf<typeof PauseFields> };

export function PauseButton({ agent }: Props) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  const pause = (value: (name: string) => string) =>
    mutate(PauseAgent, { input: { agentId: agent.id, reason: value("reason") } }).then(close);

  return (
    <>
      <Button
        icon={agent.pausedAt ? Play : Pause}
        onClick={() => (agent.pausedAt ? mutate(ResumeAgent, { id: agent.id }) : setAsking(true))}
      >
        {agent.pausedAt ? t.resume : t.pause}
      </Button>
      {asking && (
        <Dialog title={t.pauseAgent(agent.name)} onClose={close}>
          <p>{t.pauseConsequence}</p>
          <Form submit={t.pause} onCancel={close} onSubmit={pause}>
            <Field label={t.reason} name="reason" hint={t.reasonHint} required={false} />
          </Form>
        </Dialog>
      )}
    </>
  );
}

export function PausedNotice({ agent: { pausedAt, pausedBy, pauseReason } }: Props) {
  return (
    pausedAt && (
      <Notice banner tone="warn" icon={Pause}>
        {t.pausedBy(pausedBy?.name)} <Time at={pausedAt} />
        {pauseReason && ui.colon + printable(pauseReason)}
      </Notice>
    )
  );
}
