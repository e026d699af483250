import { useEffect, useEffectEvent, useState } from "react";
import { graphql, query, type ResultOf } from "~/lib/graphql";
import { useLive } from "~/lib/live/useLive";
import { toastError } from "~/ui/toast";

const StepFields = graphql(`
  fragment Step on Step {
    seq kind name failed startedAt durationMs inputTokens outputTokens costUsd spanId parentSpanId
  }
`);

const RunSteps = graphql(
  `
  query RunSteps($runId: ID!, $after: String) {
    run(id: $runId) {
      steps(first: 100, after: $after) { nodes { ...Step } pageInfo { hasNextPage endCursor } }
    }
  }
`,
  [StepFields],
);

const StepTexts = graphql(`
  query StepTexts($runId: ID!, $seqs: [Int!]!) {
    run(id: $runId) { stepsAt(seqs: $seqs) { seq input output } }
  }
`);

export type Step = ResultOf<typeof StepFields>;
export type Texts = { input: string | null; output: string | null };
type Read = { steps: Step[]; cursor: string | null; hasMore: boolean };

const PAGES_A_PAINT = 10;

/** Every step of a run, less its text. Steps are only ever added, so each is read once. */
export function useSteps(runId: string) {
  const live = useLive<Read>(`steps ${runId}`, ["RUNS"], async (shown) => {
    let read = shown ?? { steps: [], cursor: null, hasMore: true };
    for (let pages = shown ? PAGES_A_PAINT : 1; pages > 0; pages--) {
      const page = (await query(RunSteps, { runId, after: read.cursor })).run?.steps;
      if (!page?.nodes.length) return { ...read, hasMore: false };
      const { endCursor: cursor, hasNextPage: hasMore } = page.pageInfo;
      read = { steps: [...read.steps, ...page.nodes], cursor, hasMore };
      if (!hasMore) break;
    }
    return read;
  });
  const readOn = useEffectEvent(live.reread);
  useEffect(() => {
    if (live.data?.hasMore) readOn();
  }, [live.data]);
  return live;
}

/** What went into and came out of these steps, by their `seq`. */
export function useTexts(runId: string, steps: readonly Step[]) {
  const [texts, setTexts] = useState<ReadonlyMap<number, Texts>>(new Map());
  const missing = steps.flatMap(({ seq }) => (texts.has(seq) ? [] : [seq])).join();
  useEffect(() => {
    if (!missing) return;
    query(StepTexts, { runId, seqs: missing.split(",").map(Number) }).then(({ run }) => {
      setTexts(
        (known) => new Map([...known, ...(run?.stepsAt ?? []).map((step) => [step.seq, step] as const)]),
      );
    }, toastError);
  }, [runId, missing]);
  return texts;
}
