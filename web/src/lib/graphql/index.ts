export type { ResultOf, VariablesOf } from "gql.tada";
export { ApiError, mutate, query } from "./operations";
export { type Enum, graphql } from "./tada";
