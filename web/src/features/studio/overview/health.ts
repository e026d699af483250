import { DaysFields, StandingFields } from "~/features/studio/marks";
import { graphql, type ResultOf } from "~/lib/graphql";

/** What the Overview shows while its cards are closed. An open card reads its own table. */
export const OverviewQuery = graphql(
  `
  query Overview($slug: String!) {
    workspace(slug: $slug) {
      folders { id name syncedAt }
      health {
        inventory { kind count broken fragile needingAttention unchecked cases sorts { sort count } }
        problemCount
        secrets
        attentionCount
        attention(limit: 6) { reason kind name count detail item { id } agent { handle } }
        runs { ...Days count successRate priced costUsd }
        runners { kind name mirrorsAgent item { id } agent { handle } runs { failed costUsd failing } }
        coverage { agents covered }
        evals: items(kinds: [EVAL]) { item { id name } evals { ...Standing } }
        undefinedEvalResults { id evalName passRate ranAt }
        signals { uses denials blocks redactions revises total }
        skillUsage { used unused noData }
      }
    }
  }
`,
  [DaysFields, StandingFields],
);

export type Overview = NonNullable<ResultOf<typeof OverviewQuery>["workspace"]>;
export type Health = Overview["health"];
