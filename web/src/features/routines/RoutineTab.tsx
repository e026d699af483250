import { RunFigures, RunFiguresFields } from "~/features/runs/RunFigures";
import { RunStrip, RunStripFields } from "~/features/runs/RunStrip";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { Checkboxes } from "~/ui/Checkboxes";
import { ConfirmButton } from "~/ui/ConfirmButton";
import { NotFound } from "~/ui/EmptyState";
import { Fact, Facts } from "~/ui/Facts";
import { Field } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { Loaded } from "~/ui/Loaded";
import { Card, Column, Section } from "~/ui/Page";
import { toast } from "~/ui/toast";
import { t } from "./messages";
import { NextDue } from "./NextDue";
import styles from "./Routine.module.css";
import { RoutineFields, RoutineForm } from "./RoutineForm";

const AgentRoutine = graphql(
  `
  query AgentRoutine($slug: String!, $handle: String!) {
    workspace(slug: $slug) {
      agent(name: $handle) {
        routine { ...Routine }
        limits { dailyBudgetUsd pauseWhenExceeded }
        recentRuns { ...RunStrip }
        runStats { ...RunFigures }
      }
    }
  }
`,
  [RoutineFields, RunStripFields, RunFiguresFields],
);

const Clear = graphql(`
  mutation ClearRoutine($input: RoutineClearInput!) {
    routineClear(input: $input) { userErrors { field message } }
  }
`);

const SetLimits = graphql(`
  mutation SetLimits($input: AgentLimitsSetInput!) {
    agentLimitsSet(input: $input) { userErrors { field message } }
  }
`);

export function RoutineTab({ agent }: { agent: { id: string; handle: string; name: string } }) {
  const { slug, viewerRole } = useWorkspace();
  const live = useLiveQuery(AgentRoutine, { slug, handle: agent.handle }, ["AGENTS", "RUNS"]);

  async function saveLimits(value: (name: string) => string) {
    const budget = value("dailyBudgetUsd");
    const limits = {
      dailyBudgetUsd: budget ? Number(budget) : null,
      pauseWhenExceeded: Boolean(value("pause")),
    };
    await mutate(SetLimits, { input: { agentId: agent.id, ...limits } });
    toast(t.limitsSaved);
  }

  const remove = (
    <ConfirmButton
      action={t.remove}
      question={t.removeQuestion(agent.name)}
      consequence={t.removeConsequence}
      onConfirm={() => mutate(Clear, { input: { agentId: agent.id } })}
    />
  );

  return (
    <Loaded live={live}>
      {({ workspace }) => {
        if (!workspace?.agent) return <NotFound />;
        const { routine, limits, recentRuns, runStats } = workspace.agent;
        return (
          <Column>
            {(routine || recentRuns.length > 0) && (
              <Section title={t.recentRuns} actions={<RunStrip runs={recentRuns} slug={slug} />}>
                <Facts>
                  <Fact label={t.nextDue}>{routine ? <NextDue at={routine.nextDueAt} /> : t.noRoutine}</Fact>
                  {runStats && <RunFigures stats={runStats} />}
                </Facts>
              </Section>
            )}
            <fieldset className={styles.settings} disabled={!viewerRole}>
              <Section
                title={t.routine}
                hint={viewerRole ? (routine ? undefined : t.noRoutineHint) : t.operatorsOnly}
                actions={routine && viewerRole && remove}
              >
                <Card padded>
                  <RoutineForm key={routine ? "set" : "unset"} agentId={agent.id} routine={routine} />
                </Card>
              </Section>
              <Section title={t.limits} hint={t.limitsHint}>
                <Card padded>
                  <Form submit={t.saveLimits} variant="plain" onSubmit={saveLimits}>
                    <div className={styles.pair}>
                      <Field
                        label={t.budget}
                        name="dailyBudgetUsd"
                        type="number"
                        min={0}
                        step="any"
                        required={false}
                        placeholder={t.noBudget}
                        defaultValue={limits.dailyBudgetUsd ?? ""}
                      />
                      <Checkboxes
                        label={t.pastALimit}
                        name="pause"
                        options={[{ value: "on", label: t.alsoPause, checked: limits.pauseWhenExceeded }]}
                      />
                    </div>
                  </Form>
                </Card>
              </Section>
            </fieldset>
          </Column>
        );
      }}
    </Loaded>
  );
}
