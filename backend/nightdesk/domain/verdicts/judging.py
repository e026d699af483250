"""Puts one question to the model. Whatever goes wrong is a named error, never a score."""

import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from nightdesk.domain.inputs import encodable, storable
from nightdesk.domain.verdicts.prompts import MAX_FIXES, Question
from nightdesk.domain.verdicts.rubrics import RubricLine
from nightdesk.infra.models import ModelError, ModelFault, Reply, Usage
from nightdesk.infra.redaction import redact

if TYPE_CHECKING:
    from nightdesk.infra.models.line import Line

# An answer takes a few hundred. The rest is for models that reason first.
MAX_ANSWER_TOKENS = 8000
_LONGEST_TEXT = 1500
# A model that is given the schema in words may wrap its answer.
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


@dataclass(frozen=True)
class RubricScore:
    key: str
    line: str
    score: int
    reason: str
    by_code: bool = False


@dataclass(frozen=True)
class Opinion:
    scores: list[RubricScore]
    fixes: list[str]

    @property
    def overall(self) -> float:
        return round(fmean(each.score for each in self.scores), 2)


@dataclass(frozen=True)
class Judgement:
    outcome: Opinion | ModelError
    # None where nothing can have been charged for.
    usage: Usage | None


async def judge(
    line: "Line", question: Question, while_waiting: Callable[[], Awaitable[None]] | None = None
) -> Judgement:
    usage = None
    try:
        reply = await line.ask(
            question.instructions,
            question.prompt,
            question.schema,
            max_tokens=MAX_ANSWER_TOKENS,
            while_waiting=while_waiting,
        )
        usage = reply.usage
        return Judgement(read_opinion(reply, question.lines), usage)
    except ModelError as error:
        return Judgement(error, Usage() if error.fault is ModelFault.TIMED_OUT else usage)


def read_opinion(reply: Reply, lines: list[RubricLine]) -> Opinion:
    text = reply.text.strip()
    if reply.refused:
        raise ModelError(ModelFault.REFUSED)
    if reply.cut_off:
        raise ModelError(ModelFault.CUT_OFF)
    if not text:
        raise ModelError(ModelFault.EMPTY)
    try:
        answer = json.loads(fenced[1] if (fenced := _FENCED.fullmatch(text)) else text)
    except (ValueError, RecursionError):
        raise ModelError(ModelFault.MALFORMED, "it is not JSON") from None
    if not isinstance(answer, dict):
        raise ModelError(ModelFault.MALFORMED, "it is not a JSON object")
    scores, fixes = [_score(line, answer.get(line.key)) for line in lines], answer.get("fixes", [])
    if not isinstance(fixes, list) or not all(isinstance(fix, str) for fix in fixes):
        raise ModelError(ModelFault.MALFORMED, "its fixes are not a list of sentences")
    return Opinion(scores, [_clean(fix) for fix in fixes if fix.strip()][:MAX_FIXES])


def _score(line: RubricLine, given: object) -> RubricScore:
    match given:
        case {"reason": str(reason), "score": int(score) | float(score)} if reason.strip():
            if isinstance(score, bool) or score not in (1, 2, 3, 4, 5):
                raise ModelError(ModelFault.OUT_OF_RANGE, f"{str(score)[:20]} for {line.key}")
            return RubricScore(line.key, line.title, int(score), _clean(reason))
    raise ModelError(ModelFault.MALFORMED, f"it has no reason and score for {line.key}")


def _clean(text: str) -> str:
    text = storable(redact(encodable(text.strip()[: 4 * _LONGEST_TEXT])))
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
