from datetime import datetime

import strawberry

from nightdesk.api.graphql.features.common import Entity
from nightdesk.api.graphql.fields import described, expose, object_type
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.domain.access.models import TokenKind
from nightdesk.domain.access.tokens import create_token, revoke_token
from nightdesk.domain.agents.roster import create_agent_token

expose(TokenKind)


@object_type
class Token(Entity):
    """A token's record. Its secret is shown once, and only its hash is kept."""

    kind: TokenKind = described("Whom it speaks for.")
    name: str = described("What it is for.")
    last_characters: str = described("The end of its secret, to know it by.")
    last_used_at: datetime | None = described("To within five minutes. Null if never.")
    revoked_at: datetime | None = described("Null while it works.")


@object_type
class TokenPayload(Payload):
    token = result(Token, "The token's record.")


@object_type
class TokenCreatePayload(Payload):
    token = result(Token, "The token's record.", "token")
    secret = result(str, "What to send as `Authorization: Bearer …`. Shown this once.", "secret")


@strawberry.type
class Mutation:
    token_create = mutation(create_token, TokenCreatePayload)
    agent_token_create = mutation(create_agent_token, TokenCreatePayload)
    token_revoke = mutation(revoke_token, TokenPayload)
