import { FlaskConical } from "lucide-react";
import { Button } from "~/ui/Button";
import { Notice } from "~/ui/Notice";
import { t } from "./messages";
import { deleteWorkspace, type Workspace } from "./workspace";

export function DemoNotice({ workspace }: { workspace: Workspace }) {
  const remove = workspace.viewerRole === "ADMIN" && (
    <Button onClick={() => deleteWorkspace(workspace)}>{t.removeDemo}</Button>
  );
  return (
    <Notice banner tone="info" icon={FlaskConical} actions={remove}>
      {t.demoNotice}
    </Notice>
  );
}
