import { JudgeSection } from "~/features/models/JudgeSettings";
import { NewTokenButton } from "~/features/tokens/NewTokenButton";
import { TokenFields, TokenList } from "~/features/tokens/TokenList";
import { t as workspaces } from "~/features/workspaces/messages";
import { deleteWorkspace, useWorkspace } from "~/features/workspaces/workspace";
import { type Enum, graphql, mutate } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { ConfirmButton } from "~/ui/ConfirmButton";
import { Field, SelectField } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { Loaded } from "~/ui/Loaded";
import { Card, Section } from "~/ui/Page";
import { toast } from "~/ui/toast";
import { t } from "./messages";
import { Operators } from "./Operators";
import { SettingsPage } from "./SettingsPage";
import { Storage } from "./Storage";

const KeysQuery = graphql(
  `
  query WorkspaceKeys($slug: String!) {
    workspace(slug: $slug) { keys { ...Token } }
  }
`,
  [TokenFields],
);

const Update = graphql(`
  mutation UpdateWorkspace($input: WorkspaceUpdateInput!) {
    workspaceUpdate(input: $input) { userErrors { field message } }
  }
`);

export default function WorkspaceSettings() {
  const isAdmin = useWorkspace().viewerRole === "ADMIN";
  return (
    <SettingsPage>
      {isAdmin && <General />}
      <Operators />
      <Storage />
      {isAdmin && <JudgeSection />}
      {isAdmin && <Keys />}
      {isAdmin && <Deletion />}
    </SettingsPage>
  );
}

function General() {
  const { id, slug, name, visibility } = useWorkspace();

  async function save(value: (name: string) => string) {
    const input = {
      workspaceId: id,
      name: value("name"),
      visibility: value("visibility") as Enum<"Visibility">,
    };
    await mutate(Update, { input });
    toast(t.saved);
  }

  return (
    <Section title={t.workspace} hint={t.workspaceHint(slug)}>
      <Card padded>
        <Form layout="inline" variant="plain" submit={t.save} onSubmit={save}>
          <Field key={name} label={t.name} name="name" defaultValue={name} />
          <SelectField
            key={`is ${visibility}`}
            label={workspaces.visibility}
            name="visibility"
            options={workspaces.visibilities}
            defaultValue={visibility}
          />
        </Form>
      </Card>
    </Section>
  );
}

function Keys() {
  const { id, slug } = useWorkspace();
  const keys = useLiveQuery(KeysQuery, { slug }, ["ACCESS"]);
  return (
    <Section title={t.keys} hint={t.keysHint} actions={<NewTokenButton title={t.newKey} workspaceId={id} />}>
      <Loaded live={keys}>{({ workspace }) => <TokenList showKind tokens={workspace?.keys ?? []} />}</Loaded>
    </Section>
  );
}

function Deletion() {
  const workspace = useWorkspace();
  const button = (
    <ConfirmButton
      variant="danger"
      action={t.deleteWorkspace}
      question={t.deleteQuestion(workspace.name)}
      consequence={t.deleteConsequence}
      onConfirm={() => deleteWorkspace(workspace)}
    >
      <Field
        label={t.typeToConfirm(workspace.slug)}
        name="confirmation"
        pattern={workspace.slug}
        autoCapitalize="none"
      />
    </ConfirmButton>
  );
  return <Section title={t.deletion} hint={t.deleteConsequence} actions={button} />;
}
