"""A dossier in words: what the model is told beside the file, and what its verdict then shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from nightdesk.domain.health.facts import ItemUsage
from nightdesk.domain.verdicts.dossiers import Dossier, Related

LONGEST_FILE = 100_000
_MOST_OF_A_SORT = 5


class EvidenceTopic(StrEnum):
    """What a piece of evidence is about. COST includes duration; SIBLING is another rule or guardrail."""

    FILE = auto()
    RUNS = auto()
    COST = auto()
    FAILURE = auto()
    EVAL_CASES = auto()
    EVAL_RESULTS = auto()
    SIGNALS = auto()
    USE = auto()
    ISSUE = auto()
    GRADES = auto()
    SIBLING = auto()


@dataclass(frozen=True)
class Evidence:
    topic: EvidenceTopic
    text: str
    # Where the app shows it, within the workspace.
    page: str | None = None
    # The start of another item's file.
    excerpt: str | None = None


def evidence_in(dossier: Dossier) -> list[Evidence]:
    parts = _of_the_file, _of_runs, _of_evals, _of_use, _of_people
    siblings = [_quoted(EvidenceTopic.SIBLING, "Beside it is", each, 800) for each in dossier.siblings]
    return [piece for part in parts for piece in part(dossier)] + siblings


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _of_the_file(dossier: Dossier) -> Iterator[Evidence]:
    if len(dossier.content) > LONGEST_FILE:
        length = f"{LONGEST_FILE:,} of its {len(dossier.content):,}"
        yield Evidence(EvidenceTopic.FILE, f"Only the first {length} characters were judged.")
    for finding in dossier.item.findings[:_MOST_OF_A_SORT]:
        yield Evidence(EvidenceTopic.FILE, f"Line {finding['line']}: {_short(finding['message'])}")


def _of_runs(dossier: Dossier) -> Iterator[Evidence]:
    runs, particulars = dossier.facts.runs, dossier.particulars
    if not runs or not runs.ended:
        return
    ended = counted(runs.ended, "run")
    text = f"In 30 days, {runs.succeeded:,} of {ended} succeeded and {runs.failed:,} failed."
    step = f" The step that fails most is {_short(runs.most_failed_step)}." if runs.most_failed_step else ""
    agent = dossier.facts.agent
    yield Evidence(EvidenceTopic.RUNS, text + step, f"agents/{agent.handle}/runs" if agent else None)
    if runs.cost_per_run_usd is not None:
        yield Evidence(EvidenceTopic.COST, f"A run costs ${runs.cost_per_run_usd:.4f} on average.")
    if particulars.median_duration_ms is not None:
        yield Evidence(
            EvidenceTopic.COST, f"The median run takes {particulars.median_duration_ms / 1000:,.1f} s."
        )
    for run in particulars.failures:
        step = f" at {_short(run.failed_step)}" if run.failed_step else ""
        error = f": {_short(run.error)}" if run.error else "."
        text = f"A run of {run.started_at:%Y-%m-%d} ended as {run.status.replace('_', ' ')}{step}{error}"
        yield Evidence(EvidenceTopic.FAILURE, text, f"runs/{run.id}")


def _of_evals(dossier: Dossier) -> Iterator[Evidence]:
    for each in dossier.evals[:3]:
        yield _quoted(EvidenceTopic.EVAL_CASES, "It is covered by", each, 3000)
    if standing := dossier.facts.evals:
        stale = " The files have changed since." if standing.stale else ""
        for result in standing.results[:_MOST_OF_A_SORT]:
            text = f"{result.eval_name} passed {result.pass_rate:.0%} on {result.ran_at:%Y-%m-%d}.{stale}"
            yield Evidence(EvidenceTopic.EVAL_RESULTS, text)


def _of_use(dossier: Dossier) -> Iterator[Evidence]:
    facts, particulars = dossier.facts, dossier.particulars
    if facts.signals.total:
        counts = ", ".join(counted(count, kind) for kind, count in sorted(facts.signals.by_kind.items()))
        ended = particulars.signalled_runs
        outcome = f" Of its latest {counted(len(ended), 'run')}, {sum(ended)} succeeded." if ended else ""
        yield Evidence(EvidenceTopic.SIGNALS, f"In 30 days: {counts}.{outcome}")
    for signal in particulars.signals:
        text = f"{signal.created_at:%Y-%m-%d}, {signal.kind}: {_short(signal.detail or '')}"
        yield Evidence(EvidenceTopic.SIGNALS, text, signal.run_id and f"runs/{signal.run_id}")
    if facts.usage is ItemUsage.UNUSED:
        yield Evidence(EvidenceTopic.USE, "Nothing uses it, where use would have been recorded.")
    for item in facts.referenced_by[:_MOST_OF_A_SORT]:
        if all(item is not each.item for each in dossier.evals):
            yield Evidence(
                EvidenceTopic.USE, f"The {item.kind} {item.name} names it.", f"studio/items/{item.id}"
            )


def _of_people(dossier: Dossier) -> Iterator[Evidence]:
    reviews, particulars = dossier.facts.reviews, dossier.particulars
    if reviews and reviews.average_grade is not None:
        graded = counted(reviews.grade_count, "report")
        yield Evidence(
            EvidenceTopic.GRADES, f"People graded {graded}: {reviews.average_grade:.1f} of 5 on average."
        )
    for report in particulars.noted_reports:
        text = f"Graded {report.grade} of 5: {_short(report.grade_notes or '')}"
        yield Evidence(EvidenceTopic.GRADES, text, f"reports/{report.id}")
    for issue in particulars.issues:
        times = counted(issue.occurrence_count, "time")
        text = f"An open issue of {issue.severity} severity, filed {times}: {_short(issue.summary)}"
        yield Evidence(EvidenceTopic.ISSUE, text, f"issues/{issue.id}")


def _quoted(topic: EvidenceTopic, lead: str, other: Related, length: int) -> Evidence:
    excerpt = other.content if len(other.content) <= length else f"{other.content[:length]}…"
    text = f"{lead} the {other.item.kind} {other.item.name}."
    return Evidence(topic, text, f"studio/items/{other.item.id}", excerpt)


def _short(text: str) -> str:
    line = " ".join(text[:1000].split())
    return line if len(line) <= 300 else f"{line[:300]}…"
