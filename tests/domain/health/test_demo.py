from nightdesk.domain.access.models import Member
from nightdesk.domain.demo.filling import fill_demo


async def test_the_demo_has_every_kind_and_something_of_each_concern(cast, desk):
    async with desk.write() as uow:
        await fill_demo(uow, await uow.db.get(Member, (cast.organisation_id, cast.owner.id)))

    selection = "health { inventory { count } attention { reason } problems { path } }"
    health = (await cast.owner.query(f'{{ workspace(slug: "demo") {{ {selection} }} }}'))["health"]
    assert all(kind["count"] for kind in health["inventory"])
    assert len({concern["reason"] for concern in health["attention"]}) == 5
    assert health["problems"] == [{"path": ".claude/agents/refund-checker.md"}]
