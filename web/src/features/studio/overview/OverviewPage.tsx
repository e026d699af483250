import { NothingSynced, StudioFrame } from "~/features/studio/StudioFrame";
import { useFacts } from "~/features/studio/useFacts";
import { useWorkspace } from "~/features/workspaces/workspace";
import { NotFound } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { AttentionCard } from "./AttentionCard";
import { CoverageCard } from "./CoverageCard";
import { type Overview, OverviewQuery } from "./health";
import { InventoryCard } from "./InventoryCard";
import styles from "./Overview.module.css";
import { Rings } from "./Rings";
import { RunsCard, TopCostCard, TopFailuresCard } from "./RunCards";
import { SignalsCard } from "./SignalsCard";

export default function OverviewPage() {
  const live = useFacts(OverviewQuery, { slug: useWorkspace().slug });
  return (
    <StudioFrame>
      <Loaded live={live}>{({ workspace }) => (workspace ? <Cards {...workspace} /> : <NotFound />)}</Loaded>
    </StudioFrame>
  );
}

function Cards({ folders, health }: Overview) {
  const isBlank = !health.runs.count && !health.attentionCount && !health.undefinedEvalResults.length;
  if (!folders.length && isBlank) return <NothingSynced />;
  return (
    <div className={styles.overview}>
      <div className={styles.grid}>
        <Rings health={health} />
        <AttentionCard health={health} />
        <RunsCard health={health} />
        {health.runs.count > 0 && (
          <>
            <TopCostCard health={health} />
            <TopFailuresCard health={health} />
          </>
        )}
        <CoverageCard health={health} />
        <SignalsCard health={health} />
        <InventoryCard health={health} folders={folders} />
      </div>
    </div>
  );
}
