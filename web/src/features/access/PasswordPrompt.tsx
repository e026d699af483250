import { KeyRound, X } from "lucide-react";
import { useState } from "react";
import { remembered } from "~/lib/storage";
import { Button } from "~/ui/Button";
import { Dialog } from "~/ui/Dialog";
import { Notice } from "~/ui/Notice";
import { t } from "./messages";
import { PasswordForm } from "./PasswordForm";
import { useSession } from "./session";

const postponed = remembered("password-postponed", "sessionStorage");

export function PasswordPrompt() {
  const { viewer } = useSession();
  const [step, setStep] = useState(postponed.get() ? "hidden" : "prompt");
  if (viewer.hasPassword || step === "hidden") return null;

  function postpone() {
    postponed.set("yes");
    setStep("hidden");
  }

  const actions = (
    <>
      <Button onClick={() => setStep("form")}>{t.setPassword}</Button>
      <Button variant="quiet" icon={X} label={t.later} onClick={postpone} />
    </>
  );
  return (
    <>
      <Notice banner icon={KeyRound} actions={actions}>
        {t.passwordPrompt}
      </Notice>
      {step === "form" && (
        <Dialog title={t.setPassword} onClose={() => setStep("prompt")}>
          <p>{t.passwordDialogHint(viewer.handle)}</p>
          <PasswordForm onCancel={() => setStep("prompt")} />
        </Dialog>
      )}
    </>
  );
}
