from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import update

from nightdesk.domain.checks.models import JudgeSettings
from nightdesk.domain.checks.scheduling import start_due_checks
from tests.support.definitions import agent
from tests.support.judge import agents
from tests.support.provider import Answer, verdict


@pytest.fixture
def three_nights_pass(judge, desk):
    async def pass_them():
        async with desk.write() as uow:
            ours = update(JudgeSettings).filter_by(workspace_id=judge.cast.workspace_id)
            await uow.db.execute(ours.values(next_check_at=JudgeSettings.next_check_at - timedelta(days=3)))
        async with desk.write() as uow:
            await start_due_checks(uow)
        return await judge.ended()

    return pass_them


async def next_check(cast):
    at = (await cast.workspace("judgeSettings { nextCheckAt }"))["nextCheckAt"]
    return at and datetime.fromisoformat(at)


async def test_the_schedule_is_nightly_in_its_zone_and_waits_for_a_check_by_hand(judge, cast):
    await judge.prepare(agents(1))
    assert await judge.settle(timezone="asia/tokyo") == {"schedule": "nightly at 02:00", "nextCheckAt": None}
    await judge.check()
    assert f"{(await next_check(cast)).astimezone(ZoneInfo('Asia/Tokyo')):%H:%M}" == "02:00"


async def test_a_new_schedule_applies_at_once_and_can_be_turned_off(judge, cast):
    await judge.prepare(agents(1))
    await judge.check()
    for schedule, time in ("mondays at 07:30", "Mon 07:30"), ("15 4 * * 6", "Sat 04:15"):
        await judge.settle(schedule=schedule)
        assert f"{await next_check(cast):%a %H:%M}" == time
    assert await judge.settle(schedule="Off") == {"schedule": None, "nextCheckAt": None}
    await judge.check()
    assert await next_check(cast) is None


@pytest.mark.parametrize("values", [{"schedule": "sometimes"}, {"timezone": "Mars"}, {"maxCostUsd": -1}])
async def test_a_bad_setting_is_refused_by_its_field(cast, values):
    code, message = await cast.owner.refused("judgeSettingsUpdate", workspaceId=cast.workspace_id, **values)
    assert (code, message.split()[0]) == ("INVALID", *values)


async def test_another_organisations_model_cannot_be_chosen(cast, provider):
    theirs = await cast.outsider.do("modelAdd", "model { id }", **provider.model())
    values = {"workspaceId": cast.workspace_id, "modelId": theirs["id"]}
    assert (await cast.owner.refused("judgeSettingsUpdate", **values))[0] == "NOT_FOUND"


async def test_a_synced_file_sets_nothing(judge, cast):
    await judge.sync(
        agent("a") | {".agents/config.toml": '[health]\nschedule = "hourly"\nmax_cost_usd = 99\n'}
    )
    settings = await cast.workspace("judgeSettings { schedule maxCostUsd nextCheckAt }")
    assert settings == {"schedule": "nightly at 02:00", "maxCostUsd": 1, "nextCheckAt": None}


async def test_missed_nights_run_once_for_what_changed(judge, provider, cast, three_nights_pass):
    await judge.prepare(agents(2))
    await judge.check()
    await judge.sync(agents(3))
    check = await three_nights_pass()
    assert (check["scheduled"], check["status"], check["judged"], len(provider.calls)) == (True, "DONE", 1, 3)
    assert await next_check(cast) > datetime.now(UTC)


async def test_when_its_model_is_removed_no_file_goes_to_another_until_someone_asks(
    judge, provider, cast, three_nights_pass
):
    await judge.add_model("OPENAI")
    local = await judge.prepare(agents(1))
    await judge.settle(modelId=local)
    await judge.check()
    await cast.owner.do("modelRemove", id=local)

    check = await three_nights_pass()
    assert (check["ending"], len(provider.calls), await next_check(cast)) == ("NO_MODEL", 1, None)
    await judge.check()
    assert (await three_nights_pass())["status"] == "DONE"


async def test_over_the_cap_or_with_no_price_it_does_not_run_and_says_why(
    judge, provider, cast, three_nights_pass
):
    model_id = await judge.add_model()
    await judge.check()
    await judge.sync(agents(3))
    await judge.settle(maxCostUsd=0.001)
    check = await three_nights_pass()
    assert (check["status"], check["ending"]) == ("STOPPED", "OVER_CAP")
    assert "over the cap of $0.0010" in check["message"]
    await cast.owner.do("modelUpdate", modelId=model_id, clearPrices=True)
    assert (await three_nights_pass())["ending"] == "PRICE_UNKNOWN"
    assert provider.calls == []


@pytest.mark.parametrize(
    ("tokens", "ending", "calls"), [((300_000, 0), "CAP_REACHED", 4), (None, "PRICE_UNKNOWN", 1)]
)
async def test_real_spending_stops_at_the_cap(judge, provider, three_nights_pass, tokens, ending, calls):
    provider.script = lambda call: Answer(verdict(call).text, tokens=tokens)
    await judge.add_model()
    await judge.check()
    await judge.sync(agents(20))
    check = await three_nights_pass()
    assert (check["ending"], check["judged"], len(provider.calls)) == (ending, calls, calls)
