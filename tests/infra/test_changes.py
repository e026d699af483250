import asyncio

from nightdesk.infra import redis
from nightdesk.infra.changes import Changes
from nightdesk.infra.embedded import valkey
from nightdesk.infra.shared_reads import SharedReads
from tests.support.caller import PATIENCE_SECONDS, until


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


async def test_a_read_is_shared_only_by_those_who_asked_before_it_began():
    reads, begun, may_end = SharedReads(), [], asyncio.Event()

    async def read():
        begun.append(None)
        await may_end.wait()
        return len(begun)

    async def ask():
        shared = reads.of("view", read)
        await shared.refresh()
        return shared.value

    early = asyncio.gather(ask(), ask())
    await until(lambda: begun)
    late = asyncio.gather(ask(), ask())
    may_end.set()
    assert [await early, await late] == [[1, 1], [2, 2]]


async def test_a_read_is_forgotten_with_its_last_holder():
    reads = SharedReads()
    shared = reads.of("view", lambda: asyncio.sleep(0, "first"))
    await shared.refresh()
    assert reads.of("view", None) is shared
    del shared
    assert not hasattr(reads.of("view", None), "value")


async def test_a_crowd_of_watchers_leaves_room_for_a_request(desk):
    served = []

    async def watcher():
        await desk.changes.take_turn()
        served.append(None)

    crowd = asyncio.gather(*(watcher() for _ in range(1000)))
    for _ in range(10):
        await asyncio.sleep(0)
    assert 0 < len(served) < 100
    await crowd
