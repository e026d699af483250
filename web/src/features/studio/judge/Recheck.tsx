import { RefreshCw } from "lucide-react";
import { type ComponentProps, useEffect, useEffectEvent, useState } from "react";
import { StandingBadge } from "~/features/models/Calibration";
import type { Kind } from "~/features/studio/kinds";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate, query, type ResultOf } from "~/lib/graphql";
import { formatCost } from "~/lib/i18n";
import { paths } from "~/lib/paths";
import { Button, LinkButton } from "~/ui/Button";
import { Dialog } from "~/ui/Dialog";
import { Form } from "~/ui/Form";
import { Loaded } from "~/ui/Loaded";
import styles from "./Judge.module.css";
import { t } from "./messages";

export type Scope = { kind?: Kind; itemIds?: string[]; force?: boolean };

const Estimate = graphql(`
  query Estimate($slug: String!, $kind: ItemKind, $itemIds: [ID!], $force: Boolean) {
    workspace(slug: $slug) {
      healthCheckEstimate(kind: $kind, itemIds: $itemIds, force: $force) {
        itemCount unchangedCount brokenCount costUsd model { name calibration { status } }
      }
      judgeSettings { checkedByHand schedule timezone maxCostUsd }
    }
  }
`);

const Start = graphql(`
  mutation StartCheck($input: HealthCheckStartInput!) {
    healthCheckStart(input: $input) { userErrors { field message } }
  }
`);

type Props = Pick<ComponentProps<typeof Button>, "variant" | "label"> & {
  title: string;
  /** Where it is a function, it is called when the button is pressed. */
  scope: Scope | (() => Promise<Scope>);
};

/** Shows the estimate, then starts a check. With a `label` it is only an icon. For operators. */
export function Recheck({ title, scope, variant, label }: Props) {
  const [asked, setAsked] = useState<Scope>();
  if (!useWorkspace().viewerRole) return null;
  const ask = async () => setAsked(typeof scope === "function" ? await scope() : scope);
  return (
    <>
      <Button
        variant={variant}
        icon={variant === "quiet" && !label ? undefined : RefreshCw}
        label={label}
        onClick={ask}
      >
        {label ? undefined : title}
      </Button>
      {asked && (
        <Dialog title={label ?? title} onClose={() => setAsked(undefined)}>
          <Estimated key={String(asked.force)} scope={asked} onScope={setAsked} />
        </Dialog>
      )}
    </>
  );
}

type EstimatedProps = { scope: Scope; onScope: (scope?: Scope) => void };

/** Read once and never remembered: an old estimate must not stand in for a new one. */
function Estimated({ scope, onScope }: EstimatedProps) {
  const { slug } = useWorkspace();
  const [reading, setReading] = useState<{ data?: ResultOf<typeof Estimate>; error?: Error }>({});
  const read = () =>
    void query(Estimate, { slug, ...scope }).then(
      (data) => setReading({ data }),
      (error) => setReading({ error }),
    );
  const readFirst = useEffectEvent(read);
  useEffect(() => readFirst(), []);
  return (
    <Loaded live={{ ...reading, reread: read }}>
      {({ workspace }) => workspace && <Offer {...workspace} scope={scope} onScope={onScope} />}
    </Loaded>
  );
}

type OfferProps = EstimatedProps & NonNullable<ResultOf<typeof Estimate>["workspace"]>;

function Offer({ healthCheckEstimate, judgeSettings, scope, onScope }: OfferProps) {
  const { id: workspaceId, isDemo } = useWorkspace();
  const { model, itemCount, unchangedCount, brokenCount, costUsd } = healthCheckEstimate;
  const { checkedByHand, schedule, timezone, maxCostUsd } = judgeSettings;
  const close = () => onScope(undefined);
  if (!model) {
    return (
      <>
        <p>{t.noModel}</p>
        <div className={styles.actions}>
          <LinkButton variant="primary" href={paths.modelSettings}>
            {t.addModel}
          </LinkButton>
        </div>
      </>
    );
  }
  if (!itemCount) {
    return (
      <>
        <p>{unchangedCount ? t.nothingChanged : t.nothingToJudge}</p>
        {unchangedCount > 0 && (
          <Form
            submit={t.anyway}
            variant="plain"
            onCancel={close}
            onSubmit={async () => onScope({ ...scope, force: true })}
          />
        )}
      </>
    );
  }
  const notes = [
    t.sends,
    unchangedCount > 0 && t.unchanged(unchangedCount),
    brokenCount > 0 && t.broken(brokenCount),
    !checkedByHand && !isDemo && schedule && t.startsSchedule(schedule, timezone, formatCost(maxCostUsd)),
  ];
  const start = () => mutate(Start, { input: { workspaceId, ...scope } }, { reread: false }).then(close);
  return (
    <>
      <p>
        {t.willJudge(itemCount, model.name)} {t.cost(costUsd === null ? null : formatCost(costUsd))}{" "}
        <StandingBadge of={model} />
      </p>
      <p className="faint">{notes.filter(Boolean).join(" ")}</p>
      <Form submit={t.start} onCancel={close} onSubmit={start} />
    </>
  );
}
