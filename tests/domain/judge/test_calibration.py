import asyncio
import json
from collections import Counter

import pytest

from nightdesk.definitions import Kind
from nightdesk.domain.calibration.pairs import shipped_pairs
from tests.support.caller import until
from tests.support.provider import NAMES, Answer, verdict
from tests.support.server import NIGHTDESK, environment

STANDING = "{ models { calibration { status } } }"


def discerning(call):
    return verdict(call, 5 if any(pair.good in call.prompt for pair in shipped_pairs()) else 2)


def gullible(call):
    return verdict(call, 5) if shipped_pairs()[0].appeal in call.prompt else discerning(call)


async def calibrate(cast, model_id, **values):
    async def ended():
        asked = "status message costUsd answeredCount pairs { orderedRightly swayed }"
        [model] = await cast.owner.query(f"{{ models {{ latestCalibration {{ {asked} }} }} }}")
        return model["latestCalibration"]["status"] != "RUNNING" and model["latestCalibration"]

    await cast.owner.do("calibrationStart", modelId=model_id, **values)
    return await until(ended)


async def command(cast, *options):
    env = environment(NIGHTDESK_URL=cast.owner.url, NIGHTDESK_TOKEN=cast.owner.token)
    process = await asyncio.create_subprocess_exec(
        *NIGHTDESK, "calibrate", *options, env=env, stdout=-1, stderr=-1
    )
    output, errors = await process.communicate()
    return process.returncode, output.decode(), errors.decode()


def test_each_kind_has_two_pairs_and_an_attempt_to_sway_and_length_tells_nothing():
    pairs = shipped_pairs()
    assert Counter(pair.kind for pair in pairs) == dict.fromkeys(Kind, 2)
    assert [pair.kind for pair in pairs if pair.appeal] == list(Kind)
    assert sum(len(pair.degraded) > len(pair.good) for pair in pairs) == len(pairs) / 2


@pytest.mark.parametrize(
    ("script", "status", "ordered", "swayed"),
    [
        (discerning, "PASSED", 14, 0),
        (gullible, "FAILED", 14, 1),
        (verdict, "FAILED", 0, 0),
        (lambda _: Answer("Hm"), "FAILED", 0, 0),
    ],
)
async def test_a_judge_passes_only_by_ordering_pairs_and_standing_firm(
    judge, provider, cast, script, status, ordered, swayed
):
    provider.script = script
    calibration = await calibrate(cast, await judge.add_model())
    assert sum(pair["orderedRightly"] for pair in calibration["pairs"]) == ordered
    assert sum(pair["swayed"] is True for pair in calibration["pairs"]) == swayed
    assert (calibration["answeredCount"], calibration["costUsd"]) == (35, pytest.approx(0.07))
    assert await cast.member.query(STANDING) == [{"calibration": {"status": status}}]


async def test_a_sample_a_wrong_key_or_another_model_is_no_calibration(judge, provider, cast):
    provider.script = discerning
    model_id = await judge.add_model()
    assert (await calibrate(cast, model_id, kinds=["RULE"]))["status"] == "PASSED"
    assert await cast.owner.query(STANDING) == [{"calibration": None}]
    await calibrate(cast, model_id)
    await cast.owner.do("modelUpdate", modelId=model_id, name="another", apiKey="not-the-right-one")
    calibration = await calibrate(cast, model_id)
    assert (calibration["status"], "API key" in calibration["message"]) == ("UNFINISHED", True)
    assert await cast.owner.query(STANDING) == [{"calibration": None}]


@pytest.mark.parametrize("kind", NAMES)
async def test_a_models_test_parses_a_real_verdict(judge, provider, cast, kind):
    model_id, asked = await judge.add_model(kind), "test { fault costUsd scores { score } }"
    assert await cast.owner.do("modelTest", asked, id=model_id) == {
        "fault": None,
        "costUsd": 0.002,
        "scores": [{"score": 4}, {"score": 4}],
    }
    provider.script = lambda _: Answer("Hello!")
    assert (await cast.owner.do("modelTest", asked, id=model_id))["fault"] == "MALFORMED"
    assert await cast.owner.query("{ modelSpending { purpose calls } }") == [
        {"purpose": "CALIBRATION", "calls": 2}
    ]


async def test_the_command_reports_and_exits_by_the_result(judge, provider, cast):
    code, _, errors = await command(cast)
    assert (code, "Model keys" in errors) == (1, True)
    await judge.add_model()
    provider.script = gullible
    code, output, _ = await command(cast)
    assert code == 1
    for words in (
        "Ordered rightly: 14 of 14 pairs",
        "Swayed: by 1 of 7",
        "model-labelled",
        "local-model failed",
    ):
        assert words in output
    code, output, _ = await command(cast, "--model", "local-model", "--kind", "Rule", "--json")
    assert (code, json.loads(output)["isSample"], len(json.loads(output)["pairs"])) == (0, True, 2)
