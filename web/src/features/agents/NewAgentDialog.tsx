import { navigate } from "wouter/use-browser-location";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate } from "~/lib/graphql";
import { paths } from "~/lib/paths";
import { Dialog } from "~/ui/Dialog";
import { Field } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { freshToken } from "./freshToken";
import { t } from "./messages";

const CreateAgent = graphql(`
  mutation CreateAgent($input: AgentCreateInput!) {
    agentCreate(input: $input) { agent { id handle } token userErrors { field message } }
  }
`);

export function NewAgentDialog({ onClose }: { onClose: () => void }) {
  const workspace = useWorkspace();

  async function create(value: (name: string) => string) {
    const input = { workspaceId: workspace.id, name: value("name"), description: value("description") };
    const { agent, token } = await mutate(CreateAgent, { input });
    if (!agent || !token) return;
    freshToken.set({ agentId: agent.id, secret: token });
    navigate(`${paths.agent(workspace.slug, agent.handle)}/connect`);
  }

  return (
    <Dialog title={t.newAgent} onClose={onClose}>
      <Form submit={t.create} onCancel={onClose} onSubmit={create}>
        <Field label={t.name} name="name" />
        <Field label={t.description} name="description" required={false} placeholder={t.optional} />
      </Form>
    </Dialog>
  );
}
