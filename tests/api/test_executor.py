from datetime import UTC, datetime
from enum import Enum
from types import SimpleNamespace

import strawberry
from hypothesis import given, settings
from hypothesis import strategies as st
from strawberry.scalars import JSON

from nightdesk.api.graphql.executor import Executor


@strawberry.enum
class Colour(Enum):
    RED = "red"


@strawberry.type
class Owner:
    name: str
    age: int | None


@strawberry.type
class Row:
    owner: Owner | None
    chief: Owner
    owners: list[Owner | None] | None
    id: strawberry.ID
    text: str | None
    whole_number: int | None
    number: float | None
    flag: bool | None
    colour: Colour | None
    time: datetime | None
    data: JSON | None

    @strawberry.field
    def resolved(self) -> str | None:
        return self.text

    @strawberry.field
    async def awaited(self) -> int | None:
        return self.whole_number

    @strawberry.field
    async def required(self) -> str:
        return self.text

    @strawberry.field
    async def repeated(self, times: int = 2) -> list["Row"]:
        return [self] * times

    @strawberry.field
    async def failing(self) -> str | None:
        if self.flag:
            raise ValueError("It is flagged")


@strawberry.type
class Query:
    rows: list[Row | None]


FIELDS = [
    *("__typename", "id", "text", "again: text", "wholeNumber", "number", "flag", "colour", "time", "data"),
    *("resolved", "awaited", "owner { name age }", "owner { __typename }", "chief { name }"),
    *("required", "failing", "repeated { id awaited owner { name } }"),
    *(
        "once: repeated(times: 1) { resolved repeated(times: 3) { failing } }",
        "no: repeated(times: 0) { id }",
    ),
    *("owners { __typename }", "owners { name }", "... on Row { flag @skip(if: true) id }"),
]
STOCK, OURS = strawberry.Schema(Query), strawberry.Schema(Query, execution_context_class=Executor)
# Right and wrong values for every field, so that errors are compared too.
VALUES = st.sampled_from(
    [
        None,
        "",
        "text",
        0,
        7,
        2**40,
        1.5,
        float("inf"),
        True,
        False,
        Colour.RED,
        {"a": [1]},
        datetime(2027, 1, 2, tzinfo=UTC),
    ]
)
OWNERS = st.none() | st.builds(SimpleNamespace, name=st.just("Ada") | VALUES, age=st.just(3) | VALUES)
RIGHT = dict.fromkeys(Row.__annotations__) | {"id": "x", "chief": SimpleNamespace(name="Ada")}
SCALARS = st.dictionaries(
    st.sampled_from(sorted(RIGHT.keys() - {"owner", "chief", "owners"})), VALUES, max_size=3
)
OBJECTS = st.fixed_dictionaries(
    {}, optional={"owner": OWNERS, "chief": OWNERS, "owners": st.lists(OWNERS, max_size=2)}
)
ROWS = st.none() | st.builds(
    lambda scalars, objects: SimpleNamespace(**RIGHT | scalars | objects), SCALARS, OBJECTS
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(FIELDS), min_size=1, max_size=8), st.lists(ROWS, max_size=3))
async def test_our_executor_answers_as_the_stock_one_does(fields, rows):
    async def answer(schema):
        result = await schema.execute(
            f"{{ rows {{ {' '.join(fields)} }} }}", root_value=SimpleNamespace(rows=rows)
        )
        # As text, so that the order of the fields counts.
        return repr(result.data), [error.formatted for error in result.errors or []]

    assert await answer(OURS) == await answer(STOCK)
