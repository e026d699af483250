import { Bot, Box, ChevronRight, Sparkles, SquareTerminal, Wrench } from "lucide-react";
import { useState } from "react";
import { graphql, type ResultOf } from "~/lib/graphql";
import { formatCompact, formatCost, formatDuration } from "~/lib/i18n";
import { useLiveList } from "~/lib/live";
import { printable } from "~/lib/text/printable";
import { Badge, StatusIcon } from "~/ui/Badge";
import { Card, Section } from "~/ui/Page";
import { PagedList } from "~/ui/PagedList";
import { PlainText } from "~/ui/PlainText";
import { t } from "./messages";
import styles from "./Steps.module.css";

const StepFields = graphql(`
  fragment Step on Step { id: seq kind name failed input output durationMs inputTokens outputTokens costUsd }
`);

const RunSteps = graphql(
  `
  query RunSteps($runId: ID!, $first: Int, $after: String) {
    run(id: $runId) {
      steps(first: $first, after: $after) {
        nodes { ...Step }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`,
  [StepFields],
);

const ICONS = { MODEL: Sparkles, TOOL: Wrench, OUTPUT: SquareTerminal, AGENT: Bot, SPAN: Box };

export function Steps({ runId, isRunning }: { runId: string; isRunning: boolean }) {
  const steps = useLiveList(RunSteps, { runId }, ["RUNS"], (data) => data.run?.steps);
  return (
    <Section title={t.steps}>
      <Card>
        <PagedList
          list={steps}
          label={t.steps}
          empty={<p className={styles.none}>{isRunning ? t.noStepsYet : t.noSteps}</p>}
        >
          {(step) => <Step step={step} />}
        </PagedList>
      </Card>
    </Section>
  );
}

function Step({ step }: { step: ResultOf<typeof StepFields> }) {
  const [open, setOpen] = useState(step.failed || step.kind === "OUTPUT");
  const { inputTokens, outputTokens, costUsd, durationMs } = step;
  const figures = [
    inputTokens !== null && outputTokens !== null && t.tokens(formatCompact(inputTokens + outputTokens)),
    costUsd !== null && formatCost(costUsd),
    durationMs !== null && formatDuration(durationMs),
  ];

  return (
    <li className={styles.step}>
      <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary data-row>
          <ChevronRight />
          <StatusIcon
            tone={step.failed ? "bad" : "neutral"}
            icon={ICONS[step.kind]}
            label={t.stepKinds[step.kind]}
          />
          <code className="truncate">{printable(step.name)}</code>
          {step.failed && <Badge tone="bad">{t.statuses.FAILED}</Badge>}
          <span className={styles.figures}>{figures.filter(Boolean).join(" · ")}</span>
        </summary>
        {open && (
          <div className={styles.texts}>
            {step.input && (
              <>
                <h3>{t.input}</h3>
                <PlainText mono text={step.input} />
              </>
            )}
            {step.output && (
              <>
                {step.kind !== "OUTPUT" && <h3>{t.output}</h3>}
                <PlainText mono text={step.output} lines={24} />
              </>
            )}
            {!step.input && !step.output && <p className="faint">{t.nothingRecorded}</p>}
          </div>
        )}
      </details>
    </li>
  );
}
