import pytest

from tests.limits.table import figure, limit
from tests.support.api import status_of_unfinished
from tests.support.caller import until

REPORT = {"title": "T", "content": "C", "type": "AUDIT", "status": "OK"}


def nested(depth):
    return {"a": nested(depth - 1) if depth > 1 else 1}


@pytest.mark.parametrize(
    ("most", "name", "values_of"),
    [
        (
            figure("Content sent inline"),
            "reportSubmit",
            lambda n: REPORT | {"content": "é" * (n // 2) + "." * (n % 2)},
        ),
        (figure("Metrics, as JSON"), "reportSubmit", lambda n: REPORT | {"metrics": {"a": "-" * (n - 9)}}),
        (figure("The nesting of metrics"), "reportSubmit", lambda n: REPORT | {"metrics": nested(n)}),
        (figure("A name in that path"), "fileWrite", lambda n: {"path": "a" * n, "content": "."}),
    ],
    ids=["content", "metrics", "nesting", "name"],
)
async def test_what_a_report_holds(cast, most, name, values_of):
    await cast.agent.do(name, **values_of(most))
    code, message = await cast.agent.refused(name, **values_of(most + 1))
    assert (code, str(most) in message) == ("INVALID", True)


@limit("A workspace's files")
async def test_an_upload_past_the_quota_is_refused_before_it_is_sent(cast, http, most):
    headers = cast.agent.headers | {"content-length": most + 1}
    assert await status_of_unfinished(http, "PUT /files/huge.bin", headers) == 413
    assert await cast.workspace("storage { quotaBytes }") == {"quotaBytes": most}


async def found(cast, search):
    return (await cast.workspace(f'reports(filter: {{search: "{search}"}}) {{ totalCount }}'))["totalCount"]


@limit("Distinct words of a report")
async def test_the_words_that_are_indexed(cast, most):
    await cast.agent.submit(title="w1", summary="w1", content=" ".join(f"w{n}" for n in range(1, most + 10)))
    # Its agent's name may be a word too.
    await until(lambda: found(cast, f"w{most - 1}"))
    assert await found(cast, f"w{most + 1}") == 0


@limit("Words of a search")
async def test_the_words_of_a_search(cast, most):
    words = [f"w{n}" for n in range(most)]
    await cast.agent.submit(content=" ".join(words))
    await until(lambda: found(cast, " ".join([*words, "absent"])))
    assert await found(cast, " ".join([*words[1:], "absent"])) == 0
