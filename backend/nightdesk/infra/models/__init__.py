"""The one way to call a model: `async with connect(endpoint) as line`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from nightdesk.infra.models.endpoints import Endpoint, ModelProvider, Reply, Usage
from nightdesk.infra.models.faults import ModelError, ModelFault

if TYPE_CHECKING:
    from nightdesk.infra.models.line import Line

__all__ = ["Endpoint", "ModelError", "ModelFault", "ModelProvider", "Reply", "Usage", "connect"]


@asynccontextmanager
async def connect(endpoint: Endpoint) -> AsyncIterator["Line"]:
    def build() -> "Line":
        from nightdesk.infra.models.line import Line

        return Line(endpoint)

    # The client libraries take seconds to import, and the server must go on answering meanwhile.
    line = await asyncio.to_thread(build)
    async with line.http:
        yield line
