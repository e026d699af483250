"""Each provider's client. None retries by itself, and none takes a key or a URL from the environment."""

import asyncio
import os
from collections.abc import AsyncIterator

import httpx2
from pydantic_ai.models import Model

from nightdesk.infra.courier.addresses import Undeliverable, check_address
from nightdesk.infra.models.endpoints import Endpoint, ModelProvider
from nightdesk.infra.models.faults import ModelError, ModelFault

ANSWER_SECONDS = 300
TIMEOUT = httpx2.Timeout(ANSWER_SECONDS, connect=10)
MAX_REPLY_BYTES = 16 * 2**20
_NO_KEY = "none"

# Else the library prints a banner and asks its makers for its newest version.
os.environ.update(PYDANTIC_AI_NO_BANNER="1", PYDANTIC_AI_NO_VERSION_CHECK="1")


def http_client(endpoint: Endpoint) -> httpx2.AsyncClient:
    """It follows no redirect, so a key goes to its own host alone."""
    before = [_refuse_link_local] if endpoint.base_url else []
    return httpx2.AsyncClient(
        timeout=TIMEOUT, event_hooks={"request": before, "response": [_refuse_redirect, _bound]}
    )


async def _refuse_redirect(response: httpx2.Response) -> None:
    if response.has_redirect_location:
        raise ModelError(ModelFault.REQUEST_REJECTED, "it redirects, so check the base URL")


async def _bound(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _Bounded(response.stream)


class _Bounded(httpx2.AsyncByteStream):
    """A server that ignores the limit on tokens must not fill the worker's memory."""

    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                raise ModelError(ModelFault.CUT_OFF, f"it ran past {MAX_REPLY_BYTES >> 20} MiB")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _refuse_link_local(request: httpx2.Request) -> None:
    try:
        for address in await _look_up(request.url.host):
            check_address(address)
    except Undeliverable:
        raise ModelError(ModelFault.ADDRESS_REFUSED) from None


async def _look_up(host: str) -> list[str]:
    try:
        return [str(found[4][0]) for found in await asyncio.get_running_loop().getaddrinfo(host, None)]
    except (OSError, UnicodeError):
        # Left to the connection, which may go through a proxy.
        return []


def model_client(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    """Only the provider in use is imported."""
    key, url = endpoint.api_key or _NO_KEY, endpoint.base_url
    match endpoint.provider:
        case ModelProvider.ANTHROPIC:
            from anthropic import AsyncAnthropic
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            url = url or "https://api.anthropic.com"
            anthropic = AsyncAnthropic(api_key=key, base_url=url, http_client=http, max_retries=0)
            return AnthropicModel(endpoint.name, provider=AnthropicProvider(anthropic_client=anthropic))
        case ModelProvider.GOOGLE:
            from pydantic_ai.models.google import GoogleModel
            from pydantic_ai.providers.google import GoogleProvider

            url = url or "https://generativelanguage.googleapis.com"
            google = GoogleProvider(api_key=key, base_url=url, http_client=http)
            return GoogleModel(endpoint.name, provider=google)
        case ModelProvider.OPENAI | ModelProvider.OPENAI_COMPATIBLE:
            from openai import AsyncOpenAI
            from pydantic_ai.models.openai import OpenAIChatModel
            from pydantic_ai.profiles.openai import OpenAIModelProfile
            from pydantic_ai.providers.openai import OpenAIProvider

            url = url or "https://api.openai.com/v1"
            openai = AsyncOpenAI(api_key=key, base_url=url, http_client=http, max_retries=0)
            # Other servers know the limit on an answer by its older name.
            profile = OpenAIModelProfile(
                openai_chat_supports_max_completion_tokens=endpoint.provider is ModelProvider.OPENAI
            )
            provider = OpenAIProvider(openai_client=openai)
            return OpenAIChatModel(endpoint.name, provider=provider, profile=profile)


def for_tools(model: Model) -> Model:
    """OpenAI's newer models take tools only through its Responses API, which is asked to keep nothing."""
    if not model.profile.get("openai_chat_function_tools_require_reasoning_off"):
        return model
    from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings

    assert model.provider is not None
    settings = OpenAIResponsesModelSettings(openai_store=False)
    return OpenAIResponsesModel(model.model_name, provider=model.provider, settings=settings)
