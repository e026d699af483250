import { graphql, type ResultOf } from "~/lib/graphql";

export const DestinationFields = graphql(`
  fragment Destination on AlertDestination {
    id name kind service triggers
    deliveries { id title status createdAt attempts error }
  }
`);

export type Destination = ResultOf<typeof DestinationFields>;
