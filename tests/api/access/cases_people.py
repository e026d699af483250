import secrets

from tests.api.access.matrix import (
    ADMINS,
    ANY_ADMIN,
    ANY_PERSON,
    EVERYONE,
    FORBIDDEN,
    NOT_FOUND,
    OK,
    OPERATORS,
    READERS,
    REVIEWERS,
    mutation,
    only,
    query,
    route,
    subscription,
)

PASSWORD = "a long enough password"
SIGNED_IN = EVERYONE | {"anonymous": "UNAUTHENTICATED"}
HOME_ADMIN = only("owner", sync=FORBIDDEN)
NO_PERSON = {"agent": NOT_FOUND, "key": NOT_FOUND, "sync": NOT_FOUND}


async def invitation(cast):
    made = await cast.owner.do("invitationCreate", "invitation { id } url")
    return {"id": made["invitation"]["id"], "secret": made["url"].rpartition("/")[2]}


async def invitation_id(cast):
    return {"id": (await invitation(cast))["id"]}


async def newcomer(cast):
    return {
        "secret": (await invitation(cast))["secret"],
        "handle": secrets.token_hex(6),
        "password": PASSWORD,
    }


async def password(cast):
    await cast.owner.browser.do("passwordChange", newPassword=PASSWORD)
    return {"handle": cast.owner.handle, "password": PASSWORD}


async def agent_token(cast):
    return await cast.owner.do("agentTokenCreate", "token { id }", agentId=cast.colleague.id)


async def named_workspace(cast):
    return await cast.owner.do("workspaceCreate", "workspace { slug }", name=secrets.token_hex(6))


def workspace(**more):
    return lambda cast: {"workspaceId": cast.workspace_id} | more


CASES = [
    query("viewer", "{ viewer { id } }", EVERYONE | NO_PERSON | {"anonymous": NOT_FOUND}),
    query("organisation", "{ organisation { members { role } } }", SIGNED_IN | NO_PERSON),
    query("organisations", "{ organisations { id } }", SIGNED_IN),
    query(
        "invitingOrganisation",
        "query($secret: String!) { invitingOrganisation(secret: $secret) { name } }",
        EVERYONE,
        invitation,
    ),
    query("workspaces", "{ workspaces { id } }", SIGNED_IN),
    query(
        "workspace",
        "query($slug: String!) { workspace(slug: $slug) { id } }",
        READERS | NO_PERSON,
        named_workspace,
        in_workspace=False,
    ),
    query(
        "workspace",
        '{ workspace(slug: "default") { operators { role } } }',
        REVIEWERS | {"outsider": OK},
        in_workspace=True,
    ),
    mutation("sessionStart", EVERYONE, password),
    mutation("sessionEnd", ANY_PERSON, browser=True),
    mutation("userUpdate", ANY_PERSON, lambda _: {"name": "Renamed"}),
    mutation("passwordChange", ANY_PERSON, lambda _: {"newPassword": PASSWORD}, browser=True),
    mutation("passwordChange", only(outsider=FORBIDDEN, sync=FORBIDDEN), lambda _: {"newPassword": PASSWORD}),
    mutation("organisationCreate", ANY_ADMIN, lambda _: {"name": "Another"}),
    mutation("organisationUpdate", ANY_ADMIN, lambda _: {"name": "Renamed"}),
    mutation(
        "memberUpdate",
        HOME_ADMIN,
        lambda cast: {"userId": cast.member.id, "role": "ADMIN"},
        in_workspace=False,
    ),
    mutation(
        "memberRemove",
        HOME_ADMIN | {"member": OK},
        lambda cast: {"userId": cast.member.id},
        in_workspace=False,
    ),
    mutation("invitationCreate", ANY_ADMIN),
    mutation("invitationRevoke", HOME_ADMIN, invitation_id, in_workspace=False),
    mutation("invitationAccept", EVERYONE, newcomer),
    mutation("workspaceCreate", ANY_PERSON, lambda _: {"name": "Another"}),
    mutation("workspaceUpdate", ADMINS, workspace(name="Renamed")),
    mutation("workspaceDelete", ADMINS, lambda cast: {"id": cast.workspace_id}),
    mutation(
        "operatorSet", ADMINS, lambda cast: {"workspaceId": cast.workspace_id, "userId": cast.member.id}
    ),
    mutation(
        "operatorRemove",
        OPERATORS,
        lambda cast: {"workspaceId": cast.workspace_id, "userId": cast.operator.id},
    ),
    mutation("agentCreate", OPERATORS, workspace(name="Newcomer")),
    mutation("agentUpdate", OPERATORS, lambda cast: {"agentId": cast.agent.id, "name": "Renamed"}),
    mutation("agentRetire", OPERATORS, lambda cast: {"id": cast.colleague.id}),
    mutation("agentRestore", OPERATORS, lambda cast: {"id": cast.colleague.id}),
    mutation("agentTokenCreate", OPERATORS, lambda cast: {"agentId": cast.agent.id}),
    mutation("tokenCreate", ANY_PERSON, lambda _: {"kind": "API", "name": "Script"}),
    mutation("tokenCreate", HOME_ADMIN, workspace(kind="WORKSPACE", name="Fleet")),
    mutation("tokenRevoke", OPERATORS | NO_PERSON | {"member": NOT_FOUND}, agent_token),
    subscription(
        "changes",
        "subscription($workspaceId: ID) { changes(workspaceId: $workspaceId) }",
        REVIEWERS | {"sync": FORBIDDEN},
        workspace(),
    ),
    route("GET", "/sign-in/{secret}", EVERYONE, lambda _: {"url": "/sign-in/unknown"}),
    route("GET", "/healthz", EVERYONE),
    route("GET", "/readyz", EVERYONE),
    route("GET", "/metrics", ANY_ADMIN),
]
