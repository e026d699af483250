import { Link2Off } from "lucide-react";
import { useSearchParams } from "wouter";
import { commands } from "~/lib/commands";
import { Notice } from "~/ui/Notice";
import { Snippet } from "~/ui/Snippet";
import { Doorway } from "./Doorway";
import { t } from "./messages";
import { SignInForm } from "./SignInForm";

export default function SignInPage() {
  const [params] = useSearchParams();
  return (
    <Doorway title={t.signInTitle} hint={t.signInHint}>
      {params.has("expired") && (
        <Notice tone="warn" icon={Link2Off}>
          {t.linkExpired}
        </Notice>
      )}
      <SignInForm />
      <details>
        <summary>{t.noPassword}</summary>
        <p>{t.noPasswordHint}</p>
        <Snippet text={commands.resetPassword} />
      </details>
    </Doorway>
  );
}
