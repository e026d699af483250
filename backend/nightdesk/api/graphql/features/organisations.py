from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.accounts import User
from nightdesk.api.graphql.features.common import Entity
from nightdesk.api.graphql.fields import described, expose, object_type, resolves
from nightdesk.api.graphql.inputs import input_type
from nightdesk.api.graphql.mutations import DeletePayload, Outcome, Payload, attempt, mutation, result
from nightdesk.domain.access import models
from nightdesk.domain.access.models import MemberRole
from nightdesk.domain.people import invitations, organisations
from nightdesk.domain.people.invitations import InvitationAcceptInput
from nightdesk.domain.people.models import Invitation as InvitationRow
from nightdesk.domain.upkeep.failing_jobs import list_failing_jobs
from nightdesk.infra.jobs import Job

expose(MemberRole)


@object_type
class Member:
    """A user's place in an organisation."""

    user: User = described("Who it is.")
    role: MemberRole = described("Their role in the organisation.")
    created_at: datetime = described("When they joined.")


@object_type
class Invitation(Entity):
    """A link that has not been used yet."""

    note: str | None = described("Whom it is for.")
    role: MemberRole = described("The role that it gives.")
    expires_at: datetime = described("When it stops working.")


@object_type
class FailingJob(Entity):
    """Background work that keeps failing. It is tried again until it succeeds."""

    kind: str = described("What it does.")
    failures: int = described("How often in a row it has failed.")
    last_error: str | None = described("The kind of its last error. The server's log has the rest.")
    due_at: datetime = described("When it is tried next.")


@object_type
class Organisation(Entity):
    """The tenant. A token belongs to one; a browser names one in `X-Nightdesk-Organisation`."""

    name: str = described("Its name.")


@object_type
class CurrentOrganisation(Organisation):
    """The organisation that this request is in."""

    @resolves(MemberRole)
    @staticmethod
    async def viewer_role(info: Info) -> MemberRole:
        """Your role in it."""
        return MemberRole.ADMIN if (await info.context.actor()).is_organisation_admin else MemberRole.MEMBER

    @resolves(list[Member])
    @staticmethod
    async def members(info: Info) -> Sequence[models.Member]:
        """In the order that they joined."""
        return await info.context.read(organisations.list_members)

    @resolves(list[Invitation])
    @staticmethod
    async def invitations(info: Info) -> Sequence[InvitationRow]:
        """Newest first. Empty for anyone but an admin."""
        return await info.context.read(invitations.list_invitations)

    @resolves(list[FailingJob])
    @staticmethod
    async def failing_jobs(info: Info) -> Sequence[Job]:
        """Jobs that failed three times or more in a row. Empty for anyone but an admin."""
        return await info.context.read(list_failing_jobs)


@object_type
class OrganisationPayload(Payload):
    organisation = result(Organisation, "The organisation.")


@object_type
class InvitationCreatePayload(Payload):
    invitation = result(Invitation, "The invitation's record.", "invitation")

    @resolves(str | None)
    @staticmethod
    def url(root: Outcome, info: Info) -> str | None:
        """The link to pass on. Shown this once."""
        return info.context.site.url(info.context.request, root.value.path) if root.value else None


@object_type
class InvitationAcceptPayload(Payload):
    user = result(User, "Who joined, and is now signed in.", "user")
    organisation_id = result(strawberry.ID, "The organisation that they joined.", "organisation_id")


@strawberry.type
class Query:
    @resolves(CurrentOrganisation | None)
    @staticmethod
    async def organisation(info: Info) -> models.Organisation | None:
        """The current organisation. Null for an agent, and for a user who belongs to none."""
        return await info.context.read(organisations.current_organisation)

    @resolves(list[Organisation])
    @staticmethod
    async def organisations(info: Info) -> Sequence[models.Organisation]:
        """Those that you belong to. A token sees only its own."""
        return await info.context.read(organisations.list_organisations)

    @resolves(Organisation | None)
    @staticmethod
    async def inviting_organisation(info: Info, secret: str) -> models.Organisation | None:
        """Where an invitation's secret leads. Needs no sign-in. Null once it is used, revoked or expired."""
        async with info.context.desk.read() as uow:
            return await invitations.inviting_organisation(uow, secret)


@strawberry.type
class Mutation:
    organisation_create = mutation(organisations.create_organisation, OrganisationPayload)
    organisation_update = mutation(organisations.update_organisation, OrganisationPayload)
    member_update = mutation(organisations.update_member, OrganisationPayload)
    member_remove = mutation(organisations.remove_member, OrganisationPayload)
    invitation_create = mutation(invitations.create_invitation, InvitationCreatePayload)
    invitation_revoke = mutation(invitations.revoke_invitation, DeletePayload)

    @resolves(InvitationAcceptPayload)
    @staticmethod
    async def invitation_accept(
        info: Info, input: Annotated[Any, strawberry.argument(graphql_type=input_type(InvitationAcceptInput))]
    ) -> Outcome:
        """Joins an organisation: as the signed-in user, or with a new account that is then signed in."""
        context = info.context
        context.http_response()
        actor = await context.actor_if_any()
        outcome = await attempt(
            info,
            InvitationAcceptInput,
            input,
            lambda uow, parsed: invitations.accept_invitation(uow, actor, parsed),
        )
        if joined := outcome.value:
            context.use_session(joined.session or context.credentials.session, joined.organisation_id)
        return outcome
