import { type Enum, graphql, mutate } from "~/lib/graphql";
import { Field, SelectField } from "~/ui/Field";
import { NewSecretButton } from "~/ui/NewSecretButton";
import { t } from "./messages";

const CreateToken = graphql(`
  mutation CreateToken($input: TokenCreateInput!) {
    tokenCreate(input: $input) { secret userErrors { field message } }
  }
`);

/** Makes one of a workspace's keys; or, with no workspace, the viewer's own API token. */
export function NewTokenButton({ title, workspaceId }: { title: string; workspaceId?: string }) {
  async function create(value: (name: string) => string) {
    const kind = (value("kind") || "API") as Enum<"TokenKind">;
    return (await mutate(CreateToken, { input: { kind, name: value("name"), workspaceId } })).secret;
  }
  return (
    <NewSecretButton title={title} noun={t.token} create={create}>
      <Field label={t.name} name="name" />
      {workspaceId && (
        <SelectField
          label={t.kind}
          name="kind"
          options={{ WORKSPACE: t.kinds.WORKSPACE, SYNC: t.kinds.SYNC }}
        />
      )}
    </NewSecretButton>
  );
}
