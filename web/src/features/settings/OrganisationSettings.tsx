import { useSession } from "~/features/access/session";
import { graphql, mutate } from "~/lib/graphql";
import { Field } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { Card, Section } from "~/ui/Page";
import { toast } from "~/ui/toast";
import { FailingJobs } from "./FailingJobs";
import { Invitations } from "./Invitations";
import { Members } from "./Members";
import { t } from "./messages";
import { SettingsPage } from "./SettingsPage";

const Rename = graphql(`
  mutation RenameOrganisation($name: String!) {
    organisationUpdate(input: { name: $name }) { userErrors { field message } }
  }
`);

export default function OrganisationSettings() {
  const { organisation } = useSession();
  const isAdmin = organisation.viewerRole === "ADMIN";
  const rename = (name: string) => mutate(Rename, { name }).then(() => toast(t.saved));

  return (
    <SettingsPage>
      {isAdmin && (
        <Section title={t.organisation}>
          <Card padded>
            <Form layout="inline" variant="plain" submit={t.save} onSubmit={(value) => rename(value("name"))}>
              <Field label={t.name} name="name" defaultValue={organisation.name} />
            </Form>
          </Card>
        </Section>
      )}
      <Members />
      {isAdmin && <Invitations />}
      {isAdmin && <FailingJobs />}
    </SettingsPage>
  );
}
