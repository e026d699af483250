"""Puts the features together. `python -m nightdesk.api.graphql.schema` prints schema.graphql."""

from typing import Any

import strawberry
from strawberry.tools import merge_types
from strawberry.types import ExecutionResult
from strawberry.types.graphql import OperationType

from nightdesk.api.graphql.executor import Executor
from nightdesk.api.graphql.features import (
    accounts,
    activity,
    agents,
    alerts,
    calibration,
    changes,
    chat,
    checks,
    coach,
    edits,
    feedback,
    health,
    inbox,
    issues,
    items,
    model_keys,
    organisations,
    reports,
    routines,
    runs,
    signals,
    storage,
    tokens,
    verdicts,
    workspaces,
)
from nightdesk.api.graphql.pipeline import Pipeline

FEATURES = [accounts, organisations, workspaces, agents, tokens, runs, reports, issues, inbox, changes]
FEATURES += [routines, items, signals, health]
FEATURES += [model_keys, verdicts, checks, calibration]
FEATURES += [activity, storage]
FEATURES += [chat, feedback, alerts]
FEATURES += [edits, coach]


class Schema(strawberry.Schema):
    async def execute(self, *args: Any, **options: Any) -> ExecutionResult:
        """A request with one answer cannot subscribe. Strawberry would run it as a query, and fail."""
        allowed = set(options.pop("allowed_operation_types", None) or OperationType)
        options["allowed_operation_types"] = allowed - {OperationType.SUBSCRIPTION}
        return await super().execute(*args, **options)

    def process_errors(self, *_: object, **__: object) -> None:
        """`Pipeline` logs faults. A caller's mistake is not logged: it may quote a secret."""


def _root(name: str) -> Any:
    return merge_types(name, tuple(getattr(feature, name) for feature in FEATURES if hasattr(feature, name)))


schema = Schema(
    _root("Query"),
    _root("Mutation"),
    _root("Subscription"),
    extensions=[Pipeline],
    execution_context_class=Executor,
)

if __name__ == "__main__":
    print(schema.as_str())
