import { PauseFields } from "~/features/feedback/Pausing";
import { graphql, type ResultOf } from "~/lib/graphql";

export const AgentFields = graphql(
  `
  fragment Agent on Agent { id handle name description timezone createdAt retiredAt ...Pause }
`,
  [PauseFields],
);

export type Agent = ResultOf<typeof AgentFields>;
