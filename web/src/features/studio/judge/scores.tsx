import { ScheduleFields } from "~/features/models/JudgeSettings";
import { JUDGE_SUBJECTS, useFacts } from "~/features/studio/useFacts";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, type ResultOf } from "~/lib/graphql";
import { Ring } from "~/ui/charts/Ring";
import { GRADE_TONES } from "./grades";
import { t } from "./messages";

const Judgement = graphql(
  `
  query Judgement($slug: String!) {
    workspace(slug: $slug) {
      scores { kind score grade change itemCount judgedCount lowCount }
      judgeSettings { ...Schedule model { name calibration { status } } }
      latestHealthCheck { status judged costUsd finishedAt }
    }
  }
`,
  [ScheduleFields],
);

export type Judgement = NonNullable<ResultOf<typeof Judgement>["workspace"]>;
export type Score = Judgement["scores"][number];

export const useJudgement = () => useFacts(Judgement, { slug: useWorkspace().slug }, JUDGE_SUBJECTS);

/** It is full at 5 with every item judged, so it fills as verdicts arrive. */
export function ScoreRing({ name, size, score }: { name: string; size: number; score: Score }) {
  const { grade, judgedCount, itemCount } = score;
  if (!grade || !score.score) return null;
  return (
    <Ring
      size={size}
      segments={[{ tone: GRADE_TONES[grade], value: score.score * judgedCount }]}
      total={5 * itemCount}
      label={t.ring(name, grade, score.score, judgedCount, itemCount)}
    >
      {grade}
    </Ring>
  );
}
