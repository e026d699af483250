"""Rows that go to many subscribers are written out once for each selection that is asked of them."""

from collections.abc import Callable
from typing import Any

from graphql import Executor

from nightdesk.infra.shared_reads import SharedRows


def written_once(
    executor: Executor[Any], rows: SharedRows[Any], fields: Any, write: Callable[[], Any]
) -> Any:
    """Only what needs no waiting is kept: a field that depends on who asks has to await the caller."""
    nodes = [field.node for field in fields]
    key = *map(id, nodes), repr(executor.variable_values.coerced), executor.context_value.origin
    if key in rows.written:
        return rows.written[key][0]
    error_count = len(executor.collected_errors.errors)
    written = write()
    if not executor.is_awaitable(written) and len(executor.collected_errors.errors) == error_count:
        # With the nodes, so that no others can come to have their ids.
        rows.written[key] = written, nodes
    return written
