from typing import Annotated, Any

from sqlalchemy import ColumnElement, tuple_

from nightdesk.domain.inputs import Id, Input, Text
from nightdesk.domain.periods import Period
from nightdesk.domain.reports.models import Grading, Report, ReportStatus, ReportType, Tally
from nightdesk.infra import clock


class ReportFilter(Input):
    """A report must meet every part that is given."""

    agent_id: Id | None = None
    type: ReportType | None = None
    status: ReportStatus | None = None
    graded: bool | None = None
    """False leaves out automatic reports, which wait for no grade."""
    period: Period | None = None
    search: Annotated[str, Text(500, blank=True, redacted=False)] | None = None
    """Words that must all be in its title, summary or text. `deploy*` matches the start of a word."""

    def cells(self) -> dict[str, Any]:
        """The chosen type, status and state of grading, each None where any will do."""
        grading = None if self.graded is None else Grading.GRADED if self.graded else Grading.WAITING
        return {"type": self.type, "status": self.status, "grading": grading}

    def in_tallies(self) -> list[ColumnElement[bool]]:
        return [getattr(Tally, name) == value for name, value in self.cells().items() if value]

    def values(self, workspace_id: str) -> dict[str, Any]:
        """What `conditions_of` takes."""
        since = self.period and self.period.start(clock.now())
        chosen = {"workspace_id": workspace_id, "agent_id": self.agent_id, "since": since} | self.cells()
        return {name: value for name, value in chosen.items() if value}


def conditions_of(
    since: Any = None, before_time: Any = None, before_id: Any = None, **equal: Any
) -> list[ColumnElement[bool]]:
    """Each may be a value, or a `bindparam` for a statement that is built once."""
    conditions = [getattr(Report, name) == value for name, value in equal.items()]
    if since is not None:
        conditions.append(Report.created_at >= since)
    if before_id is not None:
        position = tuple_(Report.created_at, Report.id)
        conditions.append(position < tuple_(before_time, before_id, types=position.type.types))
    return conditions
