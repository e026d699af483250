"""Runs a model over the shipped pairs, in a worker."""

from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Annotated

from pydantic import Field
from sqlalchemy import select

from nightdesk.definitions import Kind
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.calibration.models import Calibration, CalibrationStatus
from nightdesk.domain.calibration.pairs import shipped_pairs
from nightdesk.domain.calibration.results import results_of
from nightdesk.domain.desk import Desk, Uow
from nightdesk.domain.inputs import Id, Input
from nightdesk.domain.model_keys.choosing import endpoint_of, fetch_model
from nightdesk.domain.model_keys.keys import announce_models
from nightdesk.domain.model_keys.models import Model, SpendingPurpose
from nightdesk.domain.model_keys.pacing import enqueue_long_job, long_job, side_by_side
from nightdesk.domain.model_keys.spending import costs_of, record_call
from nightdesk.domain.refusals import Conflict
from nightdesk.domain.verdicts.judging import Opinion, judge
from nightdesk.domain.verdicts.prompts import Question
from nightdesk.domain.verdicts.rubrics import RUBRICS
from nightdesk.domain.workspaces.lifecycle import lock_organisation
from nightdesk.infra.ids import new_id
from nightdesk.infra.models import ModelError, connect

if TYPE_CHECKING:
    from nightdesk.infra.models.line import Line

RUN_CALIBRATION = "run_calibration"


class CalibrationStartInput(Input):
    model_id: Id
    kinds: Annotated[list[Kind], Field(max_length=20)] | None = None
    """Only these kinds' pairs. Such a sample does not count as the model's calibration."""


async def start_calibration(uow: Uow, actor: Actor, input: CalibrationStartInput) -> Calibration:
    """Has a worker run a model over a shipped, model-labelled set of pairs. For the organisation's admins."""
    actor.require_organisation_admin()
    await lock_organisation(uow, actor.organisation_id)
    model = await fetch_model(uow, actor, input.model_id)
    if await uow.db.scalar(
        select(Calibration.id).filter_by(model_id=model.id, status=CalibrationStatus.RUNNING)
    ):
        raise Conflict("this model is already being calibrated")
    names = [pair.name for pair in shipped_pairs() if pair.kind in (input.kinds or Kind)]
    calibration = Calibration(
        id=new_id("clb"),
        created_at=uow.now,
        model_id=model.id,
        judge=_judge_of(model),
        status=CalibrationStatus.RUNNING,
        pair_names=names,
        is_sample=len(names) < len(shipped_pairs()),
        answers={},
        cost_usd=0,
    )
    uow.db.add(calibration)
    enqueue_long_job(uow, RUN_CALIBRATION, actor.organisation_id, calibration.id)
    await announce_models(uow, actor.organisation_id)
    return calibration


async def estimate_calibration(model: Model) -> float | None:
    usages = [question.likely_usage for pair in shipped_pairs() for question in pair.questions.values()]
    costs = await costs_of(model, usages)
    return None if None in costs else sum(cost or 0 for cost in costs)


async def calibrations_of(uow: Uow, models: Collection[Model]) -> dict[str, Sequence[Calibration]]:
    """By model id, newest first: those of the model as it is now, under today's rubrics."""
    query = select(Calibration).where(Calibration.model_id.in_({model.id for model in models}))
    rows = (await uow.db.scalars(query.order_by(Calibration.id.desc()))).all()
    return {
        model.id: [row for row in rows if (row.model_id, row.judge) == (model.id, _judge_of(model))]
        for model in models
    }


def standing(calibrations: Sequence[Calibration]) -> Calibration | None:
    ended = CalibrationStatus.PASSED, CalibrationStatus.FAILED
    return next((each for each in calibrations if each.status in ended and not each.is_sample), None)


def _judge_of(model: Model) -> str:
    return f"{model.identity}:{'.'.join(str(rubric.version) for rubric in RUBRICS.values())}"


async def _run(desk: Desk, calibration_id: str) -> None:
    async with desk.read() as uow:
        calibration = await uow.db.get(Calibration, calibration_id)
        model = await uow.db.get(Model, calibration.model_id) if calibration else None
    if not calibration or not model or calibration.status is not CalibrationStatus.RUNNING:
        return
    faults = [] if calibration.judge == _judge_of(model) else ["The model was changed."]

    async def ask(line: "Line", key: str, question: Question) -> None:
        judgement = await judge(line, question)
        outcome, usage = judgement.outcome, judgement.usage
        async with desk.write() as uow:
            cost = await record_call(uow, model, SpendingPurpose.CALIBRATION, usage) if usage else 0
            if (row := await _lock(uow, calibration_id, model)) is None:
                return faults.append("The model was removed.")
            row.cost_usd = None if cost is None or row.cost_usd is None else row.cost_usd + cost
            if isinstance(outcome, ModelError) and not usage:
                # It gave no answer, good or bad.
                return faults.append(outcome.message)
            row.answers = row.answers | {
                key: outcome.overall if isinstance(outcome, Opinion) else outcome.message
            }

    left = [each for each in results_of(calibration).questions.items() if each[0] not in calibration.answers]
    try:
        async with connect(endpoint_of(desk, model)) as line:
            calls = (ask(line, *each) for each in takewhile(lambda _: not faults, left))
            await side_by_side(calls, lambda: model.parallel_calls)
    except ModelError as error:
        faults.append(error.message)
    async with desk.write() as uow:
        if row := await _lock(uow, calibration_id, model):
            judged = CalibrationStatus.PASSED if results_of(row).passed else CalibrationStatus.FAILED
            row.status = CalibrationStatus.UNFINISHED if faults else judged
            row.message, row.finished_at = next(iter(faults), None), uow.now


async def _lock(uow: Uow, calibration_id: str, model: Model) -> Calibration | None:
    await announce_models(uow, model.organisation_id)
    return await uow.db.get(Calibration, calibration_id, with_for_update=True)


run_calibration = long_job(RUN_CALIBRATION, _run)
