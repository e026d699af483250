"""An open line to one model. Its calls share connections, and all wait when the provider says to."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any, TypeVar

import httpx2
from pydantic_ai import ModelRequest, ModelResponse, exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition

from nightdesk.infra.models.clients import ANSWER_SECONDS, http_client, model_client
from nightdesk.infra.models.endpoints import Endpoint, Reply, Usage
from nightdesk.infra.models.faults import ModelError, ModelFault
from nightdesk.infra.redaction import redact

T = TypeVar("T")

LONGEST_WAIT_SECONDS = 600
FIRST_PAUSE_SECONDS = 0.5
# A call that timed out may have been charged for, so it is not made again.
_TRIES = {ModelFault.RATE_LIMITED: 9, ModelFault.UNAVAILABLE: 4, ModelFault.UNREACHABLE: 4}
_FAULTS: list[tuple[type[Exception], ModelFault]] = [
    (exceptions.ModelAuthenticationError, ModelFault.KEY_REJECTED),
    (exceptions.ModelQuotaExceededError, ModelFault.NO_CREDIT),
    (exceptions.ModelNotFoundError, ModelFault.MODEL_NOT_FOUND),
    (exceptions.ModelRateLimitError, ModelFault.RATE_LIMITED),
    (exceptions.ModelContextWindowExceededError, ModelFault.TOO_LONG),
    (exceptions.ModelUnavailableError, ModelFault.UNAVAILABLE),
    (exceptions.ModelServerError, ModelFault.UNAVAILABLE),
    (exceptions.ModelTimeoutError, ModelFault.TIMED_OUT),
    (exceptions.ModelConnectionError, ModelFault.UNREACHABLE),
    (exceptions.ModelEmptyResponseError, ModelFault.EMPTY),
    (exceptions.ContentFilterError, ModelFault.REFUSED),
    (exceptions.OutputTokenLimitExceeded, ModelFault.CUT_OFF),
    (exceptions.UserError, ModelFault.REQUEST_REJECTED),
]
_FAULTS_BY_STATUS = {
    None: ModelFault.MALFORMED,
    401: ModelFault.KEY_REJECTED,
    402: ModelFault.NO_CREDIT,
    403: ModelFault.KEY_REJECTED,
    404: ModelFault.MODEL_NOT_FOUND,
}


class Line:
    """For a stream or for tools, call `model` within `named_faults()`, or through `patiently`."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._key = endpoint.api_key
        self._quiet_until = 0.0
        self.http = http_client(endpoint)
        self.model = model_client(endpoint, self.http)

    async def ask(
        self,
        instructions: str,
        prompt: str,
        schema: dict[str, Any],
        *,
        max_tokens: int,
        while_waiting: Callable[[], Awaitable[None]] | None = None,
    ) -> Reply:
        """Asks for JSON that fits `schema`. The caller checks that it does."""
        parameters = ModelRequestParameters(
            output_mode="native" if self.model.profile.get("supports_json_schema_output") else "prompted",
            output_object=OutputObjectDefinition(schema, name="answer", strict=True),
        )
        messages = [ModelRequest.user_text_prompt(prompt, instructions=instructions)]

        async def call() -> ModelResponse:
            # The client's own timeout starts again with each byte, and gateways send blanks while they wait.
            with suppress(TimeoutError):
                async with asyncio.timeout(ANSWER_SECONDS):
                    return await model_request(
                        self.model,
                        messages,
                        model_settings={"max_tokens": max_tokens},
                        model_request_parameters=parameters,
                        instrument=False,
                    )
            raise ModelError(ModelFault.TIMED_OUT)

        response = await self.patiently(call, while_waiting)
        return Reply(
            self.without_key(response.text or ""),
            usage_of(response),
            cut_off=response.finish_reason == "length",
            refused=response.finish_reason == "content_filter",
        )

    async def patiently(
        self, call: Callable[[], Awaitable[T]], while_waiting: Callable[[], Awaitable[None]] | None = None
    ) -> T:
        """Calls again after a rate limit or a passing fault. `while_waiting` may raise to give up."""
        for tries in count(1):
            while (wait := self._quiet_until - time.monotonic()) > 0:
                await asyncio.sleep(min(wait, 2))
                if while_waiting:
                    await while_waiting()
            try:
                with self.named_faults():
                    return await call()
            except ModelError as error:
                pause = error.retry_after or FIRST_PAUSE_SECONDS * 2 ** (tries - 1) * random.uniform(1, 1.25)
                if tries >= _TRIES.get(error.fault, 1) or pause > LONGEST_WAIT_SECONDS:
                    raise
                self._quiet_until = max(self._quiet_until, time.monotonic() + pause)
        raise AssertionError("unreachable")

    @contextmanager
    def named_faults(self) -> Iterator[None]:
        """The libraries' own errors may quote the key, so none gets past here, even as a cause."""
        try:
            yield
        except (exceptions.AgentRunError, exceptions.UserError, httpx2.HTTPError) as error:
            raise self._named(error) from None
        except (ValueError, TypeError, LookupError, AttributeError):
            # What the clients raise on a reply that is not their provider's at all.
            raise ModelError(ModelFault.MALFORMED, "check the provider and the base URL") from None

    def without_key(self, text: str) -> str:
        # A local server's key may be a plain word, such as `ollama`.
        return text.replace(self._key, "[redacted:model_key]") if self._key and len(self._key) > 7 else text

    def _named(self, error: Exception) -> ModelError:
        cause: BaseException | None = error
        while cause:
            if isinstance(cause, ModelError):
                return ModelError(cause.fault, cause.detail)
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
                return ModelError(ModelFault.UNREACHABLE)
            cause = cause.__cause__
        status = getattr(error, "status_code", None)
        by_status = _FAULTS_BY_STATUS.get(status, ModelFault.REQUEST_REJECTED)
        fault = next((fault for kind, fault in _FAULTS if isinstance(error, kind)), by_status)
        said = _message_in(getattr(error, "body", None)) or (f"status {status}" if status else "")
        detail = " ".join(redact(self.without_key(said[:10_000])).replace("\0", " ").split())[:300]
        return ModelError(fault, detail, getattr(error, "retry_after", None))


def usage_of(response: ModelResponse) -> Usage:
    usage = response.usage
    if not 0 < usage.input_tokens < 2**31 or not 0 <= usage.output_tokens < 2**31:
        return Usage()
    return Usage(usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens)


def _message_in(body: object) -> str | None:
    """Only an API's own error message is passed on, never a page that some other server sent."""
    match body:
        case {"error": {"message": str(message)}} | {"message": str(message)} | {"error": str(message)}:
            return message.encode(errors="replace").decode()
    return None
