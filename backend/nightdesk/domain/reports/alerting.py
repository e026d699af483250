from nightdesk.domain.alerts.models import AlertTrigger
from nightdesk.domain.alerts.routing import Alert, route
from nightdesk.domain.desk import Uow
from nightdesk.domain.issues.signatures import signature
from nightdesk.domain.reports.models import Report, ReportStatus


async def alert_to_report(uow: Uow, report: Report) -> None:
    """For a report that an agent wrote. An automatic one alerts only through its run's issue."""
    if report.status is ReportStatus.CRITICAL:
        alert = Alert(
            report.workspace_id,
            [AlertTrigger.CRITICAL_REPORT],
            about_id=report.id,
            likeness=signature("report", report.agent.id, f"{report.title} {report.summary}"),
            title=f"Critical report from {report.agent.name}: {report.title}",
            body=report.summary or report.title,
            page=f"reports/{report.id}",
        )
        await route(uow, alert)
