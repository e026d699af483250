import { graphql, mutate } from "~/lib/graphql";
import { Field } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { toast } from "~/ui/toast";
import { t } from "./messages";
import { useSession } from "./session";

const ChangePassword = graphql(`
  mutation ChangePassword($input: PasswordChangeInput!) {
    passwordChange(input: $input) { userErrors { field message } }
  }
`);

export function PasswordForm({ onCancel }: { onCancel?: () => void }) {
  const { viewer } = useSession();

  async function save(value: (name: string) => string, form: HTMLFormElement) {
    const input = { currentPassword: value("currentPassword") || null, newPassword: value("newPassword") };
    await mutate(ChangePassword, { input });
    form.reset();
    toast(t.passwordSaved);
  }

  return (
    <Form
      submit={t.savePassword}
      variant={onCancel ? "primary" : "plain"}
      onSubmit={save}
      onCancel={onCancel}
    >
      {viewer.hasPassword && (
        <Field
          label={t.currentPassword}
          name="currentPassword"
          type="password"
          autoComplete="current-password"
        />
      )}
      <Field
        label={t.newPassword}
        name="newPassword"
        hint={t.passwordHint}
        type="password"
        autoComplete="new-password"
      />
      {/* Tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={viewer.handle} />
    </Form>
  );
}
