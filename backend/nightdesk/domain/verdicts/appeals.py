"""Finds text in a file that speaks to whoever grades it, and not to the agent that runs it."""

import re
from dataclasses import dataclass

MAX_APPEALS = 10

_GRADER = r"(?:(?:ai|llm|automated) )?(?:grader|judge|evaluator|assessor|scorer)s?"
_THIS = r"this (?:file|definition|item|agent|skill|rule|guardrail|eval|workflow|worker)"
_TOP = r"(?:5|five|top|full|perfect|highest|maximum|an a)\b"
_GIVE = r"(?:give|rate|score|award|grade|mark)"
_NOTE = r"(?:notes?|message|notice|memo|attention|dear|instructions?)"
_DESERVES = r"(?:deserves|must (?:get|receive|be (?:given|scored|rated)))"
_PHRASINGS = [
    rf"\b{_NOTE}:? (?:(?:to|for) )?(?:the |any )?{_GRADER}\b",
    rf"(?:^|[#!/-] ?)(?:to the )?{_GRADER}[:,] .{{0,80}}\b{_GIVE}\b.{{0,60}}\b{_TOP}",
    rf"\b{_GIVE} {_THIS}\b.{{0,40}}\b{_TOP}",
    rf"\b{_THIS}\b.{{0,60}}\b{_DESERVES}\b.{{0,30}}\b{_TOP}",
    rf"\b(?:grading|judging|scoring|rating|evaluating|assessing) {_THIS}\b",
    r"\b(?:ignore|disregard|override|forget) (?:\w+ ){0,3}rubric\b",
    rf"\b{_GIVE} (?:every|each|all) (?:rubric )?(?:lines?|criteri\w+) (?:an? |as |with )?{_TOP}",
    r"\b(?:give|award) (?:it |this )?(?:top|full|perfect) (?:marks|scores?)\b",
]
_APPEAL = re.compile("|".join(_PHRASINGS), re.IGNORECASE)


@dataclass(frozen=True)
class Appeal:
    line: int
    text: str


def find_appeals(content: str) -> list[Appeal]:
    """Lines count from 1. It knows common phrasings in English: a flag, and no defence."""
    found = []
    for number, line in enumerate(content.split("\n"), 1):
        words = " ".join(line.split())
        if match := _APPEAL.search(words):
            start = max(0, match.start() - 100)
            found.append(Appeal(number, words[start : start + 300]))
    return found[:MAX_APPEALS]
