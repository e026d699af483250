import { DaysFields, StandingFields } from "~/features/studio/marks";
import { graphql, type ResultOf } from "~/lib/graphql";

export const ItemFields = graphql(
  `
  fragment Item on HealthItem {
    id kind name description tool path part line plugin personal aliases status secrets
    version changedAt removedAt linkedAgentId
    workspace { id }
    folder { name }
    findings { severity message line }
    traits {
      model tools skillType command gate paths agents canBlock event builtin enabled cases steps schedules timezone
    }
    facts {
      usage unreferenced
      agent { handle name }
      referencedBy { id name }
      reviews { averageGrade gradeCount openIssueCount }
      runs { ...Days count successRate costPerRunUsd medianDurationMs mostFailedStep }
      evals { ...Standing }
      signals { uses denials blocks redactions revises total }
    }
  }
`,
  [DaysFields, StandingFields],
);

export type Item = ResultOf<typeof ItemFields>;
