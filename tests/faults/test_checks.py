"""A check on a real server, whose process is killed and whose Redis is restarted under it."""

import re
import threading
from collections import Counter
from contextlib import ExitStack

from nightdesk.infra.embedded import postgres, valkey
from tests.support.judge import agents, change, prepare_on
from tests.support.provider import verdict
from tests.support.server import Server, eventually

LATEST = '{ workspace(slug: "default") { latestHealthCheck { status judged failed } } }'


def test_a_check_outlives_a_killed_worker_and_a_redis_restart_and_judges_nothing_finished_again(
    provider, tmp_path
):
    # The third call and the sixth are the ones under way at each fault. They are never answered in time.
    over = threading.Event()

    def script(call):
        if len(provider.calls) in (3, 6):
            over.wait(300)
        return verdict(call)

    provider.script = script
    with postgres(tmp_path) as database_url, ExitStack() as redis:
        env = {
            "NIGHTDESK_DATABASE_URL": database_url,
            "NIGHTDESK_REDIS_URL": redis.enter_context(valkey(tmp_path)),
        }
        with Server(tmp_path / "desk", env=env) as server:
            workspace_id, _ = prepare_on(server, agents(6), provider.model(parallelCalls=1))
            change(server, "healthCheckStart", workspaceId=workspace_id)
            eventually(lambda: len(provider.calls) == 3)
            server.kill()
            server.start()
            eventually(lambda: len(provider.calls) == 6)
            redis.close()
            eventually(lambda: "waiting for Redis" in server.output)
            assert redis.enter_context(valkey(tmp_path)) == env["NIGHTDESK_REDIS_URL"]
            done = {"status": "DONE", "judged": 6, "failed": 0}
            eventually(lambda: server.graphql(LATEST)["workspace"]["latestHealthCheck"] == done)
    over.set()
    asked = Counter(re.search(r"agent-(\d+)", call.prompt)[1] for call in provider.calls)
    assert list(asked.values()) == [1, 1, 2, 1, 2, 1]
