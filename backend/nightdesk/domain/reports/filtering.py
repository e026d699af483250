from typing import Annotated, Any

from sqlalchemy import ColumnElement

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

    def in_cells(self, model: "Cellular") -> list[ColumnElement[bool]]:
        return [getattr(model, name) == value for name, value in self.cells().items() if value]

    def in_scope(self, workspace_id: str) -> list[ColumnElement[bool]]:
        conditions = [Report.workspace_id == workspace_id]
        if self.agent_id:
            conditions.append(Report.agent_id == self.agent_id)
        if self.period:
            conditions.append(Report.created_at >= self.period.start(clock.now()))
        return conditions


Cellular = type[Report] | type[Tally]
