import { useState } from "react";
import { graphql, mutate, type VariablesOf } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { restartIn } from "~/lib/organisation";
import { paths } from "~/lib/paths";
import { Button, LinkButton } from "~/ui/Button";
import { Field } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { Loaded } from "~/ui/Loaded";
import { Doorway } from "./Doorway";
import { t } from "./messages";
import { SignInForm } from "./SignInForm";

const Invitation = graphql(`
  query Invitation($secret: String!) {
    invitingOrganisation(secret: $secret) { name }
  }
`);

const Accept = graphql(`
  mutation AcceptInvitation($input: InvitationAcceptInput!) {
    invitationAccept(input: $input) { organisationId userErrors { field message } }
  }
`);

async function accept(input: VariablesOf<typeof Accept>["input"]) {
  const { organisationId } = await mutate(Accept, { input }, { reread: false });
  restartIn(organisationId);
}

export default function JoinPage({ secret, signedInAs }: { secret: string; signedInAs?: string }) {
  const invitation = useLiveQuery(Invitation, { secret }, []);
  return (
    <Loaded live={invitation}>
      {({ invitingOrganisation }) =>
        invitingOrganisation ? (
          <Doorway title={t.joinTitle(invitingOrganisation.name)} hint={t.joinHint}>
            {signedInAs ? (
              <Form layout="wide" submit={t.joinAs(signedInAs)} onSubmit={() => accept({ secret })} />
            ) : (
              <Newcomer secret={secret} />
            )}
          </Doorway>
        ) : (
          <Doorway title={t.invitationGone} hint={t.invitationGoneHint}>
            <LinkButton href={paths.inbox}>{t.openNightdesk}</LinkButton>
          </Doorway>
        )
      }
    </Loaded>
  );
}

function Newcomer({ secret }: { secret: string }) {
  const [hasAccount, setHasAccount] = useState(false);
  return (
    <>
      {hasAccount ? (
        <SignInForm />
      ) : (
        <Form
          layout="wide"
          submit={t.createAccount}
          onSubmit={(value) =>
            accept({ secret, name: value("name"), handle: value("handle"), password: value("password") })
          }
        >
          <Field label={t.name} name="name" autoComplete="name" autoFocus />
          <Field
            label={t.handle}
            name="handle"
            hint={t.handleHint}
            autoComplete="username"
            autoCapitalize="none"
          />
          <Field
            label={t.password}
            name="password"
            hint={t.passwordHint}
            type="password"
            autoComplete="new-password"
          />
        </Form>
      )}
      <Button variant="quiet" onClick={() => setHasAccount(!hasAccount)}>
        {hasAccount ? t.needAccount : t.haveAccount}
      </Button>
    </>
  );
}
