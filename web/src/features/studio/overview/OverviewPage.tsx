import { ToReview } from "~/features/studio/edits/ToReview";
import { GradesCard, JudgeSettingsButton } from "~/features/studio/judge/GradesCard";
import { t as judge } from "~/features/studio/judge/messages";
import { Recheck } from "~/features/studio/judge/Recheck";
import { type Judgement, useJudgement } from "~/features/studio/judge/scores";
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
  const judged = useJudgement();
  const actions = Boolean(live.data?.workspace?.folders.length) && (
    <>
      <JudgeSettingsButton />
      <Recheck variant="quiet" title={judge.recheckAll} scope={{ force: true }} />
      <Recheck title={judge.recheck} scope={{}} />
    </>
  );
  return (
    <StudioFrame actions={actions}>
      <ToReview />
      <Loaded live={live}>
        {({ workspace }) => (
          <Loaded live={judged}>
            {({ workspace: judgement }) =>
              workspace && judgement ? <Cards {...workspace} judgement={judgement} /> : <NotFound />
            }
          </Loaded>
        )}
      </Loaded>
    </StudioFrame>
  );
}

function Cards({ folders, health, judgement }: Overview & { judgement: Judgement }) {
  const isBlank = !health.runs.count && !health.attentionCount && !health.undefinedEvalResults.length;
  if (!folders.length && isBlank) return <NothingSynced />;
  return (
    <div className={styles.overview}>
      <div className={styles.grid}>
        <Rings health={health} scores={judgement.scores} />
        <AttentionCard health={health} />
        <RunsCard health={health} />
        {folders.length > 0 && <GradesCard judgement={judgement} />}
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
