import { CircleCheck, CircleX } from "lucide-react";
import { useState } from "react";
import { graphql, mutate, type ResultOf } from "~/lib/graphql";
import { formatCost, formatDuration } from "~/lib/i18n";
import { Badge } from "~/ui/Badge";
import { Button } from "~/ui/Button";
import { ConfirmButton } from "~/ui/ConfirmButton";
import { Meta } from "~/ui/Meta";
import { Notice } from "~/ui/Notice";
import { Card } from "~/ui/Page";
import { CalibrateButton, CalibrationResults, StandingBadge } from "./Calibration";
import { ModelDialog } from "./ModelDialog";
import styles from "./Models.module.css";
import { t } from "./messages";
import type { Model } from "./model";

const Test = graphql(`
  mutation TestModel($id: ID!) {
    modelTest(id: $id) { test { message costUsd durationMs } userErrors { field message } }
  }
`);

const MakeDefault = graphql(`
  mutation MakeDefault($id: ID!) { modelMakeDefault(id: $id) { userErrors { field message } } }
`);

const Remove = graphql(`
  mutation RemoveModel($id: ID!) { modelRemove(id: $id) { userErrors { field message } } }
`);

type TestResult = ResultOf<typeof Test>["modelTest"]["test"];

export function ModelCard({ model, isAdmin }: { model: Model; isAdmin: boolean }) {
  const { id, name, inputUsdPerMillion: input, outputUsdPerMillion: output } = model;
  const [editing, setEditing] = useState(false);
  const [test, setTest] = useState<TestResult>(null);

  async function runTest() {
    setTest(null);
    setTest((await mutate(Test, { id })).test);
  }
  function edit() {
    setTest(null);
    setEditing(true);
  }

  return (
    <Card padded>
      <div className={styles.heading}>
        <div className={styles.about}>
          <div className={styles.together}>
            <h3>{name}</h3>
            {model.isDefault && <Badge tone="info">{t.isDefault}</Badge>}
            <StandingBadge of={model} />
            {!model.isPriced && (
              <Badge tone="warn" title={t.noPriceHint}>
                {t.noPrice}
              </Badge>
            )}
          </div>
          <Meta>
            <span>{t.providers[model.provider]}</span>
            {model.baseUrl && <span>{model.baseUrl}</span>}
            {model.isPriced && (
              <span>
                {input === null || output === null
                  ? t.listPrices
                  : t.prices(formatCost(input), formatCost(output))}
              </span>
            )}
          </Meta>
        </div>
        {isAdmin && (
          <div className={styles.together}>
            <Button onClick={runTest}>{t.test}</Button>
            <CalibrateButton model={model} />
            {!model.isDefault && (
              <Button variant="quiet" onClick={() => mutate(MakeDefault, { id })}>
                {t.makeDefault}
              </Button>
            )}
            <Button variant="quiet" onClick={edit}>
              {t.edit}
            </Button>
            <ConfirmButton
              action={t.remove}
              question={t.removeQuestion(name)}
              consequence={t.removeConsequence}
              onConfirm={() => mutate(Remove, { id })}
            />
          </div>
        )}
      </div>
      {test && (
        <Notice tone={test.message ? "bad" : "good"} icon={test.message ? CircleX : CircleCheck}>
          <span role="status">
            {test.message ??
              t.tested(
                formatDuration(test.durationMs),
                test.costUsd === null ? null : formatCost(test.costUsd),
              )}
          </span>
        </Notice>
      )}
      {model.latestCalibration && <CalibrationResults calibration={model.latestCalibration} />}
      {editing && <ModelDialog model={model} onClose={() => setEditing(false)} />}
    </Card>
  );
}
