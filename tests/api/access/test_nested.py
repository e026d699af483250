"""The matrix has the root fields. Below them, what an agent may ask of its workspace is an allow-list too."""

import pytest
from graphql import get_named_type, is_leaf_type

from nightdesk.api.graphql.schema import schema

FOR_AGENTS = {
    *("id", "createdAt", "slug", "name", "visibility", "isDemo", "storage"),
    *("agents", "agent", "reports", "reportStats", "runs", "issues", "feed"),
}
EMPTY_FOR_AGENTS = {"viewerRole": None, "keys": [], "alertDestinations": []}


@pytest.mark.parametrize("caller", ["agent", "key"])
async def test_an_agent_is_forbidden_every_other_field_of_its_workspace(cast, caller):
    hook = {"kind": "WEBHOOK", "url": "http://127.0.0.1/never-called", "triggers": []}
    await cast.owner.do("alertDestinationCreate", workspaceId=cast.workspace_id, **hook)
    arguments = {"agent": '(name: "Scout")', "standupSummary": f'(agentId: "{cast.colleague.id}")'}
    answers = {}
    for name, field in schema._schema.get_type("Workspace").fields.items():
        selection = "" if is_leaf_type(get_named_type(field.type)) else "{ __typename }"
        query = f'{{ workspace(slug: "default") {{ {name}{arguments.get(name, "")} {selection} }} }}'
        reply = (await getattr(cast, caller).post(query)).json()
        if "errors" in reply:
            assert (name, reply["errors"][0]["extensions"]["code"]) == (name, "FORBIDDEN")
        else:
            answers[name] = reply["data"]["workspace"][name]
    assert {name: answer for name, answer in answers.items() if name not in FOR_AGENTS} == EMPTY_FOR_AGENTS
    assert answers.keys() > FOR_AGENTS
