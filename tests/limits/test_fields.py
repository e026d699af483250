"""Every text and list of every input has a limit, which is in the page and holds at its edge."""

import pytest
from graphql import get_named_type, get_nullable_type, is_enum_type, is_input_object_type, is_list_type

from nightdesk.api.graphql.schema import schema
from tests.limits.table import figure
from tests.support.caller import mutation_of

# For each row, its fields: by name, or as `Type.name` where that name has several limits.
TEXTS = {
    "A time zone": "timezone",
    "An id, a version": "baseVersion provider fileType",
    "A name or handle": "name handle agent workspace toolName InvitationCreate.note requiredSections",
    "An issue's summary": "IssueReport.summary schedule HealthItemFilter.search Step.name ModelAdd.name "
    "ModelUpdate.name model workflow worker itemName failedStep threadId secret",
    "A title": "title idempotencyKey",
    "An edit's summary": "EditPropose.summary",
    "A report's summary": "summary search baseUrl",
    "An agent's description": "AgentCreate.description AgentUpdate.description reason Signal.detail password "
    "currentPassword newPassword",
    "A file's path": "FileWrite.path filePath",
    "An eval's name": "eval Item.name Item.description ItemReference.name part plugin code message secrets "
    "displayName Traits.model Traits.timezone event tools paths agents steps schedules",
    "An issue's detail": "detail note notes command error description Action.result apiKey url",
    "A synced path": "path aliases",
    "A synced item's key": "key",
    "A question to the coach": "question request",
    "A chat message": "MessagePost.content AgentMessagePost.content",
    "A step's input or output": "input output result",
    "An editable file": "EditPropose.content",
    "A synced file": "Item.content SupportFile.content",
    "Content sent inline": "content",
}
LISTS = {
    "A routine's sections": "requiredSections metricBounds triggers kinds",
    "Feedback to acknowledge": "feedback",
    "Attachments": "attachments reportIds",
    "Workspaces to invite to": "workspaceIds shown",
    "Findings; actions": "findings actions secrets aliases references tools paths agents Traits.steps "
    "schedules",
    "Issues to resolve": "issueIds",
    "Steps; signals": "steps signals itemIds skip",
    "A sync's items": "items supportFiles",
    "A sync's unchanged": "unchanged",
}
# These must fit a pattern, which bounds them.
PATTERNED = {"digest", "location", "unchanged", "traceId", "lineEnds"}
SAMPLES = {
    "Int": 1,
    "Float": 1,
    "Boolean": False,
    "DateTime": "2026-01-01T00:00:00Z",
    "ID": "x",
    "String": "0" * 16,
}


def sample(type):
    """The least value that GraphQL takes."""
    type = get_nullable_type(type)
    if is_list_type(type):
        return [sample(type.of_type)]
    if is_input_object_type(type):
        return {name: sample(field.type) for name, field in type.fields.items() if str(field.type)[-1] == "!"}
    return next(iter(type.values)) if is_enum_type(type) else SAMPLES[type.name]


def with_value(type, path, value):
    type = get_nullable_type(type)
    if not path and (isinstance(value, list) or not is_list_type(type)):
        return value
    if is_list_type(type):
        return [with_value(type.of_type, path, value)]
    return sample(type) | {path[0]: with_value(type.fields[path[0]].type, path[1:], value)}


def fields_of(type, path=()):
    for name, field in type.fields.items():
        yield f"{type.name.removesuffix('Input')}.{name}", (*path, name), field.type
        if is_input_object_type(inner := get_named_type(field.type)):
            yield from fields_of(inner, (*path, name))


def attempt_of(name, input):
    async def attempt(caller, path, value):
        document, variables = mutation_of(name, "", with_value(input, path, value))
        reply = (await caller.post(document, **variables)).json()
        return [error["message"] for error in reply.get("errors") or reply["data"][name]["userErrors"]]

    return attempt


def asking_of(query, input):
    async def ask(caller, path, value):
        document = f"query($input: {input.name}!) {{ {query} }}"
        reply = await caller.post(document, input=with_value(input, path, value))
        return [error["message"] for error in reply.json().get("errors", [])]

    return ask


TYPES = schema._schema.type_map
FILTERED = 'workspace(slug: "default") { %s(filter: $input) { totalCount } }'
QUERIES = {
    "FixPromptInput": "fixPrompt(input: $input)",
    "ReportFilter": FILTERED % "reports",
    "RunFilter": FILTERED % "runs",
    "HealthItemFilter": FILTERED % "healthItems",
}
SENDERS = {TYPES[name]: asking_of(query, TYPES[name]) for name, query in QUERIES.items()} | {
    (input := get_named_type(field.args["input"].type)): attempt_of(name, input)
    for name, field in TYPES["Mutation"].fields.items()
    if "input" in field.args
}
FIELDS = {name: (send, *place) for input, send in SENDERS.items() for name, *place in fields_of(input)}


def row_of(field, rows):
    places = {name: row for row, names in rows.items() for name in names.split()}
    return places.get(field) or places.get(field.partition(".")[2])


TEXT_ROWS = {
    name: "An id, a version" if kind == "ID" else row_of(name, TEXTS)
    for name, (_, path, type) in FIELDS.items()
    if (kind := get_named_type(type).name) in ("ID", "String") and path[-1] not in PATTERNED
}
LIST_ROWS = {name: row_of(name, LISTS) for name, (*_, type) in FIELDS.items() if str(type).startswith("[")}


def test_no_input_and_no_field_is_left_out():
    inputs = {type.name.removesuffix("Input") for type in TYPES.values() if is_input_object_type(type)}
    assert {name.partition(".")[0] for name in FIELDS} == inputs
    assert [name for rows in (TEXT_ROWS, LIST_ROWS) for name, row in rows.items() if row is None] == []


async def misfits(caller, names, most, value_of):
    """Those of the fields that are not refused one past `most`, by a message that names it."""
    found = {}
    for name in names:
        send, path, type = FIELDS[name]
        messages = await send(caller, path, value_of(type, most + 1))
        if not any(f"at most {most} " in message for message in messages):
            found[name] = [message[:200] for message in messages]
    return found


@pytest.mark.parametrize(("row", "most"), [(row, figure(row)) for row in TEXTS])
async def test_a_text(cast, row, most):
    names = [name for name in TEXT_ROWS if TEXT_ROWS[name] == row]
    assert names and await misfits(cast.owner.browser, names, most, lambda _, length: "-" * length) == {}


@pytest.mark.parametrize(("row", "most"), [(row, figure(row)) for row in LISTS])
async def test_a_list(cast, row, most):
    names = [name for name in LIST_ROWS if LIST_ROWS[name] == row]
    assert (
        names
        and await misfits(cast.owner.browser, names, most, lambda type, count: sample(type) * count) == {}
    )
