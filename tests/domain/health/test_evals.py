from datetime import UTC, datetime, timedelta

import pytest

from tests.support.definitions import agent, evaluation

TEAM = agent("scout") | agent("bare")


async def stale(folders):
    return {name for name, evals in (await folders.facts("evals { stale }")).items() if evals["stale"]}


async def test_the_last_result_counts_for_the_eval_and_for_the_agent_that_it_names(folders, cast):
    await folders.sync(TEAM | evaluation("smoke", "scout") | evaluation("deep", "scout"))
    for name, passed, cases in ("smoke", 0, 2), ("Checks smoke", 2, 2), ("deep", 4, 8):
        await cast.sync.do("evalResultRecord", eval=name, passed=passed, cases=cases)

    assert await folders.facts("evals { covered passRate }") == {
        "bare": {"covered": False, "passRate": None},
        "scout": {"covered": True, "passRate": 0.6},
        "smoke": {"covered": True, "passRate": 1},
        "deep": {"covered": True, "passRate": 0.5},
    }


async def test_a_result_can_name_its_agent_and_needs_no_eval_file(folders, cast):
    await folders.sync(TEAM)
    await cast.sync.do("evalResultRecord", eval="elsewhere", agent="Bare", passRate=0.25)

    assert (await folders.facts("evals { covered passRate }"))["bare"] == {"covered": True, "passRate": 0.25}
    assert await folders.health("undefinedEvalResults { evalName }") == [{"evalName": "elsewhere"}]


async def test_each_day_has_the_pass_rate_that_stood_at_its_end(folders, cast):
    await folders.sync(TEAM | evaluation("smoke", "scout") | evaluation("deep", "scout"))
    midnight = datetime.now(UTC).replace(hour=0, minute=0, second=0)
    for name, days_ago, rate in [
        ("smoke", 50, 1),
        ("smoke", 40, 0.5),
        ("smoke", 1.9, 1),
        ("smoke", 1.1, 0),
        ("deep", 9, 1),
        ("elsewhere", 0, 0.25),
    ]:
        ran_at = (midnight - timedelta(days_ago)).isoformat()
        await cast.sync.do("evalResultRecord", eval=name, passRate=rate, ranAt=ran_at)

    assert await folders.facts("evals { days passRate }") == {
        "bare": {"days": [None] * 30, "passRate": None},
        "smoke": {"days": [0.5] * 27 + [0] * 3, "passRate": 0},
        "deep": {"days": [None] * 20 + [1] * 10, "passRate": 1},
        "scout": {"days": [0.5] * 20 + [0.75] * 7 + [0.5] * 3, "passRate": 0.5},
    }
    assert await folders.health("undefinedEvalResults { days }") == [{"days": [None] * 29 + [0.25]}]


async def test_stale_goes_by_content_and_not_by_time(folders, cast):
    files = TEAM | evaluation("smoke", "scout, bare")
    await folders.sync(files)
    await cast.sync.do("evalResultRecord", eval="smoke", passed=2, cases=2)

    await folders.sync(files | agent("scout", "Edited"))
    assert await stale(folders) == {"scout", "smoke"}
    await folders.sync(files)
    assert await stale(folders) == set()
    await folders.sync(files | evaluation("smoke", "scout, bare", prompt="Harder"))
    assert await stale(folders) == {"scout", "bare", "smoke"}
    await cast.sync.do("evalResultRecord", eval="smoke", passed=1, cases=2)
    assert await stale(folders) == set()


async def test_an_old_result_that_is_imported_after_an_edit_is_stale(folders, cast):
    files = TEAM | evaluation("smoke", "scout")
    await folders.sync(files)
    ran_at = datetime.now(UTC).isoformat()
    await folders.sync(files | agent("scout", "Edited"))

    ids = [
        await cast.sync.do("evalResultRecord", "evalResult { id }", eval="smoke", passRate=1, ranAt=ran_at)
    ]
    ids += [
        await cast.sync.do("evalResultRecord", "evalResult { id }", eval="smoke", passRate=1, ranAt=ran_at)
    ]
    assert await stale(folders) == {"scout", "smoke"}
    assert ids[0] == ids[1]


@pytest.mark.parametrize(
    "figures", [{}, {"passed": 1}, {"passed": 3, "cases": 2}, {"passRate": 1.5}, {"passed": 0, "cases": 0}]
)
async def test_figures_that_make_no_pass_rate_are_refused(cast, figures):
    assert (await cast.sync.refused("evalResultRecord", eval="smoke", **figures))[0] == "INVALID"
