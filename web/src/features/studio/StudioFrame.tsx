import { FolderSync } from "lucide-react";
import type { ReactNode } from "react";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { paths } from "~/lib/paths";
import { EmptyState } from "~/ui/EmptyState";
import { Page } from "~/ui/Page";
import { Tabs } from "~/ui/Tabs";
import { CheckBanner } from "./judge/CheckBanner";
import { KINDS, type Kind, kindPath } from "./kinds";
import { t } from "./messages";

type Props = { kind?: Kind; note?: ReactNode; actions?: ReactNode; children: ReactNode };

/** What the Overview and the kinds' lists share. */
export function StudioFrame({ kind, note, actions, children }: Props) {
  const { slug } = useWorkspace();
  const tabs = [
    { label: t.overview, href: paths.studio(slug), current: !kind },
    ...KINDS.map((each) => ({ label: t.kinds[each], href: kindPath(slug, each), current: each === kind })),
  ];
  return (
    <Page title={t.title} note={note} actions={actions} toolbar={<Tabs label={t.title} tabs={tabs} />}>
      <CheckBanner />
      {children}
    </Page>
  );
}

export function NothingSynced({ title = t.empty }: { title?: string }) {
  const command = commands.sync(useWorkspace().slug);
  return <EmptyState icon={FolderSync} title={title} hint={t.emptyHint} command={command} />;
}
