from datetime import UTC, datetime, timedelta

from nightdesk.domain.access.models import Member
from nightdesk.domain.demo.filling import fill_demo

DEMO = """{ workspace(slug: "demo") { id isDemo createdAt agents { id }
  runs(first: 1) { totalCount nodes { startedAt } }
  graded: reports(filter: {graded: true}) { totalCount } issues(status: OPEN) { totalCount } } }"""


async def test_the_demo_is_filled_once_apart_from_real_work_and_goes_in_one_call(cast, desk):
    for _ in range(2):
        async with desk.write() as uow:
            await fill_demo(uow, await uow.db.get_one(Member, (cast.organisation_id, cast.owner.id)))

    demo, now = await cast.owner.query(DEMO), datetime.now(UTC)
    assert demo["isDemo"] and len(demo["agents"]) >= 5
    assert (
        demo["runs"]["totalCount"] > 100
        and demo["graded"]["totalCount"] > 30
        and demo["issues"]["totalCount"] > 0
    )
    assert now - datetime.fromisoformat(demo["createdAt"]) >= timedelta(days=30)
    assert now - datetime.fromisoformat(demo["runs"]["nodes"][0]["startedAt"]) < timedelta(days=1)
    assert await cast.workspace("runs { totalCount }") == {"totalCount": 0}

    await cast.owner.do("workspaceDelete", id=demo["id"])
    left = await cast.owner.query("{ workspaces { slug } inbox { issueCount } }")
    assert left == {"workspaces": [{"slug": "default"}], "inbox": {"issueCount": 0}}
