import { useSession } from "~/features/access/session";
import { graphql, mutate } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { Loaded } from "~/ui/Loaded";
import { Card, Section } from "~/ui/Page";
import { t } from "./messages";
import { lastAdminOf, PersonRow } from "./PersonRow";

const MembersQuery = graphql(`
  query Members {
    organisation { members { role user { id handle name } } }
  }
`);

const Update = graphql(`
  mutation UpdateMember($input: MemberUpdateInput!) {
    memberUpdate(input: $input) { userErrors { field message } }
  }
`);

const Remove = graphql(`
  mutation RemoveMember($userId: ID!) {
    memberRemove(input: { userId: $userId }) { userErrors { field message } }
  }
`);

export function Members() {
  const { organisation } = useSession();
  const live = useLiveQuery(MembersQuery, {}, ["ACCESS"]);
  const members = live.data?.organisation?.members ?? [];

  const rows = members.map(({ user, role }) => (
    <PersonRow
      key={user.id}
      user={user}
      role={role}
      roles={t.memberRoles}
      place={organisation.name}
      viewerIsAdmin={organisation.viewerRole === "ADMIN"}
      isLastAdmin={user.id === lastAdminOf(members)}
      removalConsequence={t.removeMemberConsequence}
      onRole={(role) => mutate(Update, { input: { userId: user.id, role } })}
      onRemove={() => mutate(Remove, { userId: user.id })}
    />
  ));
  return (
    <Section title={t.members} hint={t.membersHint}>
      <Card>
        <Loaded live={live}>{() => <ul>{rows}</ul>}</Loaded>
      </Card>
    </Section>
  );
}
