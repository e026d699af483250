"""No list costs a query a row: each field of each list's rows is asked for, and the statements are counted.

A page within a list is left out. It is one query for each row, and `limits.py` charges for that.
"""

from collections import Counter

from graphql import (
    Undefined,
    get_named_type,
    get_nullable_type,
    is_list_type,
    is_non_null_type,
    is_object_type,
)
from strawberry.schema.schema_converter import GraphQLCoreConverter

from nightdesk.api.graphql.schema import schema
from nightdesk.domain.access.models import Member
from nightdesk.domain.demo.filling import fill_demo
from tests.api.access.cases_issues import webhook
from tests.api.access.cases_judge import MODEL
from tests.support.caller import until
from tests.support.coach import Say
from tests.support.definitions import Folders, agent

ROWS = 3
# This is a study of its one row, which no screen asks of many. So is most of a workspace, which is left out.
STUDIES = {"HealthItem.impact"}
# This makes too few rows of these to tell.
TOO_FEW = {"JudgeError.item", "Receipt.agent"}


def askable(parent, arguments):
    """Its fields that need no argument or are given theirs, each with its label and how it is asked."""
    for name, field in parent.fields.items():
        label = f"{parent.name}.{name}"
        required = (is_non_null_type(it.type) and it.default_value is Undefined for it in field.args.values())
        if label in arguments or not any(required):
            yield label, name + arguments.get(label, ""), field


def lists(arguments):
    """For each field that is a list of objects, the shortest way to it and the type of its rows."""
    ways, met = [([], schema._schema.query_type)], {"Query.workspaces"}
    for way, parent in ways:
        for label, asked, field in askable(parent, arguments):
            kind = get_named_type(field.type)
            if is_object_type(kind) and label not in met:
                met.add(label)
                ways.append(([*way, asked], kind))
                if is_list_type(get_nullable_type(field.type)):
                    yield [*way, asked], kind


def resolved_fields(kind, arguments):
    return {
        label: f"{asked} {{ __typename }}" if is_object_type(get_named_type(field.type)) else asked
        for label, asked, field in askable(kind, arguments)
        if not field.extensions[GraphQLCoreConverter.DEFINITION_BACKREF].is_basic_field
    }


def count_rows(data, depth):
    if isinstance(data, list):
        return sum(count_rows(each, depth) for each in data)
    return 0 if data is None else count_rows(*data.values(), depth - 1) if depth else 1


async def the_demo(cast, desk):
    async with desk.write() as uow:
        await fill_demo(uow, await uow.db.get_one(Member, (cast.organisation_id, cast.owner.id)))
    found = await cast.owner.query(
        '{ workspace(slug: "demo") { healthItems(filter: {search: "cite-sources"}) { nodes { id } } } }'
    )
    item_id = found["healthItems"]["nodes"][0]["id"]
    return {"Query.workspace": '(slug: "demo")', "Query.healthItem": f'(id: "{item_id}")'}


async def what_the_demo_lacks(cast, provider, folders):
    owner, here = cast.owner, {"workspaceId": cast.workspace_id}
    await owner.do("operatorSet", **here, userId=cast.member.id)
    for number in range(ROWS):
        await owner.do("workspaceCreate", name=f"other-{number}")
        await owner.do("agentMessagePost", workspace=f"other-{number}", agent="Scout", content="@user Hello")
        await owner.do("invitationCreate")
        await cast.sync.do("evalResultRecord", eval=f"other-{number}", passRate=1)
        await owner.do("modelAdd", **MODEL, baseUrl=provider.url)
        await owner.do("tokenCreate", **here, kind="WORKSPACE", name="Fleet")
        await owner.do("alertDestinationCreate", **webhook(cast))
        await folders.sync(agent("scout", f"Draft {number}."))
        await folders.sync(agent(f"other-{number}"), name=f"folder-{number}")
    items = await folders.items("id version")
    provider.script = Say(["Because."])
    for item in items.values():
        await owner.do("editPropose", itemId=item["id"], baseVersion=item["version"], content="Hello")
        talk = (await owner.do("coachStart", "conversation { id }", itemId=item["id"]))["id"]
        await ask_coach(owner, talk)
    for _ in range(ROWS - 1):
        await ask_coach(owner, talk)
    return {
        "Query.workspace": '(slug: "default")',
        "Query.healthItem": f'(id: "{items["scout"]["id"]}")',
        "Query.coachConversation": f'(id: "{talk}")',
    }


async def ask_coach(person, id):
    async def has_answered():
        found = await person.query(
            "query($id: ID!) { coachConversation(id: $id) { turns { status } } }", id=id
        )
        return found["turns"][-1]["status"] == "DONE"

    await person.do("coachAsk", conversationId=id, question="Why?")
    await until(has_answered)


async def test_no_field_of_any_list_costs_a_query_a_row(cast, desk, provider, tmp_path, statements):
    async def ask(way, selection):
        statements.clear()
        data = await cast.owner.browser.query("{ " + " { ".join([*way, selection]) + " }" * (len(way) + 1))
        return count_rows(data, len(way) - 1), Counter(statements)

    met, tried, costly = set(), set(), set()
    for arguments in (
        await the_demo(cast, desk),
        await what_the_demo_lacks(cast, provider, Folders(cast, tmp_path)),
    ):
        for way, kind in lists(arguments):
            fields = {
                label: it for label, it in resolved_fields(kind, arguments).items() if label not in tried
            }
            met |= fields.keys()
            if fields and (bare := await ask(way, "__typename"))[0] >= ROWS:
                for label, selection in fields.items():
                    tried.add(label)
                    more = (await ask(way, selection))[1] - bare[1]
                    if max(more.values(), default=0) >= ROWS:
                        costly.add(label)
    assert (costly, met - tried) == (STUDIES, TOO_FEW)
