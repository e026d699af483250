import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { useCurrentWorkspace } from "~/features/workspaces/workspace";
import { paths } from "~/lib/paths";
import { Column, Page } from "~/ui/Page";
import { Tabs } from "~/ui/Tabs";
import { t } from "./messages";

/** The frame that every page of Settings shares. */
export function SettingsPage({ children }: { children: ReactNode }) {
  const [path] = useLocation();
  const workspace = useCurrentWorkspace();
  const tabs = [
    ...(workspace ? [{ label: t.workspace, href: paths.workspaceSettings(workspace.slug) }] : []),
    ...(workspace ? [{ label: t.alerts, href: paths.alertSettings(workspace.slug) }] : []),
    { label: t.modelKeys, href: paths.modelSettings },
    { label: t.organisation, href: paths.organisationSettings },
    { label: t.account, href: paths.accountSettings },
  ].map((tab) => ({ ...tab, current: tab.href === path }));

  return (
    <Page title={t.title} toolbar={<Tabs label={t.title} tabs={tabs} />}>
      <Column>{children}</Column>
    </Page>
  );
}
