import { Menu } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useLocation } from "wouter";
import { t } from "~/app/messages";
import { useSession } from "~/features/access/session";
import type { Workspace } from "~/features/workspaces/workspace";
import { Button } from "~/ui/Button";
import { Modal } from "~/ui/Dialog";
import styles from "./Shell.module.css";
import { Connection, InboxLink } from "./Sidebar";

type Props = { workspace?: Workspace; inboxCount: number; children: ReactNode };

/** On a narrow screen, the sidebar is a drawer behind this bar. */
export function PhoneBar({ workspace, inboxCount, children }: Props) {
  const { organisation } = useSession();
  const [path] = useLocation();
  const [open, setOpen] = useState(false);
  // Going anywhere closes the drawer.
  useEffect(() => setOpen(false), [path]);

  return (
    <header className={styles.top}>
      <Button variant="quiet" icon={Menu} label={t.openMenu} onClick={() => setOpen(true)} />
      <strong className="truncate">{path.startsWith("/w/") ? workspace?.name : organisation.name}</strong>
      <Connection />
      <InboxLink count={inboxCount} />
      {open && (
        <Modal title={t.navigation} placement="start" onClose={() => setOpen(false)}>
          {children}
        </Modal>
      )}
    </header>
  );
}
