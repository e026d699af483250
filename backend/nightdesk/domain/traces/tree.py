"""What a run's spans add up to. It depends only on which spans there are, not on how they arrived."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from nightdesk.domain.runs.models import StepKind


class Node(NamedTuple):
    """A step, less its text."""

    seq: int
    span: bytes | None
    parent_span: bytes | None
    kind: StepKind
    name: str
    agent_name: str | None
    failed: bool
    started_at: datetime
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None
    counted: bool

    @property
    def has_usage(self) -> bool:
        return (self.input_tokens, self.output_tokens, self.cost_usd) != (None, None, None)


class Tree:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = nodes
        self._by_span = {node.span: node for node in nodes if node.span}
        uncounted = self._uncounted()
        self.counted = {node.seq: node for node in nodes if node.seq not in uncounted}

    def total(self, figure: str) -> Any:
        """Unknown where that of any model call is. A call that failed before it used anything is left out."""
        calls = (
            n for n in self.counted.values() if n.has_usage or (n.kind is StepKind.MODEL and not n.failed)
        )
        figures = [getattr(node, figure) for node in calls]
        return sum(figures) if figures and None not in figures else None

    def model(self) -> str | None:
        """The one that handled the most tokens."""
        tokens = Counter[str]()
        for node in self.nodes:
            if node.kind is StepKind.MODEL:
                tokens[node.name] += (node.input_tokens or 0) + (node.output_tokens or 0)
        return max(sorted(tokens), key=tokens.__getitem__, default=None)

    def agent_name(self) -> str | None:
        """That of the outermost span which names one."""
        named = [node for node in self.nodes if node.agent_name]
        if len({node.agent_name for node in named}) > 1:
            inner = self._below(named)
            named = [node for node in named if node.seq not in inner] or named
        return min(named, key=lambda node: node.started_at).agent_name if named else None

    def _uncounted(self) -> set[int]:
        """Spans above one with usage only repeat it; those below it, with none, are covered by it."""
        with_usage = [node for node in self.nodes if node.has_usage]
        above: set[int] = set()
        for node in with_usage:
            while (parent := self._by_span.get(node.parent_span or b"")) and parent.seq not in above:
                above.add(parent.seq)
                node = parent
        return above | self._below([node for node in with_usage if node.seq not in above])

    def _below(self, tops: Sequence[Node]) -> set[int]:
        children: dict[bytes | None, list[Node]] = {}
        for node in self.nodes:
            if node.parent_span:
                children.setdefault(node.parent_span, []).append(node)

        def descend() -> Iterator[int]:
            waiting = list(tops)
            while waiting:
                # Each list is taken once, so parents that form a loop cannot keep this going.
                found = children.pop(waiting.pop().span, [])
                yield from (child.seq for child in found)
                waiting += found

        return set(descend())
