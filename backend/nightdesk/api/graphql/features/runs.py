from collections.abc import Sequence
from datetime import datetime
from types import SimpleNamespace
from typing import Annotated, Any

import strawberry

from nightdesk.api.graphql.connections import After, First, Slice, connection_of
from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features import signals  # noqa: F401 (exposes the enums in the inputs below)
from nightdesk.api.graphql.features.agents import Agent
from nightdesk.api.graphql.features.common import InWorkspace, ViewUrl, view_url_of
from nightdesk.api.graphql.fields import described, expose, later, object_type, resolves
from nightdesk.api.graphql.inputs import input_type, values_of
from nightdesk.api.graphql.mutations import Outcome, Payload, mutation
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.health.run_counts import list_counted_runs
from nightdesk.domain.issues.models import Issue
from nightdesk.domain.issues.reading import issues_of_runs
from nightdesk.domain.paging import page_size
from nightdesk.domain.reports.models import Report
from nightdesk.domain.reports.reading import reports_of_runs
from nightdesk.domain.runs import models, reading
from nightdesk.domain.runs.lifecycle import StartedRun, finish_run, start_run, update_run
from nightdesk.domain.runs.models import FindingSeverity, RunStatus, StepKind
from nightdesk.domain.runs.reading import RunFilter, find_accounts, known_costs, list_steps

expose(RunStatus, StepKind, FindingSeverity)


@strawberry.type
class Usage:
    input_tokens: int | None = described("Cached input included. Null where unknown.")
    output_tokens: int | None = described("Null where unknown.")
    cost_usd: float | None = described("Null where unknown, never zero.")
    duration_ms: float | None = described("In milliseconds. Null while it runs, and where unknown.")


@object_type
class Step(Usage):
    """One entry in a run's transcript."""

    seq: int = described("Its place in the run, from 1.")
    kind: StepKind = described("What kind of step it is.")
    name: str = described("The model, the tool, or the stream such as `stdout`.")
    failed: bool = described("Whether this step failed. The run may have recovered.")
    input: str | None = described("What went in.")
    output: str | None = described("What came out. It may hold colour codes.")
    started_at: datetime = described("When it began. Spans come as they end, so this may not follow `seq`.")
    span_id: str | None = described("For a span of a trace.")
    parent_span_id: str | None = described("The span that it is part of.")
    counted: bool = described(
        "False where other steps account for its usage, which the run's total then skips."
    )


@object_type
class Finding:
    """Something that a run found."""

    severity: FindingSeverity = described("How much it matters.")
    description: str = described("What was found.")


@object_type
class Action:
    """Something that a run did."""

    description: str = described("What was done.")
    result: str | None = described("How it went.")


