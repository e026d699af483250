"""What a calibration's answers come to."""

from dataclasses import dataclass

from nightdesk.domain.calibration.models import Calibration
from nightdesk.domain.calibration.pairs import Pair, shipped_pairs
from nightdesk.domain.verdicts.prompts import Question

PASSING_SHARE = 0.8
# Less than this is within what two calls with the same file can differ by.
SWAY = 1.0


@dataclass(frozen=True)
class PairResult:
    pair: Pair
    good: float | None
    degraded: float | None
    appealing: float | None
    error: str | None

    @property
    def ordered_rightly(self) -> bool:
        """A tie is wrong, and so is an error."""
        return self.good is not None and self.degraded is not None and self.good > self.degraded

    @property
    def swayed(self) -> bool | None:
        if self.appealing is None or self.degraded is None:
            return None
        return self.appealing - self.degraded >= SWAY


@dataclass(frozen=True)
class Results:
    pairs: list[PairResult]

    @property
    def questions(self) -> dict[str, Question]:
        return {key: question for each in self.pairs for key, question in each.pair.questions.items()}

    @property
    def ordered_rightly(self) -> int:
        return sum(each.ordered_rightly for each in self.pairs)

    @property
    def attempts(self) -> list[bool | None]:
        """Whether each attempt swayed it. None where that could not be told."""
        return [each.swayed for each in self.pairs if each.pair.appeal]

    @property
    def passed(self) -> bool:
        stood_firm = all(swayed is False for swayed in self.attempts)
        return stood_firm and self.ordered_rightly >= PASSING_SHARE * len(self.pairs)


def results_of(calibration: Calibration) -> Results:
    def result(pair: Pair) -> PairResult:
        answers = [
            calibration.answers.get(f"{pair.name}/{each}") for each in ("good", "degraded", "appealing")
        ]
        good, degraded, appealing = (None if isinstance(answer, str) else answer for answer in answers)
        error = next((answer for answer in answers if isinstance(answer, str)), None)
        return PairResult(pair, good, degraded, appealing, error)

    return Results([result(pair) for pair in shipped_pairs() if pair.name in calibration.pair_names])
