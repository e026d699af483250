"""Around each operation: a cached parse and check before it, and coded or masked errors after it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from graphql import DocumentNode, ExecutionResult, GraphQLError, GraphQLSchema, parse, validate
from strawberry.extensions import SchemaExtension

from nightdesk.api.faults import mask
from nightdesk.api.graphql.context import MAX_CONTENT_BYTES, TOO_MUCH_CONTENT
from nightdesk.api.graphql.limits import MAX_CHARACTERS, MAX_TOKENS, characters_in, check_size
from nightdesk.api.throttle import Throttled
from nightdesk.domain.refusals import Refusal

# A longer one holds its data inline, and will not come again.
_LONGEST_CACHED = 20_000
# All that graphql-core says of a document that is too much work to check.
_GAVE_UP = "Validation aborted."
_TOO_INVOLVED = "the query is nested too deeply, or repeats its fields too often"


def _prepare(schema: GraphQLSchema, query: str) -> tuple[DocumentNode, list[GraphQLError]]:
    try:
        document = parse(query, max_tokens=MAX_TOKENS)
        errors = validate(schema, document, max_errors=20)
        if errors and errors[0].message == _GAVE_UP:
            raise RecursionError
        return document, errors or check_size(schema, document)
    except RecursionError:
        raise GraphQLError(_TOO_INVOLVED, extensions={"code": "LIMIT_REACHED"}) from None


_prepare_cached = lru_cache(maxsize=256)(_prepare)


class Pipeline(SchemaExtension):
    def on_operation(self) -> Iterator[None]:
        execution = self.execution_context
        execution.context = execution.context.for_one_operation()
        self._streamed = False
        yield
        if not self._streamed:
            self._present_errors(execution.result)

    def on_parse(self) -> Iterator[None]:
        execution, query = self.execution_context, self.execution_context.query or ""
        if len(query) > MAX_CHARACTERS:
            message = f"a query may be at most {MAX_CHARACTERS} characters; send its data as variables"
            raise GraphQLError(message, extensions={"code": "LIMIT_REACHED"})
        prepare = _prepare_cached if len(query) <= _LONGEST_CACHED else _prepare
        try:
            execution.graphql_document, self._errors = prepare(execution.schema._schema, query)
        except GraphQLError as error:
            # Strawberry parses again to report the error, and must meet the same bound.
            execution.parse_options["max_tokens"] = MAX_TOKENS
            self._errors = [error]
        yield

    def on_validate(self) -> Iterator[None]:
        self.execution_context.pre_execution_errors = list(self._errors) or self._throttled()
        yield

    def on_execute(self) -> Iterator[None]:
        yield
        result = self.execution_context.result
        if isinstance(result, ExecutionResult) and characters_in(result.data) > MAX_CONTENT_BYTES:
            result.data = None
            result.errors = [GraphQLError(TOO_MUCH_CONTENT, extensions={"code": "LIMIT_REACHED"})]

    def _throttled(self) -> list[GraphQLError]:
        """On a socket, where one request carries any number of operations."""
        context = self.execution_context.context
        try:
            if context.response is None and context.credentials.token:
                context.site.throttle.spend(context.credentials.token)
        except Throttled as refusal:
            extensions = {"code": refusal.code.name, "retryAfter": refusal.retry_after}
            return [GraphQLError(refusal.message, extensions=extensions)]
        return []

    def on_stream_result(self, result: Any) -> Iterator[None]:
        self._streamed = True
        self._present_errors(result)
        yield

    def _present_errors(self, result: Any) -> None:
        if getattr(result, "errors", None):
            result.errors = [self._presented(error) for error in result.errors]

    def _presented(self, error: GraphQLError) -> GraphQLError:
        cause = error.original_error
        request_id = self.execution_context.context.request.state.request_id
        if isinstance(cause, Refusal):
            message, extensions = cause.message, {"code": cause.code.name}
        elif isinstance(cause, RecursionError) and error.path is None:
            message, extensions = _TOO_INVOLVED, {"code": "LIMIT_REACHED"}
        elif cause is None or isinstance(cause, GraphQLError) or _is_about_the_request(error):
            message, extensions = error.message[:2000], {"code": "INVALID"} | (error.extensions or {})
        else:
            code, message = mask(cause, request_id)
            extensions = {"code": code, "requestId": request_id}
        return GraphQLError(message, error.nodes, error.source, error.positions, error.path, None, extensions)


def _is_about_the_request(error: GraphQLError) -> bool:
    """A variable or a literal that its scalar refused: it points into the query, and at no field's result."""
    return error.path is None and bool(error.nodes)
