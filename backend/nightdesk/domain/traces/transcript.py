"""Adds spans to one run, in memory. The caller writes the rows of many runs together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from nightdesk.definitions import Kind
from nightdesk.domain.refusals import LimitReached
from nightdesk.domain.runs.models import Run, RunAccount, RunStatus, StepKind
from nightdesk.domain.runs.progress import MAX_STEPS, MAX_TRANSCRIPT_CHARACTERS
from nightdesk.domain.runs.usage import within_count
from nightdesk.domain.signals.models import SignalKind
from nightdesk.domain.signals.recording import SignalInput
from nightdesk.domain.traces.conventions import Span
from nightdesk.domain.traces.tree import Node, Tree

Row = dict[str, Any]


@dataclass
class Transcript:
    run: Run
    account: RunAccount
    stored: Sequence[Node] = ()
    # Rows to insert, and rows to update because late spans changed what counts.
    added: list[Row] = field(default_factory=list)
    recounted: list[Row] = field(default_factory=list)
    signals: list[SignalInput] = field(default_factory=list)

    def unseen(self, spans: Iterable[Span]) -> list[Span]:
        """Each span that the run lacks, once, in the order that they began."""
        by_key = {_key(span, span.span_id): span for span in spans}
        for node in self.stored:
            by_key.pop(node.span or b"", None)
        if self.run.step_count + len(by_key) > MAX_STEPS:
            raise LimitReached(f"a run may have at most {MAX_STEPS} steps")
        return sorted(by_key.values(), key=lambda span: (span.started_at, -span.ended_at.timestamp()))

    def add(self, spans: Sequence[Span], now: datetime) -> Tree:
        run, account = self.run, self.account
        self.added = [self._row(span) for span in spans]
        tree = Tree([*self.stored, *(Node._make(row[name] for name in Node._fields) for row in self.added)])
        for row in self.added:
            row["counted"] = row["seq"] in tree.counted
        self.recounted = [
            {"run_id": run.id, "seq": node.seq, "counted": not node.counted}
            for node in self.stored
            if node.counted != (node.seq in tree.counted)
        ]

        if not account.states_tokens:
            run.input_tokens = within_count(tree.total("input_tokens"))
            run.output_tokens = within_count(tree.total("output_tokens"))
            run.model = tree.model() or run.model
        if not account.states_cost:
            run.cost_usd = tree.total("cost_usd")
        run.workflow = run.workflow or next(filter(None, (span.workflow for span in spans)), None)
        self._take_answer(spans)
        self._take_uses(spans, tree)
        if run.traced:
            self._take_times(spans, tree, now)
        return tree

    def _row(self, span: Span) -> Row:
        run = self.run
        input, output = span.input, "\n".join(filter(None, [span.output, span.error])) or None
        size = len(input or "") + len(output or "")
        if run.transcript_characters + size > MAX_TRANSCRIPT_CHARACTERS:
            # Its usage and its ending still count.
            input, output, size = None, "[Left out: this run's transcript is full.]", 0
        run.transcript_characters += size
        run.step_count += 1
        return {
            "run_id": run.id,
            "seq": run.step_count,
            "span": _key(span, span.span_id),
            "parent_span": span.parent_id and _key(span, span.parent_id),
            "kind": span.kind,
            "name": span.name,
            "agent_name": span.agent_name,
            "failed": span.error is not None,
            "input": input,
            "output": output,
            "started_at": span.started_at,
            "duration_ms": within_count((span.ended_at - span.started_at) // timedelta(milliseconds=1)),
            "input_tokens": span.input_tokens,
            "output_tokens": span.output_tokens,
            "cost_usd": span.cost_usd,
            "counted": True,
        }

    def _take_answer(self, spans: Sequence[Span]) -> None:
        """The root's output; else that of the agent or model that spoke last."""
        spoken = [
            s for s in spans if s.output and (s.kind in (StepKind.AGENT, StepKind.MODEL) or not s.parent_id)
        ]
        if not spoken:
            return
        last = max(spoken, key=lambda span: (not span.parent_id, span.ended_at, span.kind is StepKind.AGENT))
        is_settled = self.run.finished_at is not None and self.account.result
        if not is_settled or (self.run.traced and not last.parent_id):
            self.account.result = last.output

    def _take_uses(self, spans: Sequence[Span], tree: Tree) -> None:
        used = [(Kind.SKILL, span.skill, span.started_at) for span in spans]
        used += [(Kind.AGENT, span.subagent, span.started_at) for span in spans]
        # Until the root has come, nobody can tell the run's own agent from one that it called.
        if _has_root(self.stored) or not self.run.traced:
            nodes = tree.nodes[len(self.stored) :]
        else:
            nodes = tree.nodes if _has_root(tree.nodes) else []
        own = tree.agent_name()
        used += [
            (Kind.AGENT, n.agent_name, n.started_at)
            for n in nodes
            if n.kind is StepKind.AGENT and n.agent_name != own
        ]
        self.signals = [
            SignalInput.model_construct(kind=SignalKind.USE, item_kind=kind, item_name=name, occurred_at=time)
            for kind, name, time in used
            if name
        ]

    def _take_times(self, spans: Sequence[Span], tree: Tree, now: datetime) -> None:
        run = self.run
        run.started_at = min(run.started_at, spans[0].started_at)
        if root := next((span for span in spans if not span.parent_id), None):
            run.status = RunStatus.SUCCEEDED if root.error is None else RunStatus.FAILED
            run.error, run.last_span_at, run.overdue = root.error, None, False
            run.end(root.ended_at)
        elif run.finished_at:
            run.end(run.finished_at)
        else:
            run.last_span_at = now
        failed = [node for node in tree.nodes if node.failed and node.parent_span]
        if failed and run.status is RunStatus.FAILED:
            run.failed_step = max(failed, key=lambda node: node.started_at).name


def _has_root(nodes: Sequence[Node]) -> bool:
    return any(node.span and not node.parent_span for node in nodes)


def _key(span: Span, span_id: str) -> bytes:
    return bytes.fromhex(span.trace_id + span_id)
