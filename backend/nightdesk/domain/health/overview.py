"""A workspace's health as a whole."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select

from nightdesk.definitions import Kind
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.health.attention import Concern, Problem, list_concerns, problems_of
from nightdesk.domain.health.facts import ItemFacts, ItemUsage, read_records
from nightdesk.domain.health.inventory import KindCount, take_inventory
from nightdesk.domain.health.models import EvalResult
from nightdesk.domain.health.run_stats import RunStats
from nightdesk.domain.health.runners import Runner, list_runners
from nightdesk.domain.health.signal_counts import SignalCounts, together
from nightdesk.domain.items.models import Item, SupportFile
from nightdesk.domain.refusals import NotFound

_SUBJECTS = Subject.ITEMS, Subject.HEALTH, Subject.AGENTS, Subject.RUNS, Subject.REPORTS, Subject.ISSUES


class Coverage(NamedTuple):
    agents: int
    covered: int


class UsageCounts(NamedTuple):
    used: int
    unused: int
    no_data: int


@dataclass(frozen=True)
class HealthFacts:
    workspace_id: str
    inventory: list[KindCount]
    problems: list[Problem]
    secrets: list[str]
    items: list[ItemFacts]
    runs: RunStats
    runners: list[Runner]
    signals: SignalCounts
    undefined_eval_results: list[EvalResult]
    attention: list[Concern]

    @property
    def problem_count(self) -> int:
        return len(self.problems)

    @property
    def attention_count(self) -> int:
        return len(self.attention)

    @property
    def coverage(self) -> Coverage:
        agents = [each.evals for each in self.items if each.item.kind is Kind.AGENT]
        return Coverage(len(agents), sum(bool(evals and evals.covered) for evals in agents))

    @property
    def skill_usage(self) -> UsageCounts:
        counts = Counter(each.usage for each in self.items if each.item.kind is Kind.SKILL)
        return UsageCounts(counts[ItemUsage.USED], counts[ItemUsage.UNUSED], counts[ItemUsage.NO_DATA])


def health_topics(workspace_id: str) -> list[str]:
    return [subject.topic(workspace_id) for subject in _SUBJECTS]


async def read_health(uow: Uow, actor: Actor, workspace_id: str) -> HealthFacts:
    if not actor.may(Right.READ, workspace_id):
        raise NotFound("workspace not found")
    actor.require(Right.REVIEW, workspace_id)
    records = await read_records(uow, workspace_id)
    files = list(await uow.db.scalars(select(SupportFile).filter_by(workspace_id=workspace_id)))
    items = records.catalogue.items
    scanned: list[Item | SupportFile] = [*items, *files]

    facts = [records.facts_of(item) for item in items]
    runners = list_runners(records, facts)
    attention = list_concerns(records, facts, runners, files)
    of_concern = {concern.item for concern in attention if concern.item}
    of_concern |= {each.item for each in facts if each.runs and each.runs.failing and not each.agent}
    problems = [problem for row in scanned for problem in problems_of(row)]
    return HealthFacts(
        workspace_id=workspace_id,
        inventory=take_inventory(items, of_concern),
        problems=sorted(problems, key=lambda problem: (problem.folder.name, problem.path, problem.line)),
        secrets=sorted({name for row in scanned for name in row.secrets}),
        items=facts,
        runs=records.runs.total,
        runners=runners,
        signals=together(records.signals.values()),
        undefined_eval_results=records.evals.undefined,
        attention=attention,
    )
