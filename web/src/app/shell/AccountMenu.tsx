import { Braces, Keyboard, LogOut, UserRound } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { t } from "~/app/messages";
import { signOut, useSession } from "~/features/access/session";
import { paths } from "~/lib/paths";
import { Avatar } from "~/ui/Avatar";
import { Menu, MenuDivider, MenuItem } from "~/ui/Menu";
import { toastError } from "~/ui/toast";

export function AccountMenu({ onHelp }: { onHelp: () => void }) {
  const { viewer } = useSession();
  return (
    <Menu
      label={t.account}
      button={
        <>
          <Avatar round name={viewer.name} size={20} />
          <span className="truncate">{viewer.name}</span>
        </>
      }
    >
      <MenuItem onClick={() => navigate(paths.accountSettings)}>
        <UserRound />
        {t.accountSettings}
      </MenuItem>
      <MenuItem onClick={onHelp}>
        <Keyboard />
        {t.shortcuts}
      </MenuItem>
      <MenuItem onClick={() => navigate(paths.explorer)}>
        <Braces />
        {t.explorer}
      </MenuItem>
      <MenuDivider />
      <MenuItem onClick={() => signOut().catch(toastError)}>
        <LogOut />
        {t.signOut}
      </MenuItem>
    </Menu>
  );
}
