"""A model's test: one real verdict, parsed as a check would parse it."""

import asyncio
import time
from dataclasses import dataclass

from nightdesk.domain.access.rights import Actor
from nightdesk.domain.calibration.pairs import shipped_pairs
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import ById
from nightdesk.domain.model_keys.choosing import endpoint_of, fetch_model
from nightdesk.domain.model_keys.models import SpendingPurpose
from nightdesk.domain.model_keys.spending import record_call
from nightdesk.domain.verdicts.judging import Judgement, RubricScore, judge
from nightdesk.infra.models import ModelError, ModelFault, Usage, connect

PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Trial:
    fault: ModelFault | None
    message: str | None
    scores: list[RubricScore]
    cost_usd: float | None
    duration_ms: int


async def try_model(uow: Uow, actor: Actor, input: ById) -> Trial:
    """Asks a model for one verdict on a small sample, and parses it. For the organisation's admins."""
    actor.require_organisation_admin()
    # `uow` takes its connection at first use, which is after the call.
    async with uow.desk.read() as reading:
        model = await fetch_model(reading, actor, input.id)
    question, start = next(iter(shipped_pairs()[0].questions.values())), time.monotonic()
    try:
        async with connect(endpoint_of(uow.desk, model)) as line, asyncio.timeout(PATIENCE_SECONDS):
            start = time.monotonic()
            judgement = await judge(line, question)
    except ModelError as error:
        judgement = Judgement(error, None)
    except TimeoutError:
        judgement = Judgement(ModelError(ModelFault.TIMED_OUT), Usage())
    duration_ms, outcome = round((time.monotonic() - start) * 1000), judgement.outcome
    usage = judgement.usage
    cost = await record_call(uow, model, SpendingPurpose.CALIBRATION, usage) if usage else None
    if isinstance(outcome, ModelError):
        return Trial(outcome.fault, outcome.message, [], cost, duration_ms)
    return Trial(None, None, outcome.scores, cost, duration_ms)
