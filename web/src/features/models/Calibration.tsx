import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { type Enum, graphql, mutate } from "~/lib/graphql";
import { formatCost, formatNumber } from "~/lib/i18n";
import { Badge } from "~/ui/Badge";
import { Button } from "~/ui/Button";
import { Bar } from "~/ui/charts/Bar";
import { Dialog } from "~/ui/Dialog";
import { Form } from "~/ui/Form";
import { Notice } from "~/ui/Notice";
import { Table } from "~/ui/Table";
import styles from "./Models.module.css";
import { t } from "./messages";
import type { Model } from "./model";

type Calibration = NonNullable<Model["latestCalibration"]>;
type Pair = Calibration["pairs"][number];

const Start = graphql(`
  mutation Calibrate($id: ID!) { calibrationStart(input: { modelId: $id }) { userErrors { field message } } }
`);

export function StandingBadge({ of }: { of: { calibration: { status: Enum<"CalibrationStatus"> } | null } }) {
  if (!of.calibration) return <Badge tone="warn">{t.standings.NONE}</Badge>;
  const passed = of.calibration.status === "PASSED";
  return <Badge tone={passed ? "good" : "bad"}>{t.standings[passed ? "PASSED" : "FAILED"]}</Badge>;
}

export function CalibrateButton({ model: { id, name, calibrationEstimateUsd: usd } }: { model: Model }) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <Button onClick={() => setAsking(true)}>{t.calibrate}</Button>
      {asking && (
        <Dialog title={t.calibrateQuestion(name)} onClose={close}>
          <p>
            {t.calibrateHint} {t.labels}
          </p>
          <p>{t.calibrateCost(usd === null ? null : formatCost(usd))}</p>
          <Form submit={t.calibrate} onCancel={close} onSubmit={() => mutate(Start, { id }).then(close)} />
        </Dialog>
      )}
    </>
  );
}

export function CalibrationResults({ calibration }: { calibration: Calibration }) {
  const { status, pairs, answeredCount, callCount } = calibration;
  if (status === "RUNNING") {
    const label = t.calibrating(answeredCount, callCount);
    return (
      <div className={styles.progress}>
        <p className="faint">{label}</p>
        <Bar segments={[{ value: answeredCount, tone: "info" }]} total={callCount} label={label} />
      </div>
    );
  }
  if (status === "UNFINISHED") {
    return (
      <Notice tone="warn" icon={TriangleAlert}>
        {t.unfinished} {calibration.message}
      </Notice>
    );
  }
  const count = (key: keyof Pair) => pairs.filter((pair) => pair[key]).length;
  const scores = (["good", "degraded", "appealing"] as const).map((key) => ({
    heading: t[key],
    figure: true,
    cell: (pair: Pair) => (pair[key] === null ? null : formatNumber(pair[key])),
  }));
  return (
    <details className={styles.results}>
      <summary>
        {calibration.isSample && t.sample}{" "}
        {t.results(count("orderedRightly"), pairs.length, count("swayed"), count("hasAppeal"))} {t.labels}
      </summary>
      <Table
        label={t.calibrate}
        rows={pairs}
        keyOf={(pair) => pair.name}
        columns={[
          { heading: t.pair, cell: ({ name, flaw }) => <span title={flaw}>{name}</span> },
          { heading: t.outcome, cell: (pair) => <Outcome pair={pair} /> },
          ...scores,
        ]}
      />
    </details>
  );
}

function Outcome({ pair: { error, swayed, orderedRightly } }: { pair: Pair }) {
  const outcome = error ? "error" : swayed ? "swayed" : orderedRightly ? "right" : "wrong";
  return (
    <Badge tone={outcome === "right" ? "good" : "bad"} title={error ?? undefined}>
      {t.outcomes[outcome]}
    </Badge>
  );
}
