"""The same cast for every test, around one open workspace."""

import secrets
from dataclasses import dataclass

from sqlalchemy import select

from nightdesk.domain.access.models import MemberRole, OperatorRole, TokenKind, Workspace
from nightdesk.domain.access.tokens import issue_token
from nightdesk.domain.agents.roster import add_agent
from nightdesk.domain.people.accounts import add_user
from nightdesk.domain.people.organisations import admit, found_organisation
from nightdesk.domain.people.sessions import start_session
from nightdesk.domain.workspaces.roster import enrol
from tests.support.caller import Caller


@dataclass
class Cast:
    organisation_id: str
    workspace_id: str
    # People call with an API token; each one's `.browser` has their cookie.
    owner: Caller  # Admin of the organisation and of the workspace `default`.
    operator: Caller  # On its roster.
    member: Caller  # In the organisation, and not on the roster.
    outsider: Caller  # Admin of another organisation.
    agent: Caller  # Sentinel.
    colleague: Caller  # Scout, another agent of the workspace.
    key: Caller
    sync: Caller
    anonymous: Caller

    @classmethod
    async def gather(cls, desk, http):
        async with desk.write() as uow:
            users = {
                role: await add_user(uow, f"{role}-{secrets.token_hex(4)}")
                for role in ("owner", "operator", "member", "outsider")
            }
            home = (await found_organisation(uow, users["owner"].id, "Home")).id
            away = (await found_organisation(uow, users["outsider"].id, "Away")).id
            workspace = await uow.db.scalar(select(Workspace).filter_by(organisation_id=home))
            for role in ("operator", "member"):
                await admit(uow, home, users[role].id, MemberRole.MEMBER)
            await enrol(uow, workspace, users["operator"], OperatorRole.OPERATOR)

            callers = {"anonymous": Caller(http)}
            for role, user in users.items():
                token = issue_token(
                    uow, TokenKind.API, role, away if role == "outsider" else home, user_id=user.id
                )
                known = {"id": user.id, "handle": user.handle}
                callers[role] = Caller(http, token.secret, **known)
                callers[role].browser = Caller(http, session=start_session(uow, user).session, **known)
            for role, name in (("agent", "Sentinel"), ("colleague", "Scout")):
                agent = await add_agent(uow, workspace.id, name)
                token = issue_token(
                    uow, TokenKind.AGENT, role, home, workspace_id=workspace.id, agent_id=agent.id
                )
                callers[role] = Caller(http, token.secret, id=agent.id, handle=agent.handle)
            for role, kind in (("key", TokenKind.WORKSPACE), ("sync", TokenKind.SYNC)):
                callers[role] = Caller(
                    http, issue_token(uow, kind, role, home, workspace_id=workspace.id).secret
                )
        return cls(home, workspace.id, **callers)

    async def workspace(self, selection, caller=None):
        """Asks the workspace `default`, as its owner unless another caller is given."""
        answer = await (caller or self.owner).query(f'{{ workspace(slug: "default") {{ {selection} }} }}')
        return next(iter(answer.values())) if len(answer) == 1 else answer
