import { LogOut } from "lucide-react";
import { PasswordForm } from "~/features/access/PasswordForm";
import { signOut, useSession } from "~/features/access/session";
import { NewTokenButton } from "~/features/tokens/NewTokenButton";
import { TokenFields, TokenList } from "~/features/tokens/TokenList";
import { graphql, mutate } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { currentTheme, setTheme } from "~/lib/theme";
import { Button } from "~/ui/Button";
import { Field } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { LanguageSelect } from "~/ui/LanguageSelect";
import { Loaded } from "~/ui/Loaded";
import { Card, Section } from "~/ui/Page";
import { Select } from "~/ui/Select";
import { toast } from "~/ui/toast";
import { t } from "./messages";
import { SettingsPage } from "./SettingsPage";

const ApiTokens = graphql(
  `
  query ApiTokens {
    viewer { tokens { ...Token } }
  }
`,
  [TokenFields],
);

const Rename = graphql(`
  mutation RenameViewer($name: String!) {
    userUpdate(input: { name: $name }) { userErrors { field message } }
  }
`);

export default function AccountSettings() {
  const { viewer } = useSession();
  const tokens = useLiveQuery(ApiTokens, {}, ["ACCESS"]);
  const rename = (name: string) => mutate(Rename, { name }).then(() => toast(t.saved));

  return (
    <SettingsPage>
      <Section
        title={t.profile}
        hint={t.profileHint(viewer.handle)}
        actions={
          <Button icon={LogOut} onClick={signOut}>
            {t.signOut}
          </Button>
        }
      >
        <Card padded>
          <Form layout="inline" variant="plain" submit={t.save} onSubmit={(value) => rename(value("name"))}>
            <Field label={t.name} name="name" defaultValue={viewer.name} autoComplete="name" />
          </Form>
        </Card>
      </Section>
      <Section
        title={t.appearance}
        hint={t.appearanceHint}
        actions={
          <Select aria-label={t.theme} options={t.themes} defaultValue={currentTheme()} onChange={setTheme} />
        }
      />
      <Section title={t.language} hint={t.languageHint} actions={<LanguageSelect />} />
      <Section title={t.password} hint={t.passwordHint}>
        <Card padded>
          <PasswordForm />
        </Card>
      </Section>
      <Section title={t.apiTokens} hint={t.apiTokensHint} actions={<NewTokenButton title={t.newApiToken} />}>
        <Loaded live={tokens}>{({ viewer }) => <TokenList tokens={viewer?.tokens ?? []} />}</Loaded>
      </Section>
    </SettingsPage>
  );
}
