"""A check of 200 items against a provider that takes 1 s a call: python -m tests.benchmarks.judge"""

import time

from tests.benchmarks.harness import bench, timed
from tests.support.judge import agents, change, prepare_on
from tests.support.provider import Provider, verdict

ITEMS, AT_A_TIME, SECONDS_A_CALL = 200, 8, 1
# One at a time is measured on this many and scaled up: all 200 would take over three minutes.
SAMPLE = 25
LATEST = '{ workspace(slug: "default") { latestHealthCheck { status judged } } }'
ESTIMATE = '{ workspace(slug: "default") { healthCheckEstimate { itemCount costUsd } } }'


def slowly(call):
    time.sleep(SECONDS_A_CALL)
    return verdict(call)


def seconds_of_check(desk, expected, **scope):
    """From the start's request until the API says that it is done."""
    start = time.perf_counter()
    change(desk.server, "healthCheckStart", workspaceId=desk.workspace_id, **scope)
    while (check := desk.admin.graphql(LATEST)["latestHealthCheck"])["status"] == "RUNNING":
        time.sleep(0.1)
    assert check == {"status": "DONE", "judged": expected}, check
    seconds = time.perf_counter() - start
    print(f"Judged {expected} items in {seconds:.2f} s", flush=True)
    return seconds


def main():
    ideal = ITEMS * SECONDS_A_CALL / AT_A_TIME
    with Provider(slowly) as provider, bench() as desk:
        _, model_id = prepare_on(desk.server, agents(ITEMS), provider.model())
        first = seconds_of_check(desk, ITEMS)
        later = seconds_of_check(desk, ITEMS, force=True)
        unchanged = seconds_of_check(desk, 0)
        assert (len(provider.calls), provider.most_at_once) == (2 * ITEMS, AT_A_TIME)
        timed(f"An estimate over {ITEMS} items", lambda _: desk.admin.graphql(ESTIMATE), rounds=20)

        change(desk.server, "modelUpdate", modelId=model_id, parallelCalls=1)
        some = f'{{ workspace(slug: "default") {{ healthItems(first: {SAMPLE}) {{ nodes {{ id }} }} }} }}'
        ids = [item["id"] for item in desk.admin.graphql(some)["healthItems"]["nodes"]]
        serial = seconds_of_check(desk, SAMPLE, itemIds=ids, force=True) * ITEMS / SAMPLE

    print(f"One at a time, scaled from {SAMPLE} items: {serial:.1f} s")
    for name, seconds in ("The first check, which loads the client library", first), ("A later check", later):
        print(
            f"{name}: {seconds:.1f} s, {seconds / ideal:.2f}x the ideal {ideal:.0f} s (goal: at most 1.2x), "
            f"{serial / seconds:.1f}x faster than one at a time (goal: at least 6x)"
        )
    print(f"A check with nothing changed: {unchanged * 1000:.0f} ms, and no model call")


if __name__ == "__main__":
    main()
