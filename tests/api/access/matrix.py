"""What a row of the access matrix is. Each `cases_*.py` holds one feature's rows."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.support.caller import mutation_of

OK, FORBIDDEN, NOT_FOUND, UNAUTHENTICATED = "OK", "FORBIDDEN", "NOT_FOUND", "UNAUTHENTICATED"
CALLERS = ("owner", "operator", "member", "outsider", "agent", "key", "sync", "anonymous")


def only(*allowed, outsider=NOT_FOUND, sync=NOT_FOUND, anonymous=UNAUTHENTICATED, **others):
    """Whoever else sees the workspace is forbidden; whoever does not finds nothing."""
    refused = dict.fromkeys(CALLERS, FORBIDDEN) | {"outsider": outsider, "sync": sync, "anonymous": anonymous}
    return refused | others | dict.fromkeys(allowed, OK)


# Who may act on something in the workspace.
READERS = only("owner", "operator", "member", "agent", "key")
REVIEWERS = only("owner", "operator", "member")
OPERATORS = only("owner", "operator")
ADMINS = only("owner")
RECORDERS = only("owner", "operator", "agent", "key")
# Who may act with no id given: the outsider does so in their own organisation.
ANY_PERSON = only("owner", "operator", "member", "outsider", sync=FORBIDDEN)
ANY_ADMIN = only("owner", "outsider", sync=FORBIDDEN)
ANY_RECORDER = only("owner", "operator", "outsider", "agent", "key", sync=FORBIDDEN)
ANY_READER = only("owner", "operator", "member", "outsider", "agent", "key", sync=FORBIDDEN)
EVERYONE = dict.fromkeys(CALLERS, OK)


@dataclass(frozen=True)
class Case:
    name: str
    expected: dict
    # cast -> values. It makes whatever the call acts on.
    given: Callable
    # (caller, values) -> outcome.
    call: Callable
    # Whether it names something in the workspace, which a member must not find once that is private.
    in_workspace: bool

    async def prepare(self, cast):
        values = self.given(cast)
        return values if isinstance(values, dict) else await values

    async def attempt(self, cast, caller):
        return await self.call(caller, await self.prepare(cast))


async def _nothing(cast):
    return {}


def _case(name, expected, call, given, in_workspace=None):
    return Case(
        name,
        expected,
        given,
        call,
        expected["outsider"] == NOT_FOUND if in_workspace is None else in_workspace,
    )


def _outcome(reply):
    if "errors" in reply:
        return reply["errors"][0]["extensions"]["code"]
    [value] = reply["data"].values()
    if isinstance(value, dict) and value.get("userErrors"):
        return value["userErrors"][0]["code"]
    return NOT_FOUND if value is None else OK


def query(name, document, expected, given=_nothing, **options):
    async def call(caller, values):
        return _outcome((await caller.post(document, **values)).json())

    return _case(f"Query.{name}", expected, call, given, **options)


def mutation(name, expected, given=_nothing, *, browser=False, **options):
    async def call(caller, values):
        document, variables = mutation_of(name, "", values)
        caller = getattr(caller, "browser", caller) if browser else caller
        return _outcome((await caller.post(document, **variables)).json())

    return _case(f"Mutation.{name}", expected, call, given, **options)


def subscription(name, document, expected, given=_nothing, **options):
    async def call(caller, values):
        if not caller.token:
            stream = await caller.http.post(
                "/graphql",
                json={"query": document, "variables": values},
                headers={"accept": "text/event-stream"},
            )
            return UNAUTHENTICATED if UNAUTHENTICATED in stream.text else stream.text
        async with caller.subscribe(document, **values) as stream:
            payload = (await stream.message())["payload"]
        return _outcome({"errors": payload} if isinstance(payload, list) else payload)

    return _case(f"Subscription.{name}", expected, call, given, **options)


def tool(name, expected, given=_nothing, **options):
    async def call(caller, values):
        if not caller.token:
            return UNAUTHENTICATED if (await caller.http.post("/mcp", json={})).status_code == 401 else OK
        result = await caller.tool(name, **values)
        return result.content[0].text.partition(":")[0] if result.is_error else OK

    return _case(f"Tool.{name}", expected, call, given, **options)


def route(method, path, expected, given=_nothing, **options):
    """`given` returns the request's `url`, and any further arguments for it."""

    async def call(caller, values):
        headers = caller.headers | values.pop("headers", {})
        response = await caller.http.request(method, **{"url": path} | values, headers=headers)
        return {401: UNAUTHENTICATED, 403: FORBIDDEN, 404: NOT_FOUND}.get(
            response.status_code, OK if response.status_code < 400 else response.text
        )

    return _case(f"{method} {path}", expected, call, given, **options)
