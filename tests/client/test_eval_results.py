import io
import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightdesk.client.errors import Refused
from nightdesk.client.eval_results import read_eval_result

NOON = datetime(2026, 5, 4, 12, tzinfo=UTC)


def read(document, path="evals/smoke/results.json", encoding="utf-8"):
    return read_eval_result(io.BytesIO(json.dumps(document).encode(encoding)), Path(path))


def promptfoo(config=None, timestamp="2026-05-04T12:00:00.000Z", **stats):
    return {"results": {"timestamp": timestamp, "stats": stats}, "config": config}


def benchmark(name, mean=0.75, half="with_skill"):
    summary = {"old_skill": {"pass_rate": {"mean": 0.1}}, half: {"pass_rate": {"mean": mean}}}
    return {"metadata": {"skill_name": name}, "run_summary": summary}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_promptfoos_errors_count_as_cases_that_did_not_pass(encoding):
    document = promptfoo({"description": "Labels"}, successes=2, failures=1, errors=1)
    assert read(document, encoding=encoding) == ("Labels", 0.5, 4, NOON)


def test_promptfoo_results_with_no_description_take_their_folders_name():
    assert read(promptfoo(successes=1, failures=0)) == ("smoke", 1, 1, NOON)


@pytest.mark.parametrize("half", ["with_skill", "new_skill"])
def test_a_benchmark_gives_the_skills_rate_and_not_its_baselines(half):
    assert read(benchmark("pdf", half=half)) == ("pdf", 0.75, None, None)


def test_a_benchmark_with_a_placeholder_for_a_name_takes_its_workspaces():
    assert read(benchmark("<skill-name>"), "pdf-workspace/iteration-2/benchmark.json").name == "pdf"
    assert read(benchmark("<skill-name>")).name is None


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (promptfoo(successes=0, failures=0), "no cases"),
        (promptfoo(successes="2", failures=0), "results.stats"),
        (promptfoo(timestamp="04/05/2026", successes=1, failures=0), "ISO 8601"),
        (benchmark("pdf", mean=75), "from 0 to 1"),
        (benchmark("pdf", half="without_skill"), "with_skill"),
    ],
)
def test_results_that_give_no_pass_rate_are_refused_with_the_cause(document, cause):
    with pytest.raises(Refused, match=cause):
        read(document)


ANYTHING = st.none() | st.integers(-2, 9) | st.floats() | st.text(max_size=5) | st.just([]) | st.just({})


@given(
    st.builds(promptfoo, ANYTHING, successes=ANYTHING, failures=ANYTHING)
    | st.builds(benchmark, ANYTHING, ANYTHING)
)
def test_any_values_give_a_rate_from_0_to_1_or_a_refusal(document):
    with suppress(Refused):
        assert 0 <= read(document).pass_rate <= 1
