from functools import cache

from tests.api.access.matrix import (
    ADMINS,
    ANY_ADMIN,
    ANY_PERSON,
    ANY_READER,
    FORBIDDEN,
    OPERATORS,
    REVIEWERS,
    mutation,
    only,
    query,
    subscription,
)
from tests.support.provider import KEY, Provider

MODEL = {"provider": "OPENAI_COMPATIBLE", "name": "local", "apiKey": KEY}
MODEL_ADMINS = only("owner", sync=FORBIDDEN)


@cache
def provider_url():
    """One scripted provider, which lasts as long as the tests."""
    return Provider().__enter__().url


def new_model(_):
    return MODEL | {"baseUrl": provider_url()}


async def workspace(cast):
    await cast.owner.do("modelAdd", **new_model(cast))
    return {"workspaceId": cast.workspace_id}


async def check(cast):
    return await cast.owner.do("healthCheckStart", "check { id }", **await workspace(cast))


def model(key):
    async def given(cast):
        return {key: (await cast.owner.do("modelAdd", "model { id }", **new_model(cast)))["id"]}

    return given


async def checked(cast):
    await check(cast)
    return {"id": cast.workspace_id}


async def sample(cast):
    return await model("modelId")(cast) | {"kinds": ["RULE"]}


CASES = [
    query("models", "{ models { id } }", ANY_PERSON),
    query("modelSpending", "{ modelSpending { calls } }", ANY_READER | {"sync": "OK"}),
    mutation("modelAdd", ANY_ADMIN, new_model),
    mutation("modelUpdate", MODEL_ADMINS, model("modelId"), in_workspace=False),
    mutation("modelMakeDefault", MODEL_ADMINS, model("id"), in_workspace=False),
    mutation("modelRemove", MODEL_ADMINS, model("id"), in_workspace=False),
    mutation("modelTest", MODEL_ADMINS, model("id"), in_workspace=False),
    mutation("calibrationStart", MODEL_ADMINS, sample, in_workspace=False),
    query("rubrics", "{ rubrics { kind } }", ANY_READER | {"sync": "OK"}),
    mutation("healthCheckStart", OPERATORS, workspace),
    mutation("healthCheckStop", OPERATORS, check),
    mutation("judgeSettingsUpdate", ADMINS, workspace),
    subscription(
        "healthProgress",
        "subscription($id: ID!) { healthProgress(workspaceId: $id) { id } }",
        REVIEWERS,
        checked,
    ),
]
