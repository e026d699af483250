"""How each row is measured, on whichever product. Every answer is checked, off the clock."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count

from tests.benchmarks.peers import work

# Whichever comes first, so that a slow product does not hold up the run.
WARM_UP, SAMPLE = {"rounds": 50, "seconds": 2}, {"rounds": 200, "seconds": 5}
LOAD_SECONDS, IDLE_SECONDS, RESTARTS = 6, 8, 3
NEW_RUNS = range(work.RUNS, work.RUNS + 800)
RUN_FIELDS, SEARCH_FIELDS, STEP_FIELDS = 17, 7, 12

new_issues = count(work.ISSUES)


def stopwatch(call, *arguments):
    """The milliseconds that a call took, and its answer."""
    start = time.perf_counter()
    answer = call(*arguments)
    return (time.perf_counter() - start) * 1000, answer


def median(one_round):
    """`one_round` gets its number, and returns the milliseconds that count."""
    numbers = count()

    def sample(rounds, seconds):
        times, deadline = [], time.monotonic() + seconds
        while len(times) < rounds and time.monotonic() < deadline:
            times.append(one_round(next(numbers)))
        return times

    sample(**WARM_UP)
    return statistics.median(sample(**SAMPLE))


def newest_runs(product, connections=1):
    expected = [work.trace_id(work.RUNS - 1 - place) for place in range(work.PAGE)]

    def ask(connection):
        took, runs = stopwatch(product.newest_runs, connection)
        assert [trace_id for trace_id, _ in runs] == expected, runs
        assert _fields(runs[0][1]) == RUN_FIELDS, runs[0]
        return took

    return _alone_or_at_once(product, ask, connections)


def search(product, words):
    def one_round(number):
        took, found = stopwatch(product.search, work.search_word(number, words))
        matching = {work.trace_id(run) for run in range(number % words, work.RUNS, words)}
        assert len(matching & dict(found).keys()) == len(found) == min(work.PAGE, len(matching)), found
        assert _fields(found[0][1]) == SEARCH_FIELDS, found[0]
        return took

    return median(one_round)


def one_run(product):
    runs = _some_runs(product)

    def one_round(number):
        run, found = runs[number]
        took, steps = stopwatch(product.steps, found)
        assert len(steps) == work.SPANS_A_RUN and work.result(run) in dict(steps), steps
        assert _fields(steps[0][1]) == STEP_FIELDS, steps[0]
        return took

    return median(one_round)


def grade(product):
    runs = _some_runs(product)

    def one_round(number):
        took, stored = stopwatch(product.grade, runs[number][1], 1 + number % 5)
        assert stored == 1 + number % 5, stored
        return took

    return median(one_round)


def days(product):
    def one_round(_):
        took, days = stopwatch(product.days)
        assert len(days) == 30 and sum(runs for runs, _ in days) == work.RUNS, days
        assert all(cost for runs, cost in days if runs), days
        return took

    return median(one_round)


def intake(product):
    """Spans a second until they are readable, and until each run has its report where there are reports."""
    bodies, spans = list(work.exports(NEW_RUNS, time.time())), len(NEW_RUNS) * work.SPANS_A_RUN
    start = time.perf_counter()

    def rate_until(counted, expected):
        while (so_far := counted()) != expected:
            elapsed = time.perf_counter() - start
            assert so_far < expected and elapsed < 1800, so_far
            # Counting takes the product's time too, so it is asked seldom: the clock is late by 3% at most.
            time.sleep(elapsed * 0.03)
        return spans / (time.perf_counter() - start)

    for body in bodies:
        product.export(body)
    readable = rate_until(product.readable_spans, NEW_RUNS.stop * work.SPANS_A_RUN)
    if not hasattr(product, "reported_runs"):
        return readable, readable
    return readable, rate_until(product.reported_runs, NEW_RUNS.stop)


def newest_issues(product, connections=1):
    expected = [work.issue(work.ISSUES - 1 - place)[0] for place in range(work.PAGE)]

    def ask(connection):
        took, titles = stopwatch(product.newest_issues, connection)
        assert titles == expected, titles
        return took

    return _alone_or_at_once(product, ask, connections)


def badge(product):
    def one_round(_):
        took, is_right = stopwatch(product.badge_is_right)
        assert is_right
        return took

    return median(one_round)


def file_and_resolve(product, way, timed):
    """Each new issue is resolved at once, so that the count of open ones stays as it was."""

    def one_round(_):
        number = next(new_issues)
        filing, issue_id = stopwatch(getattr(product, way), number)
        resolving, resolved = stopwatch(product.resolve, issue_id)
        assert resolved == (work.issue(number)[0], True), resolved
        return {"filing": filing, "resolving": resolving}[timed]

    return median(one_round)


def restart_and_memory(product):
    """The milliseconds from a stopped product to its first answer, and its idle MiB before and after use."""
    times = []
    for _ in range(RESTARTS):
        product.stop()
        times.append(stopwatch(product.start)[0])
    unused = _idle_memory(product)
    # What a product loads only when it is first needed counts too.
    if hasattr(product, "export"):
        product.export(*work.exports(range(NEW_RUNS.stop, NEW_RUNS.stop + work.RUNS_AN_EXPORT), time.time()))
    if hasattr(product, "file_by_tool"):
        product.resolve(product.file_by_tool(next(new_issues)))
    return statistics.median(times), unused, _idle_memory(product)


def _idle_memory(product):
    time.sleep(IDLE_SECONDS)
    processes = [product.process, *product.process.children(recursive=True)]
    return sum(process.memory_info().rss for process in processes if process.name() != "postgres") / 2**20


def _alone_or_at_once(product, ask, connections):
    """The median of one connection, or the answers a second of several."""
    if connections == 1:
        connection = product.connect()
        return median(lambda _: ask(connection))

    def keep_asking(connection):
        answers = 0
        while time.perf_counter() - start < LOAD_SECONDS:
            ask(connection)
            answers += 1
        return answers

    opened = [product.connect() for _ in range(connections)]
    with ThreadPoolExecutor(connections) as threads:
        list(threads.map(ask, opened))
        start = time.perf_counter()
        return sum(threads.map(keep_asking, opened)) / (time.perf_counter() - start)


@cache
def _some_runs(product):
    """A run for each round, from all over the 30 days, as its number and what a search gave for it."""
    numbers = {work.trace_id(run): run for run in range(work.RUNS)}
    searches = (WARM_UP["rounds"] + SAMPLE["rounds"]) * work.RARE_WORDS // work.RUNS
    words = [work.search_word(number, work.RARE_WORDS) for number in range(searches)]
    return [(numbers[trace_id], found) for word in words for trace_id, found in product.search(word)]


def _fields(value):
    return sum(map(_fields, value.values())) if isinstance(value, dict) else 1
