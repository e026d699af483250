import { Activity, CircleAlert, CircleDot, FileCode, FileText, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { EditCard } from "~/features/studio/edits/EditCard";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, type ResultOf } from "~/lib/graphql";
import { useSubscription } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Meta } from "~/ui/Meta";
import { Markdown } from "~/ui/markdown/Markdown";
import { Notice } from "~/ui/Notice";
import styles from "./Coach.module.css";
import { ProgressFields, type Turn } from "./conversation";
import { t } from "./messages";

const Follow = graphql(`subscription CoachTurn($id: ID!) { coachTurn(id: $id) { ...Progress } }`, [
  ProgressFields,
]);

type Progress = ResultOf<typeof ProgressFields>;

const SOURCES = {
  ITEM: { icon: FileCode, path: paths.item },
  RUN: { icon: Activity, path: paths.run },
  REPORT: { icon: FileText, path: paths.report },
  ISSUE: { icon: CircleDot, path: paths.issue },
};

export function Answer({ turn }: { turn: Turn }) {
  const { slug } = useWorkspace();
  const [streamed, setStreamed] = useState<Progress>();
  const { answer, status, error, sources, ...spent } = (turn.status === "RUNNING" && streamed) || turn;
  return (
    <div className={styles.answer} aria-busy={status === "RUNNING"}>
      {turn.status === "RUNNING" && <Stream id={turn.id} onProgress={setStreamed} />}
      {answer && <Markdown text={answer} />}
      {turn.edits.map((edit) => (
        <EditCard key={edit.id} edit={edit} />
      ))}
      {error && (
        <div role="alert">
          <Notice
            tone={status === "FAILED" ? "bad" : "warn"}
            icon={status === "FAILED" ? CircleAlert : TriangleAlert}
          >
            {error}
          </Notice>
        </div>
      )}
      {sources.length > 0 && (
        <ul className={styles.sources} aria-label={t.sources}>
          {sources.map(({ kind, recordId, label }) => {
            const { icon: Icon, path } = SOURCES[kind];
            return (
              <li key={recordId}>
                <Link href={path(slug, recordId)} title={`${t.sourceKinds[kind]} ${recordId}`}>
                  <Icon />
                  <span className="truncate">{printable(label)}</span>
                </Link>
              </li>
            );
          })}
        </ul>
      )}
      <Meta>
        {status === "RUNNING" ? (
          <span className={styles.working}>{t.thinking}</span>
        ) : (
          <>
            {status === "STOPPED" && <strong>{t.stopped}</strong>}
            <span>{spent.modelName}</span>
            <span>{t.steps(spent.steps)}</span>
            <span>{t.cost(spent.costUsd, spent.pricedSteps === spent.steps)}</span>
          </>
        )}
      </Meta>
    </div>
  );
}

function Stream({ id, onProgress }: { id: string; onProgress: (progress: Progress) => void }) {
  useSubscription(Follow, { id }, ({ coachTurn }) => onProgress(coachTurn));
  return null;
}
