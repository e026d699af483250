import { Inbox, WifiOff } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { t } from "~/app/messages";
import { OrganisationSwitcher } from "~/features/access/OrganisationSwitcher";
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
      <InboxLink count={inboxCount} />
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
  const isHere = `${path}/`.startsWith(`${href}/`);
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
