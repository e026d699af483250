import pytest
from sqlalchemy import text

from nightdesk.domain.model_keys.models import Model, SpendingPurpose
from nightdesk.domain.model_keys.spending import record_call
from nightdesk.infra.models import Usage
from tests.support.provider import KEY

HOSTED = {"provider": "ANTHROPIC", "name": "claude-sonnet-4-5", "apiKey": KEY}


async def add(cast, selection="id", **values):
    return await cast.owner.do("modelAdd", f"model {{ {selection} }}", **values)


async def defaults(cast):
    return [
        model["name"]
        for model in await cast.owner.query("{ models { name isDefault } }")
        if model["isDefault"]
    ]


async def test_a_key_is_stored_encrypted_and_trimmed(cast, desk):
    model = await add(cast, "id hasKey", **HOSTED | {"apiKey": f" {KEY}\n"})
    async with desk.read() as uow:
        row = await uow.db.get(Model, model["id"])
        dump = await uow.db.scalar(text("SELECT models::text FROM models WHERE id = :id"), {"id": row.id})
    assert model["hasKey"]
    assert desk.vault.decrypt(row.sealed_key) == KEY
    assert KEY not in dump
    assert KEY.encode().hex() not in dump


async def test_there_is_always_one_default(cast):
    _, second, _ = [await add(cast, **HOSTED | {"name": name}) for name in ("first", "second", "third")]
    assert await defaults(cast) == ["first"]
    for _ in range(2):
        await cast.owner.do("modelMakeDefault", **second)
        assert await defaults(cast) == ["second"]
    await cast.owner.do("modelRemove", **second)
    assert await defaults(cast) == ["first"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"apiKey": None}, "apiKey is required"),
        ({"apiKey": "two words"}, "apiKey must hold no spaces"),
        ({"provider": "OPENAI_COMPATIBLE"}, "baseUrl is required"),
        ({"baseUrl": "localhost:11434"}, "baseUrl must look like"),
        ({"baseUrl": "http://localhost:99999"}, "baseUrl must look like"),
        ({"baseUrl": "http://me:secret@localhost"}, "baseUrl must hold no credentials"),
        ({"inputUsdPerMillion": 1}, "outputUsdPerMillion is required"),
        ({"parallelCalls": 0}, "parallelCalls must be greater"),
        # Adding a model connects to nothing.
        *(
            ({"baseUrl": f"http://{host}/v1"}, "baseUrl must not be a link-local")
            for host in ("169.254.0.9", "[fe80::9]")
        ),
    ],
)
async def test_a_bad_model_is_refused_by_its_field(cast, values, message):
    code, said = await cast.owner.refused("modelAdd", **HOSTED | values)
    assert (code, said[: len(message)]) == ("INVALID", message)


async def test_a_stored_key_is_never_sent_to_a_new_url(cast, provider):
    change = {"modelId": (await add(cast, **HOSTED))["id"], "baseUrl": provider.url}
    assert "entered again" in (await cast.owner.refused("modelUpdate", **change))[1]
    assert await cast.owner.do("modelUpdate", "model { hasKey }", **change, apiKey="") == {"hasKey": False}


async def test_only_admins_see_a_base_url(cast, provider):
    await add(cast, **provider.model())
    assert await cast.owner.query("{ models { baseUrl } }") == [{"baseUrl": f"{provider.url}/v1"}]
    assert await cast.operator.query("{ models { baseUrl } }") == [{"baseUrl": None}]


async def test_list_prices_are_for_a_providers_own_endpoint_alone(cast, provider):
    assert await add(cast, "isPriced", **HOSTED) == {"isPriced": True}
    assert await add(cast, "isPriced", **HOSTED | {"name": "unheard-of"}) == {"isPriced": False}
    assert await add(cast, "isPriced", **HOSTED | {"baseUrl": provider.url}) == {"isPriced": False}
    priced = await add(cast, **provider.model())
    cleared = await cast.owner.do("modelUpdate", "model { isPriced }", modelId=priced["id"], clearPrices=True)
    assert cleared == {"isPriced": False}


async def test_the_ledger_sums_known_costs_counts_unknown_ones_and_outlives_the_model(cast, desk, provider):
    added = await add(cast, **provider.model())
    async with desk.read() as uow:
        model = await uow.db.get(Model, added["id"])
    await cast.owner.do("modelRemove", **added)
    async with desk.write() as uow:
        for usage in Usage(1000, 200), Usage():
            await record_call(uow, model, SpendingPurpose.COACH, usage, cast.workspace_id)
    assert await cast.workspace("modelSpending { purpose calls unpricedCalls costUsd }") == [
        {"purpose": "COACH", "calls": 2, "unpricedCalls": 1, "costUsd": 0.002}
    ]
    assert await cast.operator.query("{ modelSpending { calls } }") == []
