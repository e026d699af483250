import socket

from tests.support.api import serving
from tests.support.caller import Caller, Stream

MESSAGES, LENGTH = 60, 15_000
# Each alias repeats the content, so that few messages are far more than the kernel's buffers hold.
COPIES = 30
FOLLOW = "subscription { messagesPosted { seq " + " ".join(f"c{n}: content" for n in range(COPIES)) + " } }"


async def test_a_subscriber_that_stops_reading_costs_one_event_and_later_gets_every_message(desk, cast):
    async with serving(desk) as http:
        narrow = socket.socket()
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        narrow.connect(("127.0.0.1", http.base_url.port))
        options = {"sock": narrow, "compression": None, "max_size": None, "ping_interval": None}
        async with Caller(http, cast.owner.token).socket(**options) as live:
            await live.send(f'{{"type": "subscribe", "id": "1", "payload": {{"query": "{FOLLOW}"}}}}')
            stream = Stream(live)
            assert await stream.next() == []
            live.transport.pause_reading()
            for _ in range(MESSAGES):
                await cast.agent.do("agentMessagePost", content="word " * (LENGTH // 5))
            [connection] = http.server.server_state.connections
            assert 0 < connection.transport.get_write_buffer_size() < MESSAGES * LENGTH * COPIES / 5

            live.transport.resume_reading()
            heard = []
            while len(heard) < MESSAGES:
                heard += [message["seq"] for message in await stream.next()]
    assert heard == list(range(heard[0], heard[0] + MESSAGES))
