import { FolderSync } from "lucide-react";
import { useRuns } from "~/features/runs/RunList";
import { History } from "~/features/studio/item/History";
import { t as studio } from "~/features/studio/messages";
import { useWorkspace } from "~/features/workspaces/workspace";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Notice } from "~/ui/Notice";
import { Page } from "~/ui/Page";
import { ConversationQuery } from "./conversation";
import { t } from "./messages";
import { OpenCoachButton, WithCoach } from "./WithCoach";

/** For an issue whose reporter has no synced definition, and so no item's page. */
export default function InvestigationPage() {
  const { slug } = useWorkspace();
  const id = useUrlFilters().text("coach") ?? "";
  const { issue, item } = useLiveQuery(ConversationQuery, { id }, []).data?.coachConversation ?? {};
  const runs = useRuns({ agentId: issue?.agentId });
  return (
    <WithCoach>
      <Page
        title={issue?.agent.name ?? t.investigation}
        parent={{ href: paths.studio(slug), label: studio.title }}
        actions={<OpenCoachButton />}
      >
        {issue?.agentId && !item && (
          <Notice banner icon={FolderSync}>
            {t.noDefinition(issue.agent.name)}
          </Notice>
        )}
        <History runs={runs} showAgent={!issue?.agentId} empty={null} />
      </Page>
    </WithCoach>
  );
}
