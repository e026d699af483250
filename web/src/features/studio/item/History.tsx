import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import type { useRuns } from "~/features/runs/RunList";
import { RunRow } from "~/features/runs/RunRow";
import { useCoachAddress } from "~/features/studio/coach/address";
import { t } from "~/features/studio/messages";
import { useWorkspace } from "~/features/workspaces/workspace";
import { lazy } from "~/lib/lazy";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { LinkButton } from "~/ui/Button";
import { PagedList } from "~/ui/PagedList";
import { Skeleton } from "~/ui/Skeleton";
import styles from "./Item.module.css";

const RunPage = lazy(() => import("~/features/runs/RunPage"), <Skeleton />);

type Props = { runs: ReturnType<typeof useRuns>; showAgent: boolean; empty: ReactNode };

/** Runs, or the one that the address names with its transcript, reports and issues. The coach stays beside it. */
export function History({ runs, showAgent, empty }: Props) {
  const { slug } = useWorkspace();
  const [path] = useLocation();
  const { keeping } = useCoachAddress();
  const runId = useUrlFilters().text("run");
  if (runId) return <RunPage params={{ id: runId }} frame={WithinHistory} />;
  return (
    <PagedList list={runs} label={t.runs} empty={empty}>
      {(run) => <RunRow run={run} slug={slug} showAgent={showAgent} href={keeping(path, { run: run.id })} />}
    </PagedList>
  );
}

function WithinHistory({ children }: { children: ReactNode }) {
  const [path] = useLocation();
  return (
    <>
      <div className={styles.back}>
        <LinkButton variant="quiet" icon={ArrowLeft} href={useCoachAddress().keeping(path)}>
          {t.allRuns}
        </LinkButton>
      </div>
      {children}
    </>
  );
}
