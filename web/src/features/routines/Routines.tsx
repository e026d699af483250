import { CalendarClock } from "lucide-react";
import { RunFiguresFields, SuccessRate } from "~/features/runs/RunFigures";
import { RunStrip, RunStripFields } from "~/features/runs/RunStrip";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { Avatar } from "~/ui/Avatar";
import { EmptyState } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Cell, Row } from "~/ui/Row";
import { t } from "./messages";
import { NextDue } from "./NextDue";

const AllRoutines = graphql(
  `
  query Routines($slug: String!) {
    workspace(slug: $slug) {
      agents(retired: false) {
        id handle name
        routine { schedule timezone nextDueAt }
        recentRuns { ...RunStrip }
        runStats { ...RunFigures }
      }
    }
  }
`,
  [RunStripFields, RunFiguresFields],
);

export function Routines() {
  const { slug } = useWorkspace();
  const live = useLiveQuery(AllRoutines, { slug }, ["AGENTS", "RUNS"]);
  const command = commands.run({ workspace: slug });
  return (
    <Loaded live={live}>
      {({ workspace }) =>
        workspace?.agents.length ? (
          <ul aria-label={t.title}>
            {[...workspace.agents]
              .sort((a, b) => Number(!a.routine) - Number(!b.routine))
              .map(({ id, handle, name, routine, recentRuns, runStats }) => (
                <Row
                  key={id}
                  href={`${paths.agent(slug, handle)}/routine`}
                  lead={<Avatar name={name} size={24} />}
                  title={name}
                  detail={routine ? `${routine.schedule} · ${routine.timezone}` : t.noRoutine}
                >
                  <RunStrip runs={recentRuns} slug={slug} />
                  <Cell width={112} end>
                    <SuccessRate stats={runStats} />
                  </Cell>
                  <Cell width={136} end>
                    {routine && <NextDue labelled at={routine.nextDueAt} />}
                  </Cell>
                </Row>
              ))}
          </ul>
        ) : (
          <EmptyState icon={CalendarClock} title={t.noAgents} hint={t.noAgentsHint} command={command} />
        )
      }
    </Loaded>
  );
}
