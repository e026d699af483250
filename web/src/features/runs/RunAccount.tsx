import { CornerDownRight } from "lucide-react";
import { REPORT_STATUSES } from "~/features/reports/marks";
import { graphql, type ResultOf } from "~/lib/graphql";
import { printable } from "~/lib/text/printable";
import { StatusIcon } from "~/ui/Badge";
import { Section } from "~/ui/Page";
import { t } from "./messages";
import styles from "./Run.module.css";

// biome-ignore-start lint/suspicious/noArrayIndexKey: findings and actions have no ids, and are only appended to

export const RunAccountFields = graphql(`
  fragment RunAccount on Run {
    findings { severity description }
    actions { description result }
  }
`);

/** What the run found and what it did. */
export function RunAccount({ run: { findings, actions } }: { run: ResultOf<typeof RunAccountFields> }) {
  return (
    <>
      {findings.length > 0 && (
        <Section title={t.findings}>
          <ul className={styles.account}>
            {findings.map(({ severity, description }, index) => (
              <li key={index}>
                <StatusIcon {...REPORT_STATUSES[severity]} label={t.findingSeverities[severity]} />
                <p>{printable(description)}</p>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {actions.length > 0 && (
        <Section title={t.actions}>
          <ul className={styles.account}>
            {actions.map(({ description, result }, index) => (
              <li key={index}>
                <CornerDownRight className="faint" />
                <p>
                  {printable(description)}
                  {result && <span className="faint"> · {printable(result)}</span>}
                </p>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

// biome-ignore-end lint/suspicious/noArrayIndexKey: as above
