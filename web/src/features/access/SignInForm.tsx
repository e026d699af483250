import { graphql, mutate } from "~/lib/graphql";
import { Field } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { t } from "./messages";

const SignIn = graphql(`
  mutation SignIn($input: SessionStartInput!) {
    sessionStart(input: $input) { userErrors { field message } }
  }
`);

/** Signs in where the visitor stands: the session is read again, and the page that they asked for appears. */
export function SignInForm() {
  return (
    <Form
      layout="wide"
      submit={t.signIn}
      onSubmit={(value) =>
        mutate(SignIn, { input: { handle: value("handle"), password: value("password") } })
      }
    >
      <Field label={t.handle} name="handle" autoComplete="username" autoCapitalize="none" autoFocus />
      <Field label={t.password} name="password" type="password" autoComplete="current-password" />
    </Form>
  );
}
