import { Send } from "lucide-react";
import { useState } from "react";
import { graphql, mutate } from "~/lib/graphql";
import { formatList } from "~/lib/i18n";
import { printable } from "~/lib/text/printable";
import { Badge } from "~/ui/Badge";
import { Button } from "~/ui/Button";
import { ConfirmButton } from "~/ui/ConfirmButton";
import { Card } from "~/ui/Page";
import { Time } from "~/ui/Time";
import styles from "./Destination.module.css";
import { DestinationDialog } from "./DestinationDialog";
import type { Destination } from "./destination";
import { t } from "./messages";

const Test = graphql(`
  mutation TestDestination($id: ID!) {
    alertDestinationTest(input: { destinationId: $id }) { userErrors { field message } }
  }
`);

const Delete = graphql(`
  mutation DeleteDestination($id: ID!) {
    alertDestinationDelete(id: $id) { userErrors { field message } }
  }
`);

const TONES = { HELD: "neutral", PENDING: "info", DELIVERED: "good", FAILED: "bad" } as const;
const SHOWN_AT_FIRST = 4;

export function DestinationCard({ destination }: { destination: Destination }) {
  const { id, name, service, triggers, deliveries } = destination;
  const [editing, setEditing] = useState(false);
  const [whole, setWhole] = useState(false);
  const shown = whole ? deliveries : deliveries.slice(0, SHOWN_AT_FIRST);
  const routed = formatList(triggers.map((trigger) => t.triggers[trigger])) || t.noTriggers;

  return (
    <Card>
      <div className={styles.heading}>
        <div>
          <h3>{name}</h3>
          <p className="faint">{name === service ? routed : `${service} · ${routed}`}</p>
        </div>
        <ConfirmButton
          action={t.remove}
          question={t.removeQuestion(name)}
          consequence={t.removeConsequence}
          onConfirm={() => mutate(Delete, { id })}
        />
        <Button variant="quiet" onClick={() => setEditing(true)}>
          {t.edit}
        </Button>
        <Button icon={Send} onClick={() => mutate(Test, { id })}>
          {t.sendTest}
        </Button>
      </div>
      <ul aria-label={t.deliveries(name)} className={styles.deliveries}>
        {shown.map(({ id, title, status, createdAt, attempts, error }) => (
          <li key={id}>
            <span>
              {status === "PENDING" && error ? (
                <Badge tone="warn">{t.retrying}</Badge>
              ) : (
                <Badge tone={TONES[status]}>{t.statuses[status]}</Badge>
              )}
            </span>
            <span className="truncate">{printable(title)}</span>
            <Time at={createdAt} />
            {error && <p>{`${error} (${t.attempts(attempts)})`}</p>}
          </li>
        ))}
        {shown.length < deliveries.length && (
          <li>
            <Button variant="quiet" onClick={() => setWhole(true)}>
              {t.showAll}
            </Button>
          </li>
        )}
      </ul>
      {editing && <DestinationDialog destination={destination} onClose={() => setEditing(false)} />}
    </Card>
  );
}
