import { Plus, Users } from "lucide-react";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { graphql, mutate } from "~/lib/graphql";
import { restartIn } from "~/lib/organisation";
import { paths } from "~/lib/paths";
import { Avatar } from "~/ui/Avatar";
import { Dialog } from "~/ui/Dialog";
import { Field } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { Mark } from "~/ui/Mark";
import { Menu, MenuDivider, MenuItem } from "~/ui/Menu";
import { t } from "./messages";
import { useSession } from "./session";

const CreateOrganisation = graphql(`
  mutation CreateOrganisation($name: String!) {
    organisationCreate(input: { name: $name }) { organisation { id } userErrors { field message } }
  }
`);

async function create(name: string) {
  const { organisation } = await mutate(CreateOrganisation, { name }, { reread: false });
  if (organisation) restartIn(organisation.id);
}

export function OrganisationSwitcher() {
  const { organisation, organisations } = useSession();
  const [creating, setCreating] = useState(false);
  const close = () => setCreating(false);

  return (
    <div>
      <Menu
        label={t.organisation}
        button={
          <>
            <Mark />
            <span className="truncate">{organisation.name}</span>
          </>
        }
      >
        {organisations.map(({ id, name }) => (
          <MenuItem
            key={id}
            current={id === organisation.id}
            onClick={() => id !== organisation.id && restartIn(id)}
          >
            <Avatar name={name} size={16} />
            <span className="truncate">{name}</span>
          </MenuItem>
        ))}
        <MenuDivider />
        <MenuItem onClick={() => navigate(paths.organisationSettings)}>
          <Users />
          {t.organisationSettings}
        </MenuItem>
        {organisation.viewerRole === "ADMIN" && (
          <MenuItem onClick={() => setCreating(true)}>
            <Plus />
            {t.newOrganisation}
          </MenuItem>
        )}
      </Menu>
      {creating && (
        <Dialog title={t.newOrganisation} onClose={close}>
          <p>{t.newOrganisationHint}</p>
          <Form submit={t.createOrganisation} onCancel={close} onSubmit={(value) => create(value("name"))}>
            <Field label={t.name} name="name" />
          </Form>
        </Dialog>
      )}
    </div>
  );
}
