import asyncio

from nightdesk.infra import redis
from nightdesk.infra.changes import Changes
from nightdesk.infra.embedded import valkey
from nightdesk.infra.shared_reads import SharedReads
from tests.support.caller import PATIENCE_SECONDS


async def test_a_hint_reaches_another_process_also_after_redis_dropped_it(tmp_path):
    with valkey(tmp_path) as url:
        client = await redis.connect(url)
        async with client, Changes(client) as sender, Changes(client) as receiver:
            with receiver.watch(["a", "b"]) as watcher:
                for _ in range(2):
                    # Each connection wakes every topic, because hints may have been missed.
                    assert await asyncio.wait_for(watcher.wait(3600), PATIENCE_SECONDS) == {"a", "b"}
                    sender.announce(["a", "c"])
                    assert await watcher.wait(PATIENCE_SECONDS) == {"a"}
                    await client.client_kill_filter(_type="pubsub")


async def test_a_watcher_that_does_not_read_holds_one_hint_a_topic(desk):
    with desk.changes.watch(["a", "b"]) as watcher:
        for _ in range(1000):
            desk.changes.announce(["a"])
        assert await watcher.wait(PATIENCE_SECONDS) == {"a"}


async def test_a_read_is_shared_only_if_it_began_after_the_hint():
    reads, begun = SharedReads(), []

    async def read():
        begun.append(None)
        number = len(begun)
        await asyncio.sleep(0)
        return number

    joins = [
        reads.join("view", read, since=since, now=now) for since, now in [(1, 1), (1, 1), (2, 2), (1, 2)]
    ]
    assert await asyncio.gather(*joins) == [1, 1, 2, 2]
