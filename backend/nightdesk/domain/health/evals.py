"""Eval results, and what they say of the evals, agents and skills that they cover."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator
from sqlalchemy import func, select, tuple_
from sqlalchemy.dialects.postgresql import insert

from nightdesk.definitions import Kind
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.agents.acting import InNamedWorkspace, named_workspace_id
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.health.catalogue import Catalogue
from nightdesk.domain.health.models import EvalResult
from nightdesk.domain.inputs import Count, Name, Text, Time
from nightdesk.domain.items.models import Item, ItemVersion
from nightdesk.domain.refusals import Invalid
from nightdesk.domain.slugs import slugify
from nightdesk.infra.ids import new_id

KINDS_UNDER_TEST = (Kind.AGENT, Kind.SKILL)


class EvalResultRecordInput(InNamedWorkspace):
    """Give `passed` and `cases`, or `passRate`."""

    eval: Annotated[str, Text(2000)]
    """The eval's name, or its description."""
    agent: Name | None = None
    """The agent under test. By default, whichever agents and skills the eval's file names."""
    passed: Count | None = None
    cases: Annotated[int, Field(ge=1, lt=2**31)] | None = None
    pass_rate: Annotated[float, Field(ge=0, le=1)] | None = None
    """From 0 to 1."""
    ran_at: Time | None = None
    """Now by default. A result for the same eval, agent and time replaces the earlier one."""

    @model_validator(mode="after")
    def _has_one_rate(self) -> Self:
        if (self.passed is None) == (self.pass_rate is None):
            raise ValueError("must have either passed and cases, or a pass rate")
        if self.passed is not None and (self.cases is None or self.passed > self.cases):
            raise ValueError("must have cases, and at least as many as passed")
        return self


class Recorded(NamedTuple):
    result: EvalResult
    eval_is_synced: bool


async def record_eval_result(uow: Uow, actor: Actor, input: EvalResultRecordInput) -> Recorded:
    """Records how an eval went. It counts for the versions that were synced when it ran."""
    workspace_id = await named_workspace_id(uow, actor, input, Right.SYNC)
    for name, value in ("eval", input.eval), ("agent", input.agent):
        if value and not slugify(value):
            raise Invalid(f"{name} must hold a letter or a digit", field=name)
    identity = {
        "workspace_id": workspace_id,
        "eval_slug": slugify(input.eval),
        "agent_slug": slugify(input.agent or ""),
        "ran_at": input.ran_at or uow.now,
    }
    figures = {
        "eval_name": " ".join(input.eval.split())[:200],
        "agent_name": input.agent,
        "pass_rate": input.pass_rate if input.passed is None else input.passed / (input.cases or 1),
        "cases": input.cases,
    }
    row = insert(EvalResult).values(id=new_id("evr"), created_at=uow.now, **identity, **figures)
    stored = row.on_conflict_do_update(index_elements=list(identity), set_=figures).returning(EvalResult)
    uow.changed(Subject.HEALTH, workspace_id)
    evals = await uow.db.scalars(
        select(Item).filter_by(workspace_id=workspace_id, kind=Kind.EVAL, removed_at=None)
    )
    is_synced = bool(Catalogue(evals.all(), []).evals_known_as(input.eval))
    return Recorded((await uow.db.scalars(stored)).one(), is_synced)


@dataclass
class EvalStanding:
    """For an eval, itself and its results. For an agent or a skill, the evals that cover it and theirs."""

    evals: list[Item] = field(default_factory=list)
    # The last result of each eval.
    results: list[EvalResult] = field(default_factory=list)
    # It, or what it tests, has other content than when one of these results was made.
    stale: bool = False

    @property
    def covered(self) -> bool:
        return bool(self.evals or self.results)

    @property
    def pass_rate(self) -> float | None:
        if not self.results:
            return None
        cases = [result.cases or 0 for result in self.results]
        return fmean([result.pass_rate for result in self.results], cases if all(cases) else None)

    @property
    def ran_at(self) -> datetime | None:
        return max((result.ran_at for result in self.results), default=None)


@dataclass
class Evals:
    by_item: dict[str, EvalStanding]
    # The last results of evals that no synced file defines.
    undefined: list[EvalResult]


async def read_evals(uow: Uow, workspace_id: str, catalogue: Catalogue) -> Evals:
    standings = {
        item.id: EvalStanding() for item in catalogue.items if item.kind in (Kind.EVAL, *KINDS_UNDER_TEST)
    }
    subjects: dict[Item, list[Item]] = {}
    for item in catalogue.items:
        if item.kind is Kind.EVAL:
            named = dict.fromkeys(catalogue.referred_to_by(item))
            subjects[item] = [subject for subject in named if subject.kind in KINDS_UNDER_TEST]
            for covered in item, *subjects[item]:
                standings[covered.id].evals.append(item)

    results = await _latest_results(uow, workspace_id)
    history = await _history(uow, workspace_id, results)
    undefined, counted = [], set()
    for result in results:
        evals = catalogue.evals_known_as(result.eval_slug)
        tested = [subject for item in evals for subject in subjects[item]]
        if result.agent_slug:
            tested = catalogue.named(Kind.AGENT, result.agent_slug)
        if not evals:
            undefined.append(result)
        changed = {item for item in (*evals, *tested) if _version_at(item, result, history) != item.version}
        for item in dict.fromkeys([*evals, *tested]):
            # Newest first, so what an older result said of the same pair is passed over.
            pair = item, result.agent_slug if item in evals else evals[0] if evals else result.eval_slug
            if pair not in counted and (item, "") not in counted:
                counted.add(pair)
                standings[item.id].results.append(result)
                standings[item.id].stale |= bool(changed if item in evals else changed & {item, *evals})
    return Evals(standings, undefined)


async def _latest_results(uow: Uow, workspace_id: str) -> list[EvalResult]:
    pair = EvalResult.eval_slug, EvalResult.agent_slug
    here = EvalResult.workspace_id == workspace_id
    last = select(*pair, func.max(EvalResult.ran_at)).where(here).group_by(*pair).correlate(None)
    query = select(EvalResult).where(here, tuple_(*pair, EvalResult.ran_at).in_(last))
    return list(await uow.db.scalars(query.order_by(*(key.desc() for key in (EvalResult.ran_at, *pair)))))


async def _history(
    uow: Uow, workspace_id: str, results: Sequence[EvalResult]
) -> dict[str, list[ItemVersion]]:
    """The versions, oldest first, of the items that changed after the oldest of `results`."""
    history = defaultdict(list)
    if results:
        changed = select(Item.id).where(
            Item.workspace_id == workspace_id,
            Item.changed_at > results[-1].ran_at,
            Item.changed_at > Item.created_at,
        )
        query = select(ItemVersion).where(ItemVersion.item_id.in_(changed))
        for row in await uow.db.scalars(query.order_by(ItemVersion.created_at, ItemVersion.id)):
            history[row.item_id].append(row)
    return history


def _version_at(item: Item, result: EvalResult, history: dict[str, list[ItemVersion]]) -> str:
    """A result from before the first sync counts for the first version."""
    versions = history.get(item.id)
    if not versions:
        return item.version
    return next((row for row in reversed(versions) if row.created_at <= result.ran_at), versions[0]).version
