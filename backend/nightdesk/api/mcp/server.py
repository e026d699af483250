from functools import partial
from importlib.metadata import version
from typing import Any

from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp_types import CallToolRequestParams, CallToolResult, ListToolsResult, TextContent
from starlette.requests import Request

from nightdesk.api.faults import mask
from nightdesk.api.http.bodies import MAX_BODY_BYTES, parse
from nightdesk.api.http.site import site_of
from nightdesk.api.mcp import chat, feedback, files, issues, reports
from nightdesk.domain.refusals import NotFound, Refusal

TOOLS = {
    tool.function.__name__: tool
    for feature in (feedback, reports, files, issues, chat)
    for tool in feature.TOOLS
}

_INSTRUCTIONS = (
    "Nightdesk is where you report to the people who run you. Begin each task with check_in, "
    "end it with platform_submit_report, and call report_issue when something needs a person."
)


def session_manager() -> StreamableHTTPSessionManager:
    server: Server[Any] = Server(
        "nightdesk",
        version=version("nightdesk"),
        instructions=_INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=_call_tool,
        get_tool_input_schema=lambda name: TOOLS[name].listing.input_schema if name in TOOLS else None,
    )
    # Its own host check stays off: a token is required, and `Guard` refuses other sites.
    return StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=MAX_BODY_BYTES
    )


async def _list_tools(*_: object) -> ListToolsResult:
    return ListToolsResult(tools=[tool.listing for tool in TOOLS.values()])


async def _call_tool(context: ServerRequestContext[Any], params: CallToolRequestParams) -> CallToolResult:
    request = context.request
    assert isinstance(request, Request)
    site = site_of(request)
    try:
        if (tool := TOOLS.get(params.name)) is None:
            raise NotFound(f"there is no such tool; there are {', '.join(TOOLS)}")
        input = await parse(request, tool.input, params.arguments or {})
        answer = await tool.answer(site.desk, request.state.actor, partial(site.url, request), input)
    except Refusal as refusal:
        return _error(refusal.code.name, refusal.message)
    except Exception as error:
        return _error(*mask(error, request.state.request_id))
    return CallToolResult(
        content=[TextContent(text=answer.model_dump_json())],
        structured_content=answer.model_dump(mode="json"),
    )


def _error(code: str, message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=f"{code}: {message}")], is_error=True)
