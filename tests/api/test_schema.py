from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from graphql import GraphQLObjectType, get_introspection_query

from nightdesk.api.graphql.schema import schema
from nightdesk.infra.tables import Table

COMMITTED = Path(__file__).parents[2] / "schema.graphql"


def test_the_committed_schema_is_the_one_that_is_served():
    assert COMMITTED.read_text() == schema.as_str() + "\n", (
        "Run: uv run python -m nightdesk.api.graphql.schema > schema.graphql"
    )


def test_every_field_is_described():
    types = [kind for kind in schema._schema.type_map.values() if isinstance(kind, GraphQLObjectType)]
    ours = [kind for kind in types if not kind.name.startswith("__")]
    assert [
        f"{kind.name}.{name}" for kind in ours for name, f in kind.fields.items() if not f.description
    ] == []


async def test_the_usual_introspection_query_is_within_the_limits(cast):
    described = await cast.agent.query(get_introspection_query(descriptions=True))
    assert "Report" in {kind["name"] for kind in described["types"]}


async def test_the_migrations_build_what_the_models_describe(desk):
    async with desk.database.engine.connect() as connection:
        drift = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), Table.metadata)
        )
    assert drift == []
