import { Button } from "~/ui/Button";
import { Doorway } from "./Doorway";
import { t } from "./messages";
import { signOut } from "./session";

export default function NoOrganisationPage() {
  return (
    <Doorway title={t.noOrganisation} hint={t.noOrganisationHint}>
      <Button onClick={signOut}>{t.signOut}</Button>
    </Doorway>
  );
}
