"""A worker's turn at a check. Each item's result is committed alone, so the next turn goes on from there."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from sqlalchemy import select, update

from nightdesk.domain.checks.lifecycle import RUN_CHECK, end_check
from nightdesk.domain.checks.models import Check, CheckItem, HealthCheckEnding, HealthCheckStatus
from nightdesk.domain.checks.scheduling import dollars
from nightdesk.domain.desk import Desk, Subject, Uow
from nightdesk.domain.model_keys.choosing import endpoint_of
from nightdesk.domain.model_keys.models import Model, SpendingPurpose
from nightdesk.domain.model_keys.pacing import long_job, side_by_side
from nightdesk.domain.model_keys.spending import record_call
from nightdesk.domain.verdicts.dossiers import Dossier, read_dossiers
from nightdesk.domain.verdicts.judging import Judgement, Opinion, judge
from nightdesk.domain.verdicts.particulars import read_particulars
from nightdesk.domain.verdicts.prompts import Question
from nightdesk.domain.verdicts.reading import latest_verdicts
from nightdesk.domain.verdicts.recording import record_verdict
from nightdesk.infra.models import ModelError, ModelFault, connect

if TYPE_CHECKING:
    from nightdesk.infra.models.line import Line

# Each turn that ends with no result may have paid for calls.
MAX_FRUITLESS_TURNS = 5
# So many of these in a row are the provider's fault, and not the items'.
MAX_FAULTS_IN_A_ROW = 10
_OF_THE_PROVIDER = ModelFault.UNAVAILABLE, ModelFault.TIMED_OUT, ModelFault.REQUEST_REJECTED
_REMOVED = "Its model was removed."


class _Over(Exception):
    """The check has ended, or another worker has taken it up."""


@dataclass
class _Turn:
    desk: Desk
    check: Check
    model: Model
    waiting: set[str]
    over: bool = False
    spent: float = 0
    dearest_call: float | None = None
    faults_in_a_row: int = 0

    async def run(self) -> None:
        async with self.desk.read() as uow:
            dossiers = await read_dossiers(uow, self.check.workspace_id)
        due = (each for each in dossiers if each.item.id in self.waiting and each.can_be_judged)
        fault = None
        try:
            async with connect(endpoint_of(self.desk, self.model)) as line:
                wanted = takewhile(lambda _: not self.over, due)
                await side_by_side((self._judge(line, dossier) for dossier in wanted), self._room)
        except ModelError as error:
            fault = error
        await self.desk.transact(partial(self._finish, fault))

    def _room(self) -> int:
        """Near the cap, only as many calls as the rest of it would pay for."""
        cap, most = self.check.max_cost_usd, self.model.parallel_calls
        if cap is None or self.dearest_call == 0:
            return most
        return min(most, int((cap - self.spent) / self.dearest_call)) if self.dearest_call else 1

    async def _judge(self, line: "Line", dossier: Dossier) -> None:
        with suppress(_Over):
            if await self.desk.transact(partial(self._take, dossier)):
                async with self.desk.read() as uow:
                    dossier = replace(dossier, particulars=await read_particulars(uow, dossier.facts))
                judgement = await judge(line, Question.of(dossier), self._give_up_if_over)
                await self.desk.transact(partial(self._record, dossier, judgement))

    async def _take(self, dossier: Dossier, uow: Uow) -> bool:
        check = await self._own(uow)
        if check and (ending := _reason_to_end(check)):
            end_check(uow, check, *ending)
            self.over = True
        if self.over:
            return False
        uow.changed(Subject.CHECKS, self.check.workspace_id)
        take = update(CheckItem).filter_by(check_id=self.check.id, item_id=dossier.item.id, fault=None)
        return await uow.db.scalar(take.values(in_hand=True).returning(CheckItem.item_id)) is not None

    async def _record(self, dossier: Dossier, judgement: Judgement, uow: Uow) -> None:
        """What was paid for is counted and kept, even where the check has ended since."""
        item, outcome = dossier.item, judgement.outcome
        cost: float | None = 0
        if judgement.usage:
            cost = await record_call(
                uow, self.model, SpendingPurpose.JUDGE, judgement.usage, item.workspace_id
            )
        if (check := await _lock(uow, self.check.id)) is None:
            return
        check.cost_usd = None if cost is None or check.cost_usd is None else check.cost_usd + cost
        if judgement.usage and cost is not None:
            self.spent, self.dearest_call = check.cost_usd or 0, max(cost, self.dearest_call or 0)
        uow.changed(Subject.CHECKS, item.workspace_id)

        row = await uow.db.get(CheckItem, (check.id, item.id), with_for_update=True)
        if row is None or row.fault:
            return
        row.in_hand, check.fruitful_turn = False, check.turn
        of_the_provider = isinstance(outcome, ModelError) and outcome.fault in _OF_THE_PROVIDER
        self.faults_in_a_row = self.faults_in_a_row + 1 if of_the_provider else 0
        if isinstance(outcome, Opinion):
            before = (await latest_verdicts(uow, [item.id])).get(item.id)
            record_verdict(uow, dossier, outcome, self.model, cost, before)
            await uow.db.delete(row)
            check.judged += 1
        elif outcome.fatal or self.faults_in_a_row >= MAX_FAULTS_IN_A_ROW:
            end_check(uow, check, HealthCheckEnding.MODEL_FAULT, outcome.message)
            self.over = True
        else:
            row.fault, row.message, row.failed_at = outcome.fault, outcome.message, uow.now
            check.failed += 1

    async def _finish(self, fault: ModelError | None, uow: Uow) -> None:
        if check := await self._own(uow):
            if fault:
                return end_check(uow, check, HealthCheckEnding.MODEL_FAULT, fault.message)
            # Less the items that were deleted or broke while it waited.
            check.total = check.judged + check.failed
            end_check(uow, check)

    async def _give_up_if_over(self) -> None:
        if not await self.desk.transact(self._own):
            raise _Over

    async def _own(self, uow: Uow) -> Check | None:
        check = await _lock(uow, self.check.id)
        if check and check.status is HealthCheckStatus.RUNNING and check.turn == self.check.turn:
            return check
        self.over = True
        return None


def _reason_to_end(check: Check) -> tuple[HealthCheckEnding, str] | None:
    if check.model_id is None:
        return HealthCheckEnding.NO_MODEL, _REMOVED
    if check.max_cost_usd is None:
        return None
    if check.cost_usd is None:
        return HealthCheckEnding.PRICE_UNKNOWN, "A call's cost is unknown, so the cap could not be kept."
    if check.cost_usd and round(check.cost_usd, 9) >= check.max_cost_usd:
        return HealthCheckEnding.CAP_REACHED, f"It reached the cap of {dollars(check.max_cost_usd)}."
    return None


async def _lock(uow: Uow, check_id: str) -> Check | None:
    return await uow.db.get(Check, check_id, with_for_update={"key_share": True})


async def _take_up(check_id: str, uow: Uow) -> _Turn | None:
    check = await _lock(uow, check_id)
    if check is None or check.status is not HealthCheckStatus.RUNNING:
        return None
    model = await uow.db.get(Model, check.model_id) if check.model_id else None
    if model is None:
        end_check(uow, check, HealthCheckEnding.NO_MODEL, _REMOVED)
        return None
    if check.turn - check.fruitful_turn >= MAX_FRUITLESS_TURNS:
        end_check(
            uow, check, HealthCheckEnding.INTERRUPTED, "It kept being interrupted. See the worker's log."
        )
        return None
    check.turn += 1
    await uow.db.execute(update(CheckItem).filter_by(check_id=check.id, in_hand=True).values(in_hand=False))
    waiting = await uow.db.scalars(select(CheckItem.item_id).filter_by(check_id=check.id, fault=None))
    return _Turn(uow.desk, check, model, set(waiting))


async def _run(desk: Desk, check_id: str) -> None:
    if turn := await desk.transact(partial(_take_up, check_id)):
        await turn.run()


run_check = long_job(RUN_CHECK, _run)
