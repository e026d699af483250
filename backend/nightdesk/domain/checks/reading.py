"""How a check stands, and what checks have made of a workspace and of an item."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, delete, exists, select
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.orm import aliased

from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.checks.models import Check, CheckItem, HealthCheckStatus
from nightdesk.domain.desk import Uow
from nightdesk.domain.refusals import NotFound
from nightdesk.domain.verdicts.models import Verdict
from nightdesk.domain.verdicts.reading import TREND
from nightdesk.domain.verdicts.scores import Score, read_scores

MAX_LISTED_ERRORS = 100


@dataclass(frozen=True)
class Progress:
    """Two readings of a check are equal where a subscriber would see no difference."""

    check: Check
    in_hand: list[str]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Progress) and self._state() == other._state()

    def _state(self) -> object:
        check = self.check
        return check.id, check.status, check.judged, check.failed, check.cost_usd, self.in_hand


async def latest_check(uow: Uow, actor: Actor, workspace_id: str) -> Check | None:
    if not actor.may(Right.READ, workspace_id):
        raise NotFound("workspace not found")
    actor.require(Right.REVIEW, workspace_id)
    return await _latest(uow, Check.workspace_id == workspace_id)


async def read_progress(uow: Uow, actor: Actor, workspace_id: str) -> Progress | None:
    check = await latest_check(uow, actor, workspace_id)
    return Progress(check, await items_in_hand(uow, check)) if check else None


async def items_in_hand(uow: Uow, check: Check) -> list[str]:
    if check.status is not HealthCheckStatus.RUNNING:
        return []
    in_hand = select(CheckItem.item_id).filter_by(check_id=check.id, in_hand=True)
    return list(await uow.db.scalars(in_hand.order_by(CheckItem.item_id)))


async def errors_of(uow: Uow, check: Check) -> list[CheckItem]:
    failed = select(CheckItem).where(CheckItem.check_id == check.id, CheckItem.fault.is_not(None))
    return list(await uow.db.scalars(failed.order_by(CheckItem.failed_at).limit(MAX_LISTED_ERRORS)))


async def being_judged(uow: Uow, item_ids: Collection[str]) -> set[str]:
    in_hand = select(CheckItem.item_id).join(Check).where(CheckItem.item_id.in_(item_ids), CheckItem.in_hand)
    return set(await uow.db.scalars(in_hand.where(Check.status == HealthCheckStatus.RUNNING)))


async def latest_errors(uow: Uow, item_ids: Collection[str]) -> dict[str, CheckItem]:
    """By item id, where no verdict has come since."""
    mended = exists().where(Verdict.item_id == CheckItem.item_id, Verdict.created_at > CheckItem.failed_at)
    failed = (
        select(CheckItem)
        .where(CheckItem.item_id.in_(item_ids), CheckItem.fault.is_not(None), ~mended)
        .ext(distinct_on(CheckItem.item_id))
        .order_by(CheckItem.item_id, CheckItem.failed_at.desc())
    )
    return {row.item_id: row for row in await uow.db.scalars(failed)}


async def read_trending_scores(uow: Uow, actor: Actor, workspace_id: str) -> list[Score]:
    """With their change since before the last check that judged anything."""
    actor.require(Right.REVIEW, workspace_id)
    check = await _latest(uow, Check.workspace_id == workspace_id, Check.judged > 0)
    return [each.since(check.scores_before if check else {}) for each in await read_scores(uow, workspace_id)]


async def remove_old_checks(uow: Uow) -> None:
    later = aliased(Check)
    superseded = exists().where(later.workspace_id == Check.workspace_id, later.created_at > Check.created_at)
    await uow.db.execute(delete(Check).where(Check.finished_at < uow.now - TREND, superseded))


async def _latest(uow: Uow, *conditions: ColumnElement[bool]) -> Check | None:
    query = select(Check).where(*conditions).order_by(Check.created_at.desc(), Check.id.desc())
    return await uow.db.scalar(query.limit(1))
