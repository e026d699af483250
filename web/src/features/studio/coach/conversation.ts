import { EditFields } from "~/features/studio/edits/edit";
import { graphql, type ResultOf } from "~/lib/graphql";

export const ProgressFields = graphql(`
  fragment Progress on CoachTurn {
    id answer status error modelName steps pricedSteps costUsd
    sources { kind recordId label }
  }
`);

export const ConversationQuery = graphql(
  `
  query Conversation($id: ID!) {
    coachConversation(id: $id) {
      id
      item { id }
      issue { id summary agentId agent { name } }
      turns { ...Progress question edits { ...Edit } }
    }
  }
`,
  [ProgressFields, EditFields],
);

export type Conversation = NonNullable<ResultOf<typeof ConversationQuery>["coachConversation"]>;
export type Turn = Conversation["turns"][number];
