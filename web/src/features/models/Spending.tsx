import { graphql, type ResultOf } from "~/lib/graphql";
import { formatCost } from "~/lib/i18n";
import { Card, Section } from "~/ui/Page";
import { Cell, Row } from "~/ui/Row";
import { t } from "./messages";

export const SpendingFields = graphql(
  `fragment Spending on Spending { purpose calls unpricedCalls costUsd }`,
);

export function Spending({ of }: { of: ResultOf<typeof SpendingFields>[] }) {
  if (!of.length) return null;
  return (
    <Section title={t.spending} hint={t.spendingHint}>
      <Card>
        <ul>
          {of.map(({ purpose, calls, unpricedCalls, costUsd }) => (
            <Row key={purpose} title={t.purposes[purpose]}>
              <span>
                {[t.calls(calls), ...(unpricedCalls ? [t.unpriced(unpricedCalls)] : [])].join(", ")}
              </span>
              <Cell width={72} end>
                {costUsd === null ? t.unknown : formatCost(costUsd)}
              </Cell>
            </Row>
          ))}
        </ul>
      </Card>
    </Section>
  );
}
