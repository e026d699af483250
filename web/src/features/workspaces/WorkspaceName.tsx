import { Lock } from "lucide-react";
import { Badge, StatusIcon } from "~/ui/Badge";
import { t } from "./messages";
import type { Workspace } from "./workspace";

export function WorkspaceName({
  workspace,
}: {
  workspace: Pick<Workspace, "name" | "isDemo"> & Partial<Workspace>;
}) {
  const saysDemo = /d[eé]mo/i.test(workspace.name);
  return (
    <>
      <span className="truncate">{workspace.name}</span>
      {workspace.isDemo && !saysDemo && <Badge tone="info">{t.demo}</Badge>}
      {workspace.visibility === "PRIVATE" && <StatusIcon tone="neutral" icon={Lock} label={t.private} />}
    </>
  );
}
