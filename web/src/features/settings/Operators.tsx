import { useWorkspace } from "~/features/workspaces/workspace";
import { type Enum, graphql, mutate } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { SelectField } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { Loaded } from "~/ui/Loaded";
import { Card, Section } from "~/ui/Page";
import { t } from "./messages";
import { lastAdminOf, PersonRow } from "./PersonRow";

const OperatorsQuery = graphql(`
  query Operators($slug: String!) {
    workspace(slug: $slug) { operators { role user { id handle name } } }
    organisation { members { user { id handle name } } }
  }
`);

const SetOperator = graphql(`
  mutation SetOperator($input: OperatorSetInput!) {
    operatorSet(input: $input) { userErrors { field message } }
  }
`);

const RemoveOperator = graphql(`
  mutation RemoveOperator($input: OperatorRemoveInput!) {
    operatorRemove(input: $input) { userErrors { field message } }
  }
`);

export function Operators() {
  const { id: workspaceId, slug, name, viewerRole } = useWorkspace();
  const live = useLiveQuery(OperatorsQuery, { slug }, ["ACCESS"]);
  const operators = live.data?.workspace?.operators ?? [];
  const others = (live.data?.organisation?.members ?? [])
    .map(({ user }) => user)
    .filter(({ id }) => !operators.some(({ user }) => user.id === id));
  const setRole = (userId: string, role: Enum<"OperatorRole">) =>
    mutate(SetOperator, { input: { workspaceId, userId, role } });

  const rows = operators.map(({ user, role }) => (
    <PersonRow
      key={user.id}
      user={user}
      role={role}
      roles={t.operatorRoles}
      place={name}
      viewerIsAdmin={viewerRole === "ADMIN"}
      isLastAdmin={user.id === lastAdminOf(operators)}
      removalConsequence={t.removeOperatorConsequence}
      onRole={(role) => setRole(user.id, role)}
      onRemove={() => mutate(RemoveOperator, { input: { workspaceId, userId: user.id } })}
    />
  ));

  return (
    <Section title={t.operators} hint={t.operatorsHint}>
      <Card>
        <Loaded live={live}>{() => <ul>{rows}</ul>}</Loaded>
      </Card>
      {viewerRole === "ADMIN" && others.length > 0 && (
        <Form
          layout="inline"
          variant="plain"
          submit={t.addOperator}
          onSubmit={(value) => setRole(value("userId"), "OPERATOR")}
        >
          <SelectField
            label={t.member}
            name="userId"
            options={Object.fromEntries(others.map(({ id, name, handle }) => [id, `${name} (@${handle})`]))}
          />
        </Form>
      )}
    </Section>
  );
}
