import { Bot, Box, ChevronRight, Sparkles, SquareTerminal, Wrench } from "lucide-react";
import { type CSSProperties, memo, useState } from "react";
import { formatCompact, formatCost, formatDateTime, formatDuration } from "~/lib/i18n";
import { printable } from "~/lib/text/printable";
import { Badge, StatusIcon } from "~/ui/Badge";
import { PlainText } from "~/ui/PlainText";
import { t } from "./messages";
import styles from "./Steps.module.css";
import type { Step, Texts } from "./useSteps";

const ICONS = { MODEL: Sparkles, TOOL: Wrench, OUTPUT: SquareTerminal, AGENT: Bot, SPAN: Box };
const DEEPEST_INDENT = 6;

type Props = { step: Step; depth: number; texts?: Texts; since: string };

export const StepRow = memo(function StepRow({ step, depth, texts, since }: Props) {
  const [open, setOpen] = useState(step.failed || step.kind === "OUTPUT");
  const { inputTokens, outputTokens, costUsd, durationMs } = step;
  const gist = step.kind === "TOOL" ? (texts?.input ?? texts?.output) : (texts?.output ?? texts?.input);
  const figures = [
    inputTokens !== null &&
      (outputTokens === null
        ? t.tokensIn(formatCompact(inputTokens))
        : t.tokens(formatCompact(inputTokens + outputTokens))),
    costUsd !== null && formatCost(costUsd),
    durationMs !== null && formatDuration(durationMs),
  ];

  return (
    <li className={styles.step} style={{ "--depth": Math.min(depth, DEEPEST_INDENT) } as CSSProperties}>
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
          <span className={styles.gist}>{!open && gist && printable(gist.slice(0, 200))}</span>
          <span className={styles.figures}>{figures.filter(Boolean).join(" · ")}</span>
          <time className={styles.offset} dateTime={step.startedAt} title={formatDateTime(step.startedAt)}>
            +{formatDuration(Date.parse(step.startedAt) - Date.parse(since))}
          </time>
        </summary>
        {open && texts && (
          <div className={styles.texts}>
            {texts.input && (
              <>
                <h3>{t.input}</h3>
                <PlainText mono text={texts.input} />
              </>
            )}
            {texts.output && (
              <>
                {step.kind !== "OUTPUT" && <h3>{t.output}</h3>}
                <PlainText mono text={texts.output} lines={24} />
              </>
            )}
            {!texts.input && !texts.output && <p className="faint">{t.nothingRecorded}</p>}
          </div>
        )}
      </details>
    </li>
  );
});
