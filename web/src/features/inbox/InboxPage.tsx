import { Layers, MoonStar } from "lucide-react";
import { useSession } from "~/features/access/session";
import { IssueCard, IssueCardFields } from "~/features/issues/IssueCard";
import { commands } from "~/lib/commands";
import { graphql } from "~/lib/graphql";
import { useLiveState } from "~/lib/live";
import { EmptyState } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Notice } from "~/ui/Notice";
import { Page } from "~/ui/Page";
import { t } from "./messages";

const Contents = graphql(
  `
  fragment InboxContents on Inbox { issueCount issues { ...IssueCard } }
`,
  [IssueCardFields],
);
const Read = graphql(`query Inbox { inbox { ...InboxContents } }`, [Contents]);
const Follow = graphql(`subscription InboxChanges { inbox { ...InboxContents } }`, [Contents]);

export default function InboxPage() {
  const live = useLiveState("inbox", Read, Follow);
  const count = live.data?.inbox.issueCount;
  return (
    <Page title={t.title} note={count ? t.openIssues(count) : undefined}>
      <Loaded live={live}>
        {({ inbox: { issues, issueCount } }) =>
          issues.length === 0 ? (
            <Empty />
          ) : (
            <>
              <ul aria-label={t.issues}>
                {issues.map((issue) => (
                  <IssueCard key={issue.id} issue={issue} place="inbox" />
                ))}
              </ul>
              {issueCount > issues.length && (
                <Notice banner icon={Layers}>
                  {t.older(issueCount - issues.length)} {t.olderHint}
                </Notice>
              )}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Empty() {
  const operated = useSession().workspaces.find(({ viewerRole }) => viewerRole);
  return (
    <EmptyState
      icon={MoonStar}
      title={t.empty}
      hint={operated ? t.emptyHint : t.notOperatorHint}
      command={operated && commands.issue({ workspace: operated.slug })}
    />
  );
}
