import { Inbox, Search, WifiOff } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { t } from "~/app/messages";
import { PALETTE_KEYS, paletteOpen } from "~/app/palette/usePalette";
import { OrganisationSwitcher } from "~/features/access/OrganisationSwitcher";
import { UnreadCount } from "~/features/chat/UnreadCount";
import { WorkspaceSwitcher } from "~/features/workspaces/WorkspaceSwitcher";
import type { Workspace } from "~/features/workspaces/workspace";
import { formatNumber } from "~/lib/i18n";
import { reconnecting } from "~/lib/live";
import { paths } from "~/lib/paths";
import { AccountMenu } from "./AccountMenu";
import { WORKSPACE_PLACES } from "./places";
import styles from "./Sidebar.module.css";

type Props = { workspace?: Workspace; inboxCount: number; onHelp: () => void };

export function Sidebar({ workspace, inboxCount, onHelp }: Props) {
  return (
    <nav className={styles.sidebar} aria-label={t.navigation}>
      <OrganisationSwitcher />
      <div className={styles.group}>
        <button type="button" className={styles.link} onClick={() => paletteOpen.set(true)}>
          <Search />
          {t.search}
          <kbd aria-hidden>{PALETTE_KEYS}</kbd>
        </button>
        <InboxLink count={inboxCount} />
      </div>
      <div className={styles.group}>
        <span className={styles.caption} aria-hidden>
          {t.workspace}
        </span>
        <WorkspaceSwitcher current={workspace} />
        {workspace &&
          WORKSPACE_PLACES.map(({ label, icon: Icon, path }) => (
            <NavLink key={label} href={path(workspace.slug)}>
              <Icon />
              {label}
              {path === paths.chat && <UnreadCount workspaceId={workspace.id} />}
            </NavLink>
          ))}
      </div>
      <div className={styles.foot}>
        <Connection />
        <AccountMenu onHelp={onHelp} />
      </div>
    </nav>
  );
}

function NavLink({ href, children }: { href: string; children: ReactNode }) {
  const [path] = useLocation();
  // Some tabs of Settings belong to no workspace, and have addresses of their own.
  const isHere =
    `${path}/`.startsWith(`${href}/`) || (path.startsWith("/settings/") && href.endsWith("/settings"));
  return (
    <Link href={href} className={styles.link} aria-current={isHere ? "page" : undefined}>
      {children}
    </Link>
  );
}

export function InboxLink({ count }: { count: number }) {
  return (
    <NavLink href={paths.inbox}>
      <Inbox />
      {t.inbox}
      {count > 0 && <span className={styles.badge}>{formatNumber(count)}</span>}
    </NavLink>
  );
}

export function Connection() {
  const isLost = reconnecting.useValue();
  return (
    <div role="status" className={styles.connection}>
      {isLost && (
        <>
          <WifiOff />
          {t.reconnecting}
        </>
      )}
    </div>
  );
}
