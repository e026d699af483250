"""What a run tells of itself as it goes: steps, findings, actions and usage."""

from typing import Annotated

from pydantic import Field
from sqlalchemy import insert

from nightdesk.domain.agents.idempotency import Idempotent
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Count, Id, Input, Text, Time
from nightdesk.domain.refusals import LimitReached
from nightdesk.domain.runs.models import FindingSeverity, Run, RunAccount, Step, StepKind
from nightdesk.domain.runs.usage import FOR_PRICING, Usage, record_usage, step_costs
from nightdesk.domain.signals.recording import Signals, add_signals

MAX_STEPS = 100_000
MAX_STEPS_A_CALL = 10_000
MAX_TRANSCRIPT_CHARACTERS = 100_000_000
MAX_FINDINGS = MAX_ACTIONS = 1000

Label = Annotated[str, Text(200)]
Sentence = Annotated[str, Text(4000)]
LongText = Annotated[str, Text(1_000_000, blank=True)]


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
    thread_id: Label | None = None
    """Give it where the token counts are running totals of a conversation that several runs share.
    What its earlier runs counted is then taken off."""


async def record_progress(uow: Uow, run: Run, input: RunUpdateInput) -> None:
    """The caller holds the run's lock."""
    account = await uow.db.get(RunAccount, run.id) or RunAccount.empty(run.id)
    account.findings = account.findings + [finding.model_dump(mode="json") for finding in input.findings]
    account.actions = account.actions + [action.model_dump(mode="json") for action in input.actions]
    if len(account.findings) > MAX_FINDINGS or len(account.actions) > MAX_ACTIONS:
        raise LimitReached(f"a run may have at most {MAX_FINDINGS} findings and {MAX_ACTIONS} actions")
    account.result = input.result or account.result
    run.model = input.model or run.model
    run.thread_id = input.thread_id or run.thread_id
    uow.db.add(account)
    await add_signals(uow, run.agent, run.id, input.signals)

    if input.steps:
        await _append(uow, run, input.steps)
    new_calls = any(step.kind is not StepKind.OUTPUT for step in input.steps)
    await record_usage(uow, run, account, input, new_calls=new_calls)


async def _append(uow: Uow, run: Run, steps: list[StepInput]) -> None:
    costs = await step_costs([(step.name if step.kind is StepKind.MODEL else None, step) for step in steps])
    rows = [
        step.model_dump(exclude=FOR_PRICING)
        | {"run_id": run.id, "seq": seq, "started_at": step.started_at or uow.now, "cost_usd": cost}
        for seq, (step, cost) in enumerate(zip(steps, costs, strict=True), start=run.step_count + 1)
    ]
    run.step_count += len(steps)
    run.transcript_characters += sum(len(step.input or "") + len(step.output or "") for step in steps)
    if run.step_count > MAX_STEPS or run.transcript_characters > MAX_TRANSCRIPT_CHARACTERS:
        raise LimitReached(
            f"a run may have at most {MAX_STEPS} steps and {MAX_TRANSCRIPT_CHARACTERS} characters in them",
            field="steps",
        )
    await uow.db.execute(insert(Step).execution_options(render_nulls=True), rows)