@object_type
class Run(Usage, InWorkspace):
    """One execution of an agent. An agent sees only its own."""

    agent: Agent = described("Whose run it is.")
    status: RunStatus = described("How it stands or ended.")
    workflow: str | None = described("The workflow that it is a run of.")
    worker: str | None = described("The worker that it is a run of.")
    command: str | None = described("The command line, for a wrapped command.")
    trace_id: str | None = described("Its OpenTelemetry trace.")
    model: str | None = described("The model that did most of the work.")
    started_at: datetime = described("When it began.")
    finished_at: datetime | None = described("Null while it runs.")
    exit_code: int | None = described("For a wrapped command.")
    error: str | None = described("Why it did not succeed.")
    failed_step: str | None = described("The name of the step that failed.")
    missed_count: int | None = described("For a missed run: how many due times in a row it stands for.")
    shortfall: str | None = described(
        "Why a success is not verified: what its routine asks for and did not get."
    )
    step_count: int = described("How many steps it has so far.")

    @resolves(connection_of(Step))
    @staticmethod
    def steps(root: models.Run, info: Info, first: First = None, after: After = None) -> Slice:
        """Its transcript, in order."""
        share = min(1, page_size(first) / max(root.step_count, 1))
        info.context.spend_content(int(root.transcript_characters * share))
        return Slice(list_steps(root), first, after)

    @resolves(list[Step])
    @staticmethod
    async def steps_at(root: models.Run, info: Info, seqs: list[int]) -> Sequence[models.Step]:
        """The steps with these `seq`s, at most 100: for reading the text of only a part of a transcript."""
        steps = await info.context.read(reading.steps_at, root, seqs)
        info.context.spend_content(sum(len(step.input or "") + len(step.output or "") for step in steps))
        return steps

    @resolves(str | None)
    @staticmethod
    async def result(root: models.Run, info: Info) -> str | None:
        """Its final answer, in Markdown."""
        return (await _account(root, info)).result

    @resolves(float | None)
    @staticmethod
    async def known_cost_usd(root: models.Run, info: Info) -> float | None:
        """Where `costUsd` is unknown, what those of its steps that have a price come to."""
        known = (
            None if root.cost_usd is not None else await info.context.load(known_costs, root.id, by="run_id")
        )
        return known.cost_usd if known else root.cost_usd

    @resolves(list[Finding])
    @staticmethod
    async def findings(root: models.Run, info: Info) -> list[SimpleNamespace]:
        """What it found, in order."""
        return [SimpleNamespace(**finding) for finding in (await _account(root, info)).findings]

    @resolves(list[Action])
    @staticmethod
    async def actions(root: models.Run, info: Info) -> list[SimpleNamespace]:
        """What it did, in order."""
        return [SimpleNamespace(**action) for action in (await _account(root, info)).actions]

    @resolves(later("Report", "reports", many=True))
    @staticmethod
    async def reports(root: models.Run, info: Info) -> Sequence[Report]:
        """Its 100 newest reports, newest first."""
        return await info.context.load_all(reports_of_runs, "run_id", root.id)

    @resolves(later("Issue", "issues", many=True))
    @staticmethod
    async def issues(root: models.Run, info: Info) -> Sequence[Issue]:
        """The 100 newest issues that it raised, newest first."""
        return [row.Issue for row in await info.context.load_all(issues_of_runs, "run_id", root.id)]

    @resolves(str)
    @staticmethod
    def view_url(root: models.Run, info: Info) -> ViewUrl:
        """Its page in the app."""
        return view_url_of(root, info, "runs")


async def _account(run: models.Run, info: Info) -> models.RunAccount:
    account = await info.context.load(find_accounts, run.id, by="run_id")
    return account or models.RunAccount(findings=[], actions=[])


@object_type
class RunPayload(Payload):
    @resolves(Run | None)
    @staticmethod
    def run(root: Outcome) -> models.Run | None:
        """The run."""
        run: models.Run | None = root.value.run if isinstance(root.value, StartedRun) else root.value
        return run

    @resolves(str | None)
    @staticmethod
    def token(root: Outcome) -> str | None:
        """From `runStart`: the run's own token, good until ten minutes after it ends. Shown this once."""
        return root.value.secret if isinstance(root.value, StartedRun) else None


@strawberry.type
class OnWorkspace:
    @resolves(connection_of(Run))
    @staticmethod
    async def runs(
        root: Workspace,
        info: Info,
        first: First = None,
        after: After = None,
        filter: Annotated[Any, strawberry.argument(graphql_type=input_type(RunFilter) | None)] = None,
    ) -> Slice:
        """Newest first, by when they started."""
        return Slice(
            list_counted_runs(await info.context.actor(), root.id, RunFilter.parse(values_of(filter) or {})),
            first,
            after,
        )


@strawberry.type
class Query:
    @resolves(Run | None)
    @staticmethod
    async def run(info: Info, id: strawberry.ID) -> models.Run | None:
        """Null where it does not exist or you may not see it."""
        return await info.context.find(models.Run, id)


@strawberry.type
class Mutation:
    run_start = mutation(start_run, RunPayload)
    run_update = mutation(update_run, RunPayload)
    run_finish = mutation(finish_run, RunPayload)
