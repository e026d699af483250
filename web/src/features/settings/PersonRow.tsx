import { useSession } from "~/features/access/session";
import { Avatar } from "~/ui/Avatar";
import { Badge } from "~/ui/Badge";
import { ConfirmButton } from "~/ui/ConfirmButton";
import { Row } from "~/ui/Row";
import { Select } from "~/ui/Select";
import { toastError } from "~/ui/toast";
import { t } from "./messages";

type Props<Role extends string> = {
  user: { id: string; handle: string; name: string };
  role: Role;
  roles: Record<Role, string>;
  /** The name of the organisation or workspace. */
  place: string;
  viewerIsAdmin: boolean;
  /** The last admin can neither step down nor leave. */
  isLastAdmin: boolean;
  removalConsequence: string;
  onRole: (role: Role) => Promise<unknown>;
  onRemove: () => Promise<unknown>;
};

/** A member of an organisation, or an operator of a workspace. */
export function PersonRow<Role extends string>({
  user,
  role,
  roles,
  place,
  viewerIsAdmin,
  isLastAdmin,
  ...props
}: Props<Role>) {
  const isViewer = user.id === useSession().viewer.id;
  return (
    <Row
      lead={<Avatar round name={user.name} size={22} />}
      title={user.name}
      badges={isViewer && <Badge>{t.you}</Badge>}
      detail={`@${user.handle}`}
    >
      {(isViewer || viewerIsAdmin) && !isLastAdmin && (
        <ConfirmButton
          action={isViewer ? t.leave : t.remove}
          question={isViewer ? t.leaveQuestion(place) : t.removeQuestion(user.name)}
          consequence={props.removalConsequence}
          onConfirm={props.onRemove}
        />
      )}
      {viewerIsAdmin && !isLastAdmin ? (
        <Select
          aria-label={t.roleOf(user.name)}
          options={roles}
          value={role}
          onChange={(role) => props.onRole(role).catch(toastError)}
        />
      ) : (
        roles[role]
      )}
    </Row>
  );
}

export function lastAdminOf(people: { role: string; user: { id: string } }[]) {
  const admins = people.filter(({ role }) => role === "ADMIN");
  return admins.length === 1 ? admins[0]?.user.id : undefined;
}
