import { Mail } from "lucide-react";
import { useSession } from "~/features/access/session";
import { type Enum, graphql, mutate } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { Badge } from "~/ui/Badge";
import { Button } from "~/ui/Button";
import { Checkboxes } from "~/ui/Checkboxes";
import { Field, SelectField } from "~/ui/Field";
import { Loaded } from "~/ui/Loaded";
import { NewSecretButton } from "~/ui/NewSecretButton";
import { Card, EmptyCard, Section } from "~/ui/Page";
import { Row } from "~/ui/Row";
import { Time } from "~/ui/Time";
import { t } from "./messages";

const InvitationsQuery = graphql(`
  query Invitations {
    organisation { invitations { id note role expiresAt } }
  }
`);

const Create = graphql(`
  mutation CreateInvitation($input: InvitationCreateInput!) {
    invitationCreate(input: $input) { url userErrors { field message } }
  }
`);

const Revoke = graphql(`
  mutation RevokeInvitation($id: ID!) {
    invitationRevoke(id: $id) { userErrors { field message } }
  }
`);

export function Invitations() {
  const live = useLiveQuery(InvitationsQuery, {}, ["ACCESS"]);
  return (
    <Section title={t.invitations} hint={t.invitationsHint} actions={<InviteButton />}>
      <Loaded live={live}>
        {({ organisation }) =>
          organisation?.invitations.length ? (
            <Card>
              <ul>
                {organisation.invitations.map(({ id, note, role, expiresAt }) => (
                  <Row
                    key={id}
                    lead={<Mail className="faint" />}
                    title={note ?? t.invitation}
                    badges={<Badge>{t.memberRoles[role]}</Badge>}
                  >
                    <span>
                      {t.expires} <Time at={expiresAt} />
                    </span>
                    <Button variant="quiet" onClick={() => mutate(Revoke, { id })}>
                      {t.revoke}
                    </Button>
                  </Row>
                ))}
              </ul>
            </Card>
          ) : (
            <EmptyCard>{t.noInvitations}</EmptyCard>
          )
        }
      </Loaded>
    </Section>
  );
}

function InviteButton() {
  const workspaces = useSession().workspaces.filter(({ viewerRole }) => viewerRole === "ADMIN");
  const options = workspaces.map(({ id, name, visibility, isDemo }) => ({
    value: id,
    label: name,
    checked: visibility === "OPEN" && !isDemo,
  }));

  async function create(value: (name: string) => string, form: HTMLFormElement) {
    const workspaceIds = new FormData(form).getAll("workspaceIds").map(String);
    const input = { note: value("note"), role: value("role") as Enum<"MemberRole">, workspaceIds };
    return (await mutate(Create, { input })).url;
  }

  return (
    <NewSecretButton title={t.invite} noun={t.invitationLink} create={create}>
      <Field label={t.invitationNote} name="note" hint={t.invitationNoteHint} required={false} />
      <SelectField label={t.role} name="role" options={t.memberRoles} />
      {options.length > 0 && (
        <Checkboxes label={t.invitationWorkspaces} name="workspaceIds" options={options} />
      )}
    </NewSecretButton>
  );
}
