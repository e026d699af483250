import { Plus } from "lucide-react";
import { useState } from "react";
import { useRoute } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { useSession } from "~/features/access/session";
import { UnreadCount } from "~/features/chat/UnreadCount";
import { type Enum, graphql, mutate } from "~/lib/graphql";
import { paths } from "~/lib/paths";
import { Avatar } from "~/ui/Avatar";
import { Dialog } from "~/ui/Dialog";
import { Field, SelectField } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { Menu, MenuDivider, MenuItem } from "~/ui/Menu";
import { t } from "./messages";
import { WorkspaceName } from "./WorkspaceName";
import type { Workspace } from "./workspace";

const CreateWorkspace = graphql(`
  mutation CreateWorkspace($input: WorkspaceCreateInput!) {
    workspaceCreate(input: $input) { workspace { slug } userErrors { field message } }
  }
`);

export function WorkspaceSwitcher({ current }: { current?: Workspace }) {
  const { workspaces } = useSession();
  const [, here] = useRoute("/w/:slug/:section/*?");
  const [creating, setCreating] = useState(false);
  const close = () => setCreating(false);

  async function create(value: (name: string) => string) {
    const input = { name: value("name"), visibility: value("visibility") as Enum<"Visibility"> };
    const { workspace } = await mutate(CreateWorkspace, { input });
    close();
    if (workspace) navigate(paths.agents(workspace.slug));
  }

  const open = (slug: string) => navigate(here ? `/w/${slug}/${here.section}` : paths.reports(slug));

  return (
    <>
      <Menu
        label={t.workspace}
        button={
          current ? (
            <>
              <Avatar name={current.name} />
              <WorkspaceName workspace={current} />
            </>
          ) : (
            t.none
          )
        }
      >
        {workspaces.map((workspace) => (
          <MenuItem
            key={workspace.id}
            current={workspace.id === current?.id}
            onClick={() => open(workspace.slug)}
          >
            <Avatar name={workspace.name} size={16} />
            <WorkspaceName workspace={workspace} />
            {workspace.id !== current?.id && <UnreadCount workspaceId={workspace.id} />}
          </MenuItem>
        ))}
        <MenuDivider />
        <MenuItem onClick={() => setCreating(true)}>
          <Plus />
          {t.newWorkspace}
        </MenuItem>
      </Menu>
      {creating && (
        <Dialog title={t.newWorkspace} onClose={close}>
          <p>{t.newWorkspaceHint}</p>
          <Form submit={t.create} onCancel={close} onSubmit={create}>
            <Field label={t.name} name="name" />
            <SelectField label={t.visibility} name="visibility" options={t.visibilities} />
          </Form>
        </Dialog>
      )}
    </>
  );
}
