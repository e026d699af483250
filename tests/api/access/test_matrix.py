"""Every operation of every door, against every kind of caller."""

from importlib import import_module
from pathlib import Path

import pytest
from starlette.routing import Route

from nightdesk.api.graphql.schema import schema
from nightdesk.api.mcp.server import TOOLS
from nightdesk.app import create_app
from tests.api.access.matrix import CALLERS, NOT_FOUND, OK
from tests.support.cast import Cast

MODULES = sorted(Path(__file__).parent.glob("cases_*.py"))
CASES = [case for module in MODULES for case in import_module(f"tests.api.access.{module.stem}").CASES]


def test_no_operation_is_missing_from_the_matrix(desk):
    roots = ("Query", "Mutation", "Subscription")
    fields = {f"{root}.{field}" for root in roots for field in schema._schema.get_type(root).fields}
    routes = {
        f"{method} {route.path}"
        for route in create_app(desk, public_url=None).routes
        if isinstance(route, Route) and not route.path.startswith(("/graphql", "/mcp"))
        for method in route.methods - {"HEAD"}
    }
    assert {case.name for case in CASES} == fields | routes | {f"Tool.{name}" for name in TOOLS}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
async def test_each_caller_gets_what_their_rights_allow(case, cast, desk, http):
    outcomes = {}
    for name in CALLERS:
        outcomes[name] = await case.attempt(cast, getattr(cast, name))
        if outcomes[name] == OK and case.name.startswith("Mutation"):
            cast = await Cast.gather(desk, http)
    assert outcomes == case.expected


@pytest.mark.parametrize("case", [case for case in CASES if case.in_workspace], ids=lambda case: case.name)
async def test_a_member_finds_nothing_in_a_private_workspace(case, cast):
    await cast.owner.do("workspaceUpdate", workspaceId=cast.workspace_id, visibility="PRIVATE")
    assert await case.attempt(cast, cast.member) == NOT_FOUND
