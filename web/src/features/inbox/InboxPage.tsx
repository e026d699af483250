import { CheckCheck, Layers, MoonStar } from "lucide-react";
import { memo, useDeferredValue } from "react";
import { useSession } from "~/features/access/session";
import { OpenIssueFields } from "~/features/issues/fields";
import { IssueCard } from "~/features/issues/IssueCard";
import { Triage } from "~/features/issues/Triage";
import { commands } from "~/lib/commands";
import { graphql, mutate, query, type ResultOf } from "~/lib/graphql";
import { readAhead, useLiveState } from "~/lib/live";
import { paths } from "~/lib/paths";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Button } from "~/ui/Button";
import { EmptyState } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Notice } from "~/ui/Notice";
import { Page } from "~/ui/Page";
import { Tabs } from "~/ui/Tabs";
import { MentionCard, MentionFields } from "./MentionCard";
import { t } from "./messages";
import { stacksOf } from "./stacks";

const Contents = graphql(
  `
  fragment InboxContents on Inbox {
    issueCount mentionCount
    unread { workspaceId lastSeq }
    issues { ...OpenIssue }
    mentions { ...Mention }
  }
`,
  [OpenIssueFields, MentionFields],
);
const Read = graphql(`query Inbox { inbox { ...InboxContents } }`, [Contents]);
const Follow = graphql(`subscription InboxChanges { inbox { ...InboxContents } }`, [Contents]);
const MarkTagsRead = graphql(`
  mutation MarkTagsRead($shown: [ChatReadInput!]) {
    inboxMarkTagsRead(input: { shown: $shown }) { userErrors { field message } }
  }
`);

const CARDS_PAINTED_FIRST = 15;

type Inbox = ResultOf<typeof Contents>;
type View = keyof typeof t.views;

// Each event brings every card afresh, and few of them have changed.
const unchanged = (before: object, after: object) => JSON.stringify(before) === JSON.stringify(after);
const SteadyIssueCard = memo(IssueCard, unchanged);
const SteadyMentionCard = memo(MentionCard, unchanged);

function markTagsRead({ unread }: Inbox) {
  return mutate(MarkTagsRead, {
    shown: unread.map(({ workspaceId, lastSeq }) => ({ workspaceId, seq: lastSeq })),
  });
}

export const readInboxAhead = () => readAhead("inbox", () => query(Read, {}));

export default function InboxPage() {
  const live = useLiveState("inbox", Read, Follow);
  const view = useUrlFilters().choice("show", t.views) ?? "ALL";
  const inbox = live.data?.inbox;
  const counts = inbox && {
    ALL: inbox.mentionCount + inbox.issueCount,
    TAGS: inbox.mentionCount,
    ISSUES: inbox.issueCount,
  };
  const tabs = (Object.keys(t.views) as View[]).map((name) => ({
    label: t.views[name],
    href: name === "ALL" ? paths.inbox : `${paths.inbox}?show=${name.toLowerCase()}`,
    current: name === view,
    count: counts?.[name],
  }));
  const markRead = inbox && inbox.mentionCount > 0 && (
    <Button icon={CheckCheck} onClick={() => markTagsRead(inbox)}>
      {t.markTagsRead}
    </Button>
  );

  return (
    <Page title={t.title} actions={markRead} toolbar={<Tabs label={t.show} tabs={tabs} />}>
      <Loaded live={live}>
        {({ inbox }) => (
          <>
            {counts?.[view] === 0 && <Empty view={view} />}
            {view !== "ISSUES" && <Mentions {...inbox} />}
            {view !== "TAGS" && <Issues {...inbox} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Mentions({ mentions, mentionCount }: Inbox) {
  return (
    <>
      <ul aria-label={t.views.TAGS} hidden={mentions.length === 0}>
        {mentions.map((mention) => (
          <SteadyMentionCard key={mention.id} mention={mention} />
        ))}
      </ul>
      {mentionCount > mentions.length && (
        <Notice banner icon={Layers}>
          {t.olderTags(mentionCount - mentions.length)}
        </Notice>
      )}
    </>
  );
}

function Issues({ issues, issueCount }: Inbox) {
  const shown = useDeferredValue(Number.POSITIVE_INFINITY, CARDS_PAINTED_FIRST);
  return (
    <>
      <ul aria-label={t.views.ISSUES} hidden={issues.length === 0}>
        {stacksOf(issues)
          .slice(0, shown)
          .map((stack) => (
            <SteadyIssueCard key={stack.issue.signature} {...stack} place="inbox" />
          ))}
      </ul>
      {issueCount > issues.length && (
        <Notice banner icon={Layers}>
          {t.olderIssues(issueCount - issues.length)} {t.olderHint}
        </Notice>
      )}
      <Triage openIds={issues.map(({ id }) => id)} />
    </>
  );
}

function Empty({ view }: { view: View }) {
  const operated = useSession().workspaces.find(({ viewerRole }) => viewerRole);
  const suggests = operated && view !== "TAGS";
  return (
    <EmptyState
      icon={MoonStar}
      title={t.empty[view]}
      hint={suggests ? t.emptyHint : operated ? t.noTagsHint : t.notOperatorHint}
      command={suggests ? commands.issue({ workspace: operated.slug }) : undefined}
    />
  );
}
