"""What a run tells of itself as it goes: steps, findings, actions and usage."""

from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import ColumnElement, case, func, insert, select
from sqlalchemy.orm import InstrumentedAttribute

from nightdesk.domain.agents.idempotency import Idempotent
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Count, Dollars, Id, Input, Text, Time
from nightdesk.domain.refusals import LimitReached
from nightdesk.domain.runs.models import FindingSeverity, Run, RunAccount, Step, StepKind
from nightdesk.domain.signals.recording import Signals, add_signals

MAX_STEPS = 100_000
MAX_STEPS_A_CALL = 10_000
MAX_TRANSCRIPT_CHARACTERS = 100_000_000
MAX_FINDINGS = MAX_ACTIONS = 1000

Label = Annotated[str, Text(200)]
Sentence = Annotated[str, Text(4000)]
LongText = Annotated[str, Text(1_000_000, blank=True)]


class Usage(Input):
    input_tokens: Count | None = None
    """Cached input included."""
    output_tokens: Count | None = None
    cost_usd: Dollars | None = None
    """Leave it out where it is unknown."""


class StepInput(Usage):
    kind: StepKind
    name: Label
    """The model, the tool, or the stream such as `stdout`."""
    failed: bool = False
    input: LongText | None = None
    output: LongText | None = None
    started_at: Time | None = None
    """Now by default."""
    duration_ms: Count | None = None


class FindingInput(Input):
    description: Sentence
    severity: FindingSeverity = FindingSeverity.INFO


class ActionInput(Input):
    description: Sentence
    result: Annotated[str, Text(4000, blank=True)] | None = None


class RunUpdateInput(Usage, Idempotent):
    """Steps, findings and actions are added. Usage is the run's total, by default its steps' sum."""

    run_id: Id
    steps: Annotated[list[StepInput], Field(max_length=MAX_STEPS_A_CALL)] = []
    findings: Annotated[list[FindingInput], Field(max_length=MAX_FINDINGS)] = []
    actions: Annotated[list[ActionInput], Field(max_length=MAX_ACTIONS)] = []
    signals: Signals = []
    """Uses, denials and the like, each for the item that it names."""
    result: LongText | None = None
    """The final answer, in Markdown."""
    model: Label | None = None
    """The model that did most of the work."""


async def record_progress(uow: Uow, run: Run, input: RunUpdateInput) -> None:
    """The caller holds the run's lock."""
    account = await uow.db.get(RunAccount, run.id) or RunAccount(run_id=run.id, findings=[], actions=[])
    account.findings = account.findings + [finding.model_dump(mode="json") for finding in input.findings]
    account.actions = account.actions + [action.model_dump(mode="json") for action in input.actions]
    if len(account.findings) > MAX_FINDINGS or len(account.actions) > MAX_ACTIONS:
        raise LimitReached(f"a run may have at most {MAX_FINDINGS} findings and {MAX_ACTIONS} actions")
    account.result = input.result or account.result
    run.model = input.model or run.model

    if input.input_tokens is not None:
        run.input_tokens, account.states_tokens = input.input_tokens, True
    if input.output_tokens is not None:
        run.output_tokens, account.states_tokens = input.output_tokens, True
    if input.cost_usd is not None:
        run.cost_usd, account.states_cost = input.cost_usd, True
    uow.db.add(account)
    await add_signals(uow, run.agent, run.id, input.signals)

    if input.steps:
        await _append(uow, run, input.steps)
    if any(step.kind is not StepKind.OUTPUT for step in input.steps):
        await _sum_usage(uow, run, account)


async def _append(uow: Uow, run: Run, steps: list[StepInput]) -> None:
    rows = [
        step.model_dump() | {"run_id": run.id, "seq": seq, "started_at": step.started_at or uow.now}
        for seq, step in enumerate(steps, start=run.step_count + 1)
    ]
    run.step_count += len(steps)
    run.transcript_characters += sum(len(step.input or "") + len(step.output or "") for step in steps)
    if run.step_count > MAX_STEPS or run.transcript_characters > MAX_TRANSCRIPT_CHARACTERS:
        raise LimitReached(
            f"a run may have at most {MAX_STEPS} steps and {MAX_TRANSCRIPT_CHARACTERS} characters in them",
            field="steps",
        )
    await uow.db.execute(insert(Step).execution_options(render_nulls=True), rows)


async def _sum_usage(uow: Uow, run: Run, account: RunAccount) -> None:
    def total(column: InstrumentedAttribute[Any]) -> ColumnElement[Any]:
        # A model call whose figure is unknown makes the total unknown, not smaller.
        unknown = func.count().filter(Step.kind == StepKind.MODEL, column.is_(None))
        return case((unknown == 0, func.sum(column)))

    columns = map(total, (Step.input_tokens, Step.output_tokens, Step.cost_usd))
    sums = (await uow.db.execute(select(*columns).where(Step.run_id == run.id))).one()
    if not account.states_tokens:
        run.input_tokens, run.output_tokens = (None if n is None or n >= 2**31 else n for n in sums[:2])
    if not account.states_cost:
        run.cost_usd = sums[2]
