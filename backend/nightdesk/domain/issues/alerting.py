from nightdesk.domain.alerts.models import AlertTrigger
from nightdesk.domain.alerts.routing import Alert, route
from nightdesk.domain.desk import Uow
from nightdesk.domain.issues.models import Issue, IssueSeverity


async def alert_to_issue(uow: Uow, issue: Issue, *, came_back: bool, was_high: bool) -> None:
    """A repeat of an open issue alerts only where it raises the severity to high."""
    is_high = issue.severity is IssueSeverity.HIGH
    triggers = [AlertTrigger.REGRESSION] if came_back else []
    if is_high and (came_back or not was_high):
        triggers.append(AlertTrigger.HIGH_ISSUE)
    if not triggers:
        return
    alert = Alert(
        issue.workspace_id,
        triggers,
        about_id=issue.id,
        # A rise to high is news, even within the cooldown of a lesser alert.
        likeness=f"{issue.id}:{'high' if is_high else 'lesser'}",
        title=f"{'Regression' if came_back else 'High issue'} from {issue.reporter.name}: {issue.summary}",
        body=issue.detail,
        page=f"issues/{issue.id}",
        waits=True,
    )
    await route(uow, alert)
