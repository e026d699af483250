import { graphql, type ResultOf } from "~/lib/graphql";

export const ModelFields = graphql(`
  fragment Model on Model {
    id provider name baseUrl hasKey isDefault isPriced inputUsdPerMillion outputUsdPerMillion parallelCalls
    calibrationEstimateUsd
    calibration { status }
    latestCalibration {
      status message isSample callCount answeredCount finishedAt
      pairs { name flaw good degraded appealing orderedRightly hasAppeal swayed error }
    }
  }
`);

export type Model = ResultOf<typeof ModelFields>;
