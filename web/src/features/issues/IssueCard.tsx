import {
  ArrowUpRight,
  Check,
  ChevronsUp,
  ChevronUp,
  CircleCheck,
  Folder,
  Minus,
  RotateCcw,
} from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import { Link } from "wouter";
import { AgentLink } from "~/features/agents/AgentName";
import { WorkspaceName } from "~/features/workspaces/WorkspaceName";
import { graphql, type ResultOf } from "~/lib/graphql";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Badge } from "~/ui/Badge";
import { Button, LinkButton } from "~/ui/Button";
import { Meta } from "~/ui/Meta";
import { PlainText } from "~/ui/PlainText";
import { Time } from "~/ui/Time";
import { toastError } from "~/ui/toast";
import styles from "./IssueCard.module.css";
import { t } from "./messages";
import { reopenIssue, resolveIssue } from "./resolving";

export const IssueCardFields = graphql(`
  fragment IssueCard on Issue {
    id kind severity status summary detail toolName occurrenceCount createdAt resolutionNote
    resolvedBy { name }
    agent { handle name }
    workspace { slug name isDemo }
    run { id }
  }
`);

const SEVERITIES = {
  HIGH: { tone: "bad", icon: ChevronsUp },
  MEDIUM: { tone: "warn", icon: ChevronUp },
  LOW: { tone: "neutral", icon: Minus },
} as const;

/** Where the card is shown, which it then does not link to. */
type Place = "inbox" | "workspace" | "run" | "alone";

export function IssueCard({ issue, place }: { issue: ResultOf<typeof IssueCardFields>; place: Place }) {
  const card = useRef<HTMLLIElement>(null);
  const { slug } = issue.workspace;
  const isOpen = issue.status === "OPEN";

  function resolve() {
    // The card may be about to leave its list, and would take the keyboard's focus with it.
    const neighbour = card.current?.nextElementSibling ?? card.current?.previousElementSibling;
    neighbour?.querySelector<HTMLElement>("[data-row]")?.focus({ preventScroll: true });
    return resolveIssue(issue.id);
  }

  function onKeyDown({ key, repeat, ctrlKey, metaKey, altKey }: KeyboardEvent) {
    if (key === "e" && isOpen && !(repeat || ctrlKey || metaKey || altKey)) resolve().catch(toastError);
  }

  return (
    <li ref={card} className={styles.card} data-status={issue.status} onKeyDown={onKeyDown}>
      <span className={styles.severity}>
        <Badge {...SEVERITIES[issue.severity]}>{t.severities[issue.severity]}</Badge>
      </span>
      <div className={styles.body}>
        <h2>
          <Link href={paths.issue(slug, issue.id)} data-row>
            {printable(issue.summary)}
          </Link>
        </h2>
        <PlainText text={issue.detail} lines={place === "alone" ? 200 : 3} />
        {issue.resolutionNote && (
          <blockquote>
            <PlainText text={issue.resolutionNote} />
          </blockquote>
        )}
        <Meta>
          <AgentLink agent={issue.agent} slug={slug} />
          {place === "inbox" && (
            <Link href={paths.issues(slug)}>
              <Folder />
              <WorkspaceName workspace={issue.workspace} />
            </Link>
          )}
          <span>{t.kinds[issue.kind]}</span>
          {issue.toolName && <code>{printable(issue.toolName)}</code>}
          {issue.occurrenceCount > 1 && <span>{t.occurrences(issue.occurrenceCount)}</span>}
          <Time at={issue.createdAt} />
          {!isOpen && (
            <Badge tone="good" icon={CircleCheck}>
              {issue.resolvedBy ? t.resolvedBy(issue.resolvedBy.name) : t.resolved}
            </Badge>
          )}
        </Meta>
      </div>
      <div className={styles.actions}>
        {issue.run && place !== "run" && (
          <LinkButton variant="quiet" icon={ArrowUpRight} href={paths.run(slug, issue.run.id)}>
            {t.openRun}
          </LinkButton>
        )}
        {isOpen ? (
          <Button icon={Check} onClick={resolve}>
            {t.resolve}
          </Button>
        ) : (
          <Button icon={RotateCcw} onClick={() => reopenIssue(issue.id)}>
            {t.reopen}
          </Button>
        )}
      </div>
    </li>
  );
}
