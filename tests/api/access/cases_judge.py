from tests.api.access.matrix import ANY_ADMIN, ANY_PERSON, ANY_READER, FORBIDDEN, mutation, only, query

# Nothing here calls it.
MODEL = {"provider": "OPENAI_COMPATIBLE", "name": "local", "baseUrl": "http://127.0.0.1:9/v1"}
MODEL_ADMINS = only("owner", sync=FORBIDDEN)


def model(key):
    async def given(cast):
        return {key: (await cast.owner.do("modelAdd", "model { id }", **MODEL))["id"]}

    return given


CASES = [
    query("models", "{ models { id } }", ANY_PERSON),
    query("modelSpending", "{ modelSpending { calls } }", ANY_READER | {"sync": "OK"}),
    mutation("modelAdd", ANY_ADMIN, lambda _: MODEL),
    mutation("modelUpdate", MODEL_ADMINS, model("modelId"), in_workspace=False),
    mutation("modelMakeDefault", MODEL_ADMINS, model("id"), in_workspace=False),
    mutation("modelRemove", MODEL_ADMINS, model("id"), in_workspace=False),
]
