"""A retried call creates nothing new."""

import hashlib
from typing import Annotated

from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.agents.models import IdempotencyKey
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Input, Text
from nightdesk.domain.refusals import Conflict
from nightdesk.infra.secrets import digest


class Idempotent(Input):
    idempotency_key: Annotated[str, Text(255, redacted=False)] | None = None
    """Any text of yours. Sending the same call with the same key again returns the first result."""


async def earlier_result(
    uow: Uow, agent_id: str, operation: str, input: Idempotent, result_id: str
) -> str | None:
    """The id that this call already made. Else None, and the key now stands for `result_id`."""
    if input.idempotency_key is None:
        return None
    identity = {"agent_id": agent_id, "operation": operation, "key": digest(input.idempotency_key)}
    # The agent is in the key's identity, however the call spelt it.
    sent = input.model_dump_json(exclude={"agent", "workspace"}, exclude_defaults=True)
    payload = hashlib.sha256(sent.encode()).digest()
    # A concurrent twin waits here until the first commits or rolls back.
    claim = insert(IdempotencyKey).values(
        **identity, payload=payload, result_id=result_id, created_at=uow.now
    )
    if await uow.db.scalar(claim.on_conflict_do_nothing().returning(IdempotencyKey.result_id)):
        return None
    earlier = await uow.db.get_one(IdempotencyKey, identity)
    if earlier.payload != payload:
        raise Conflict(
            "this idempotency key was already used with a different payload", field="idempotency_key"
        )
    return earlier.result_id
