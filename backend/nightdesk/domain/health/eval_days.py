"""Pass rates over the last 30 days."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC
from itertools import groupby

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import distinct_on

from nightdesk.domain.desk import Uow
from nightdesk.domain.health.evals import EvalStanding
from nightdesk.domain.health.models import EvalResult
from nightdesk.domain.health.tallies import DAYS, first_day, window_start
from nightdesk.domain.snapshots import Snapshots
from nightdesk.infra.tables import among

_SERIES = EvalResult.workspace_id, EvalResult.eval_slug, EvalResult.agent_slug


@dataclass(frozen=True)
class EvalDays:
    # For each eval and agent, the result that stood at the end of each day.
    _standing: dict[tuple[str, str, str], list[EvalResult | None]]

    def pass_rates(self, results: Sequence[EvalResult]) -> list[float | None]:
        """Of the evals and agents of `results` together, oldest day first."""
        series = [self._standing[_series_of(result)] for result in results]
        days = zip(*series, strict=True) if series else [()] * DAYS
        rates: list[float | None] = []
        for day, alike in groupby(days):
            rates += [EvalStanding(results=list(filter(None, day))).pass_rate] * len(list(alike))
        return rates


async def read_eval_days(uow: Uow, wanted: Collection[tuple[EvalResult, ...]]) -> EvalDays:
    results = [result for some in wanted for result in some]
    # All that came before the window counts as its first day's, of which the last one stands.
    day = func.date_trunc("day", func.greatest(EvalResult.ran_at, window_start(uow.now)), "UTC")
    last_of_each_day = (
        select(EvalResult)
        .where(among(EvalResult.workspace_id, {result.workspace_id for result in results}))
        .where(among(EvalResult.eval_slug, {result.eval_slug for result in results}))
        .ext(distinct_on(*_SERIES, day))
        .order_by(*_SERIES, day, EvalResult.ran_at.desc())
    )
    standing: dict[tuple[str, str, str], list[EvalResult | None]] = defaultdict(lambda: [None] * DAYS)
    for result in await Snapshots(EvalResult, last_of_each_day).read(uow):
        place = min(max(0, (result.ran_at.astimezone(UTC).date() - first_day(uow.now)).days), DAYS - 1)
        standing[_series_of(result)][place:] = [result] * (DAYS - place)
    return EvalDays(standing)


def _series_of(result: EvalResult) -> tuple[str, str, str]:
    return result.workspace_id, result.eval_slug, result.agent_slug
