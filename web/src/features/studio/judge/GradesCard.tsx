import { Settings2, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { StandingBadge } from "~/features/models/Calibration";
import { JudgeForm, NextCheck } from "~/features/models/JudgeSettings";
import { known, Name, Quoted } from "~/features/studio/marks";
import { t as studio } from "~/features/studio/messages";
import { ExpandingCard, Line, Lines, Quiet } from "~/features/studio/overview/ExpandingCard";
import { JUDGE_SUBJECTS, useFacts } from "~/features/studio/useFacts";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { formatCost, formatNumber } from "~/lib/i18n";
import { paths } from "~/lib/paths";
import { Button, LinkButton } from "~/ui/Button";
import { Dialog } from "~/ui/Dialog";
import { Loaded } from "~/ui/Loaded";
import { Meta } from "~/ui/Meta";
import { t as ui } from "~/ui/messages";
import { Notice } from "~/ui/Notice";
import { Table } from "~/ui/Table";
import { Time } from "~/ui/Time";
import { GradeBadge, GradeFields, GradeTrendFields, ScoreTrend, scoreOf } from "./grades";
import styles from "./Judge.module.css";
import { t } from "./messages";
import type { Judgement } from "./scores";

const Lowest = graphql(
  `
  query LowestGrades($slug: String!) {
    workspace(slug: $slug) { lowestGraded(limit: 5) { ...Grade kind name verdict { fixes madeUp } } }
  }
`,
  [GradeFields],
);

const All = graphql(
  `
  query AllGrades($slug: String!) {
    workspace(slug: $slug) { lowestGraded { ...GradeTrend kind name verdict { model createdAt } } }
  }
`,
  [GradeTrendFields],
);

export function GradesCard({ judgement }: { judgement: Judgement }) {
  const [whole] = judgement.scores;
  const hint = !whole?.grade && <Quiet>{t.gradesHint}</Quiet>;
  return (
    <ExpandingCard
      id="grades"
      title={t.grades}
      note={whole?.grade ? t.judgedOf(whole.judgedCount, whole.itemCount) : t.notJudged}
      wide
      chart={<AboutTheJudge {...judgement} />}
      detail={hint || <GradeTable />}
    >
      {hint || <LowestGrades />}
    </ExpandingCard>
  );
}

function AboutTheJudge({ judgeSettings, latestHealthCheck: check }: Judgement) {
  const { model } = judgeSettings;
  return (
    <>
      <Meta>
        <Link href={paths.modelSettings} className={model ? styles.grade : styles.link}>
          {model ? model.name : t.addModel}
          {model && <StandingBadge of={model} />}
        </Link>
        {check?.finishedAt && (
          <span>
            {t.lastCheck} <Time at={check.finishedAt} />
            {ui.colon}
            {t.outcome(check.judged, check.status === "STOPPED")}
            {check.costUsd ? `, ${formatCost(check.costUsd)}` : ""}
          </span>
        )}
        <NextCheck of={judgeSettings} />
      </Meta>
      {model?.calibration?.status === "FAILED" && (
        <Notice
          tone="bad"
          icon={TriangleAlert}
          actions={<LinkButton href={paths.modelSettings}>{t.seeResults}</LinkButton>}
        >
          {t.failedCalibration(model.name)}
        </Notice>
      )}
    </>
  );
}

function LowestGrades() {
  const items =
    useFacts(Lowest, { slug: useWorkspace().slug }, JUDGE_SUBJECTS).data?.workspace?.lowestGraded ?? [];
  return (
    <>
      <Lines label={t.grades}>
        {items.map((item) => (
          <Line key={item.id} name={<Name of={{ ...item, item }} />} figure={<GradeBadge item={item} />}>
            {item.status === "BROKEN" ? t.brokenItem : <Quoted text={item.verdict?.fixes[0] ?? ""} />}
          </Line>
        ))}
      </Lines>
      {items.some(({ verdict }) => verdict?.madeUp) && <Quiet>{t.madeUp}</Quiet>}
    </>
  );
}

function GradeTable() {
  const live = useFacts(All, { slug: useWorkspace().slug }, JUDGE_SUBJECTS);
  return (
    <Loaded live={live}>
      {({ workspace }) => (
        <Table
          label={t.grades}
          rows={workspace?.lowestGraded ?? []}
          keyOf={({ id }) => id}
          columns={[
            { heading: studio.name, cell: (item) => <Name of={{ ...item, item }} /> },
            { heading: t.judge, cell: ({ verdict }) => verdict?.model },
            { heading: t.judged, cell: ({ verdict }) => known(verdict?.createdAt, (at) => <Time at={at} />) },
            { heading: t.trend, figure: true, cell: (item) => <ScoreTrend item={item} /> },
            { heading: t.score, figure: true, cell: (item) => known(scoreOf(item), formatNumber) },
            { heading: t.grade, figure: true, cell: (item) => <GradeBadge item={item} /> },
          ]}
        />
      )}
    </Loaded>
  );
}

export function JudgeSettingsButton() {
  const [isOpen, setOpen] = useState(false);
  if (useWorkspace().viewerRole !== "ADMIN") return null;
  return (
    <>
      <Button variant="quiet" icon={Settings2} label={t.settings} onClick={() => setOpen(true)} />
      {isOpen && (
        <Dialog title={t.settings} onClose={() => setOpen(false)}>
          <JudgeForm onClose={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}
