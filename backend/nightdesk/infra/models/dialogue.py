"""A streamed exchange in which the model may call tools. Slow to load: import it once a line is open."""

from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any

from pydantic_ai import messages as parts
from pydantic_ai.direct import model_request_stream
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from nightdesk.infra.models.clients import for_tools
from nightdesk.infra.models.endpoints import Usage
from nightdesk.infra.models.faults import ModelError, ModelFault
from nightdesk.infra.models.line import Line, usage_of


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    # JSON, as the model wrote it.
    arguments: str


class Dialogue:
    def __init__(
        self, line: Line, instructions: str, tools: Sequence[tuple[str, str, dict[str, Any]]]
    ) -> None:
        """Each tool is a name, a description and a JSON schema."""
        self._line, self._model, self._instructions = line, for_tools(line.model), instructions
        self._messages: list[parts.ModelMessage] = []
        self._unsent: list[parts.ModelRequestPart] = []
        self._parameters = ModelRequestParameters(
            function_tools=[
                ToolDefinition(name=name, description=description, parameters_json_schema=schema)
                for name, description, schema in tools
            ]
        )
        # Of the latest step. None where the provider never began to answer, and so charges nothing.
        self.usage: Usage | None = None

    def say(self, text: str) -> None:
        self._unsent.append(parts.UserPromptPart(text))

    def recall(self, answer: str) -> None:
        """Takes `answer` as what the model replied to all that was said so far."""
        self._send()
        self._messages.append(parts.ModelResponse([parts.TextPart(answer)]))

    def give(self, call: ToolCall, result: str) -> None:
        self._unsent.append(parts.ToolReturnPart(call.name, result, call.id))

    async def step(self, hear: Callable[[str], None], *, max_tokens: int) -> list[ToolCall]:
        """One call of the model. It is made again only while no answer has begun."""
        self._send()
        self.usage = None
        async with AsyncExitStack() as stack:
            stream = await self._line.patiently(
                lambda: stack.enter_async_context(
                    model_request_stream(
                        self._model,
                        self._messages,
                        model_settings={"max_tokens": max_tokens},
                        model_request_parameters=self._parameters,
                        instrument=False,
                    )
                )
            )
            self.usage = Usage()
            with self._line.named_faults():
                async for event in stream:
                    match event:
                        case parts.PartStartEvent(part=parts.TextPart(content=text)):
                            hear(text)
                        case parts.PartDeltaEvent(delta=parts.TextPartDelta(content_delta=text)):
                            hear(text)
                response = stream.get()
        self._messages.append(response)
        return self._calls_in(response)

    def _send(self) -> None:
        self._messages.append(parts.ModelRequest(self._unsent, instructions=self._instructions))
        self._unsent = []

    def _calls_in(self, response: parts.ModelResponse) -> list[ToolCall]:
        # The library says "stop" for some streams that merely closed. Those have no usage either.
        ended = response.finish_reason and usage_of(response) != Usage()
        if not (ended or (response.provider_details or {}).get("finish_reason")):
            raise ModelError(ModelFault.CUT_OFF, "the provider ended it early")
        self.usage = usage_of(response)
        fault = {
            "length": ModelFault.CUT_OFF,
            "content_filter": ModelFault.REFUSED,
            "error": ModelFault.UNAVAILABLE,
        }
        if response.finish_reason in fault:
            raise ModelError(fault[response.finish_reason])
        return [
            ToolCall(call.tool_call_id, call.tool_name, call.args_as_json_str())
            for call in response.tool_calls
        ]
