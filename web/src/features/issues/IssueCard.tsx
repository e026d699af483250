import { ArrowUpRight, Check, CircleCheck, MessageSquareText, RotateCcw, Sparkles } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useSession } from "~/features/access/session";
import { AgentLink } from "~/features/agents/AgentName";
import { ReadBy } from "~/features/feedback/ReadBy";
import { WorkspaceLink } from "~/features/workspaces/WorkspaceLink";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Badge } from "~/ui/Badge";
import { Button, LinkButton } from "~/ui/Button";
import { Meta } from "~/ui/Meta";
import { PlainText } from "~/ui/PlainText";
import { Time } from "~/ui/Time";
import type { Issue } from "./fields";
import styles from "./IssueCard.module.css";
import { t } from "./messages";
import { NoteDialog } from "./NoteDialog";
import { reopenIssues, resolveIssues, select, selection } from "./resolving";
import { Severity } from "./Severity";

export { IssueCardFields } from "./fields";

const SHOWN_OF_A_STACK = 4;

type Props = {
  issue: Issue;
  /** The same issue from other agents. Resolving the card resolves them too. */
  twins?: Issue[];
  /** Where the card is shown, which it then does not link to. */
  place: "inbox" | "workspace" | "run" | "alone";
};

function useWorkspaceOf({ workspaceId }: Issue) {
  return useSession().workspaces.find(({ id }) => id === workspaceId);
}

export function IssueCard({ issue, twins = [], place }: Props) {
  const workspace = useWorkspaceOf(issue);
  const [noting, setNoting] = useState(false);
  if (!workspace) return null;
  const stack = [issue, ...twins];
  const ids = stack.map(({ id }) => id);
  const isOpen = issue.status === "OPEN";
  const summary = printable(issue.summary);
  const investigate = async () =>
    (await import("~/features/studio/coach/investigate")).investigate(workspace.slug, issue);

  return (
    <li className={styles.card} data-status={issue.status} data-open-ids={isOpen ? ids.join(" ") : undefined}>
      <span className={styles.lead}>
        {(place === "inbox" || place === "workspace") && (
          <Selector ids={ids} name={summary} enabled={isOpen} />
        )}
        <Severity of={stack.map(({ severity }) => severity)} />
      </span>
      <div className={styles.body}>
        <div className={styles.title}>
          <h2>
            <Link href={paths.issue(workspace.slug, issue.id)} data-row>
              {summary}
            </Link>
          </h2>
          {isOpen && stack.some(({ isRegression }) => isRegression) && (
            <Badge tone="info" icon={RotateCcw} title={t.regressionHint}>
              {t.regression}
            </Badge>
          )}
          {twins.length > 0 && <Badge>{t.agents(stack.length)}</Badge>}
        </div>
        {issue.detail !== issue.summary && (
          <PlainText text={issue.detail} lines={place === "alone" ? 200 : 3} />
        )}
        {issue.resolutionNote && (
          <blockquote>
            <span className="faint">{t.lastNote}</span>
            <PlainText text={issue.resolutionNote} />
          </blockquote>
        )}
        <Meta>
          {twins.length === 0 && <Reporter issue={issue} showsWorkspace={place === "inbox"} />}
          <span>{issue.cause ? t.raised : t.kinds[issue.kind]}</span>
          {issue.toolName && <code>{printable(issue.toolName)}</code>}
          {twins.length === 0 && <Sightings issue={issue} />}
          {!isOpen && (
            <Badge tone="good" icon={CircleCheck}>
              {t.resolvedBy(issue.resolvedBy?.name)}
            </Badge>
          )}
          {issue.resolvedBy && issue.agentId && (
            <ReadBy receipt={issue.receipt ?? null} slug={workspace.slug} />
          )}
        </Meta>
        {twins.length > 0 && <Stack issues={stack} />}
      </div>
      <div className={styles.actions}>
        {issue.runId && place !== "run" && twins.length === 0 && (
          <LinkButton variant="quiet" icon={ArrowUpRight} href={paths.run(workspace.slug, issue.runId)}>
            {t.openRun}
          </LinkButton>
        )}
        {isOpen ? (
          <>
            <Button variant="quiet" icon={Sparkles} label={t.investigateInStudio} onClick={investigate}>
              {t.investigate}
            </Button>
            <Button
              variant="quiet"
              icon={MessageSquareText}
              label={t.resolveWithNote}
              onClick={() => setNoting(true)}
            />
            <Button icon={Check} onClick={() => resolveIssues(ids)}>
              {t.resolve}
            </Button>
          </>
        ) : (
          <Button icon={RotateCcw} onClick={() => reopenIssues(ids)}>
            {t.reopen}
          </Button>
        )}
      </div>
      {noting && <NoteDialog ids={ids} onClose={() => setNoting(false)} />}
    </li>
  );
}

function Selector({ ids, name, enabled }: { ids: string[]; name: string; enabled: boolean }) {
  const selected = selection.useValue();
  return (
    <input
      type="checkbox"
      aria-label={t.select(name)}
      disabled={!enabled}
      checked={enabled && ids.some((id) => selected.includes(id))}
      onChange={({ target }) => select(ids, target.checked)}
    />
  );
}

function Reporter({ issue, showsWorkspace }: { issue: Issue; showsWorkspace: boolean }) {
  const workspace = useWorkspaceOf(issue);
  return (
    workspace && (
      <>
        {issue.agentId && <AgentLink agent={issue.agent} slug={workspace.slug} />}
        {showsWorkspace && <WorkspaceLink workspace={workspace} href={paths.issues(workspace.slug)} />}
      </>
    )
  );
}

function Sightings({ issue }: { issue: Issue }) {
  if (issue.occurrenceCount === 1) return <Time at={issue.createdAt} />;
  return (
    <span>
      <strong>{t.occurrences(issue.occurrenceCount)}</strong>, {t.firstSeen} <Time at={issue.createdAt} />,{" "}
      {t.lastSeen} <Time at={issue.lastSeenAt} />
    </span>
  );
}

function Stack({ issues }: { issues: Issue[] }) {
  const [whole, setWhole] = useState(false);
  const shown = whole ? issues : issues.slice(0, SHOWN_OF_A_STACK);
  return (
    <div className={styles.stack}>
      {shown.map((issue) => (
        <Twin key={issue.id} issue={issue} />
      ))}
      {shown.length < issues.length && (
        <Button variant="quiet" onClick={() => setWhole(true)}>
          {t.moreAgents(issues.length - shown.length)}
        </Button>
      )}
    </div>
  );
}

function Twin({ issue }: { issue: Issue }) {
  const slug = useWorkspaceOf(issue)?.slug ?? "";
  return (
    <Meta>
      <Reporter issue={issue} showsWorkspace />
      <Sightings issue={issue} />
      <Link href={paths.issue(slug, issue.id)}>{t.openIssue}</Link>
      {issue.runId && <Link href={paths.run(slug, issue.runId)}>{t.openRun}</Link>}
    </Meta>
  );
}
