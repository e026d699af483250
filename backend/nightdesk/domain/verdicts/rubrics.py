"""What each kind is judged on. Raise a rubric's version when its lines, or the prompt, change meaning."""

from collections.abc import Callable
from dataclasses import dataclass

from nightdesk.definitions import Kind
from nightdesk.domain.verdicts import fact_lines
from nightdesk.domain.verdicts.dossiers import Dossier
from nightdesk.domain.verdicts.evidence import EvidenceTopic


@dataclass(frozen=True)
class RubricLine:
    key: str
    title: str
    # What earns a 1, and what a 5.
    low: str
    high: str
    # Without such evidence, the line is left out.
    needs: EvidenceTopic | None = None
    # Where there is one, the model is not asked.
    fact: Callable[[Dossier], fact_lines.Scored] | None = None

    @property
    def by_code(self) -> bool:
        return self.fact is not None


@dataclass(frozen=True)
class Rubric:
    kind: Kind
    version: int
    lines: list[RubricLine]


_SUCCEEDS = RubricLine(
    "runs",
    "Its runs succeed",
    "Fewer than half of its runs succeed.",
    "95% or more succeed, and it is not failing now.",
    fact=fact_lines.runs_succeed,
)
_OF_A_RULE = [
    RubricLine(
        "decidable",
        "It can be judged pass or fail",
        "It is a wish or a mood: two readers would disagree on whether it was kept.",
        "It says exactly what is required or forbidden, and when, so that any case can be decided.",
    ),
    RubricLine(
        "distinct",
        "It is not redundant with another",
        "One beside it already says the same, or says the opposite.",
        "It covers ground that none beside it does, and contradicts none.",
        needs=EvidenceTopic.SIBLING,
    ),
    RubricLine(
        "firing",
        "It fires when it should",
        "It fires all the time or on harmless work, and the runs in which it does end badly.",
        "It fires on what it is meant for, and those runs go on to succeed.",
        needs=EvidenceTopic.SIGNALS,
    ),
]
_LINES = {
    Kind.AGENT: [
        RubricLine(
            "instructions",
            "Its instructions are clear and complete",
            "Vague or contradictory: the job, the steps and the output must be guessed.",
            "The job, the steps, the output and what to do when stuck are all stated.",
        ),
        RubricLine(
            "tools",
            "Its tools fit its job, and no more",
            "It holds powers that its job does not need, or lacks ones that it does.",
            "It has just the tools that its job needs.",
        ),
        RubricLine(
            "eval_coverage",
            "Its evals cover what it does",
            "The cases have little to do with its job.",
            "The cases try its main job and the ways in which that goes wrong.",
            needs=EvidenceTopic.EVAL_CASES,
        ),
        _SUCCEEDS,
    ],
    Kind.SKILL: [
        RubricLine(
            "trigger",
            "Its description says when to use it",
            "From the description alone, an agent could not tell when it applies.",
            "The description says what it does, and names the requests that should trigger it.",
        ),
        RubricLine(
            "followable",
            "Its instructions can be followed",
            "General advice, or steps that are missing or contradict each other.",
            "Concrete steps in order, with a way to tell that the result is right.",
        ),
        RubricLine(
            "scripts",
            "Its scripts exist and its uses succeed",
            "A file that it names is missing, or most runs that use it fail.",
            "Every file exists, and 95% or more of the runs that use it succeed.",
            fact=fact_lines.scripts_work,
        ),
        RubricLine(
            "used",
            "Something uses it",
            "Uses of skills are recorded, and nothing names or uses this one.",
            "It was used in the last 30 days; or, where uses are not recorded, a definition names it.",
            fact=fact_lines.is_used,
        ),
    ],
    Kind.RULE: _OF_A_RULE,
    Kind.GUARDRAIL: _OF_A_RULE,
    Kind.EVAL: [
        RubricLine(
            "coverage",
            "Its cases cover the job",
            "A few trivial cases, or cases beside the point.",
            "The usual requests, the awkward ones, and those that should be declined.",
        ),
        RubricLine(
            "thresholds",
            "Its thresholds are sensible",
            "Any answer would pass, or no right answer could.",
            "A right answer passes, and a plausible wrong one fails.",
        ),
        RubricLine(
            "discriminates",
            "It is not always passing or always failing",
            "Every case failed in each of its latest runs.",
            "Its latest runs hold both passes and failures.",
            fact=fact_lines.tells_apart,
        ),
    ],
    Kind.WORKFLOW: [
        RubricLine(
            "failure_handling",
            "It handles failure",
            "A failed step is ignored, hangs, or is retried without end.",
            "Steps have time limits and bounded retries, and a failure reaches someone.",
        ),
        RubricLine(
            "economy",
            "Its cost and duration suit its job",
            "It costs or takes many times what such a job should.",
            "It is as cheap and quick as such a job can be.",
            needs=EvidenceTopic.COST,
        ),
        RubricLine(
            "fit",
            "Its trigger and permissions fit its job",
            "It starts on the wrong events, or can do far more than its job needs.",
            "It starts just when it is needed, and can do only what its job needs.",
        ),
        _SUCCEEDS,
    ],
    Kind.WORKER: [
        RubricLine(
            "permissions",
            "Its permissions are as tight as its work allows",
            "It may do nearly anything, with nobody watching.",
            "It may do only what its work needs.",
        ),
        RubricLine(
            "schedule",
            "Its schedule and limits fit",
            "It runs far too often or too seldom for its work, with no limit on time or cost.",
            "It runs as often as its work needs, within stated limits on time or cost.",
        ),
        _SUCCEEDS,
    ],
}
RUBRICS = {kind: Rubric(kind, 1, lines) for kind, lines in _LINES.items()}
