import { Folder } from "lucide-react";
import { Link } from "wouter";
import { WorkspaceName } from "./WorkspaceName";
import type { Workspace } from "./workspace";

export function WorkspaceLink({ workspace: { name, isDemo }, href }: { workspace: Workspace; href: string }) {
  return (
    <Link href={href}>
      <Folder />
      <WorkspaceName workspace={{ name, isDemo }} />
    </Link>
  );
}
