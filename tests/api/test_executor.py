from datetime import UTC, datetime
from enum import Enum
from types import SimpleNamespace

import strawberry
from hypothesis import given
from hypothesis import strategies as st
from strawberry.scalars import JSON

from nightdesk.api.graphql.executor import Executor


@strawberry.enum
class Colour(Enum):
    RED = "red"


@strawberry.type
class Row:
    id: strawberry.ID
    text: str | None
    whole_number: int | None
    number: float | None
    flag: bool | None
    colour: Colour | None
    time: datetime | None
    data: JSON | None


@strawberry.type
class Query:
    rows: list[Row | None]


QUERY = "{ rows { __typename id text again: text wholeNumber number flag colour time data } }"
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
ROWS = st.fixed_dictionaries({}, optional=dict.fromkeys(Row.__annotations__, VALUES))


@given(st.lists(ROWS, max_size=3))
def test_our_executor_answers_as_the_stock_one_does(rows):
    root = SimpleNamespace(rows=[SimpleNamespace(**{"id": "x"} | row) for row in rows])
    stock, ours = (schema.execute_sync(QUERY, root_value=root) for schema in (STOCK, OURS))
    assert (ours.data, [e.formatted for e in ours.errors or []]) == (
        stock.data,
        [e.formatted for e in stock.errors or []],
    )
