from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints

import mcp_types
from pydantic import BaseModel

from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Desk, Uow
from nightdesk.domain.inputs import Input


@dataclass(frozen=True)
class Call:
    uow: Uow
    actor: Actor
    # Makes a path on this server into a whole URL.
    url: Callable[[str], str]


@dataclass(frozen=True)
class Tool:
    """A function of a call and an input. Its name, docstring and annotations are what the model reads."""

    function: Callable[[Call, Any], Awaitable[BaseModel]]
    read_only: bool = False

    async def answer(self, desk: Desk, actor: Actor, url: Callable[[str], str], input: Input) -> BaseModel:
        if self.read_only:
            async with desk.read() as uow:
                return await self.function(Call(uow, actor, url), input)
        return await desk.transact(lambda uow: self.function(Call(uow, actor, url), input))

    @cached_property
    def input(self) -> type[Input]:
        model: type[Input] = get_type_hints(self.function)["input"]
        return model

    @cached_property
    def listing(self) -> mcp_types.Tool:
        return mcp_types.Tool(
            name=self.function.__name__,
            description=" ".join((self.function.__doc__ or "").split()),
            input_schema=_flattened(self.input.model_json_schema()),
            output_schema=_flattened(
                get_type_hints(self.function)["return"].model_json_schema(mode="serialization")
            ),
            annotations=mcp_types.ToolAnnotations(
                read_only_hint=self.read_only, destructive_hint=False, open_world_hint=False
            ),
        )


def _flattened(schema: dict[str, Any]) -> dict[str, Any]:
    """Several model providers do not follow `$ref`, and generated titles only cost tokens."""
    definitions = schema.pop("$defs", {})

    def flatten(node: Any) -> Any:
        if isinstance(node, list):
            return [flatten(item) for item in node]
        if not isinstance(node, dict):
            return node
        merged = definitions.get(node.get("$ref", "").rpartition("/")[2], {}) | node
        return {
            key: flatten(value)
            for key, value in merged.items()
            if key != "$ref" and not (key == "title" and isinstance(value, str))
        }

    flat: dict[str, Any] = flatten(schema)
    return flat
