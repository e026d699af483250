import json

import pytest

REPORT = {"title": "Platform check", "content": "# Fine\n\nAll up.", "report_type": "standup", "status": "ok"}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_official_client_submits_a_report(cast, mode):
    async with cast.agent.mcp(mode=mode) as client:
        result = await client.call_tool("platform_submit_report", REPORT | {"metrics": {"errors": 0}})

    answer = result.structured_content
    assert json.loads(result.content[0].text) == answer
    report = await cast.owner.query(
        "query($id: ID!) { report(id: $id) { filePath viewUrl content metrics } }", id=answer["report_id"]
    )
    assert report == {
        "filePath": answer["file_path"],
        "viewUrl": answer["view_url"],
        "content": REPORT["content"],
        "metrics": {"errors": 0},
    }
    assert answer["view_url"].startswith(f"{cast.agent.url}/w/default/reports/rep_")


async def test_a_tool_states_its_fields_and_limits(cast):
    async with cast.agent.mcp() as client:
        tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}

    assert {"title", "report_type", "status"} <= set(tools["platform_submit_report"]["required"])
    issue = tools["report_issue"]["properties"]
    assert (issue["summary"]["maxLength"], issue["detail"]["maxLength"]) == (200, 4000)
    assert issue["kind"]["enum"] == ["tool_failure", "truncated", "api", "other"]
    assert "$ref" not in json.dumps(tools)


async def test_a_refusal_names_every_rule_that_is_broken_and_stores_nothing(cast):
    result = await cast.agent.tool(
        "platform_submit_report", title="x" * 256, content="Text", status="fine", colour="red"
    )

    assert result.is_error
    for rule in [
        "title must be at most 255 characters, and has 256",
        "report_type is required",
        "status must be 'ok', 'warning', 'critical' or 'info'",
        "colour is not a known field",
    ]:
        assert rule in result.content[0].text
    assert await cast.workspace("runs { totalCount }") == {"totalCount": 0}


async def test_an_unknown_tool_is_answered_with_those_that_exist(cast):
    result = await cast.agent.tool("submit")
    assert result.is_error and "platform_submit_report" in result.content[0].text


async def test_a_cookie_does_not_open_the_tools(cast, http):
    assert (await http.post("/mcp", json={}, headers=cast.owner.browser.headers)).status_code == 401
