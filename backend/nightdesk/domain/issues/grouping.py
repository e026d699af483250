"""Repeats are one issue: each report is an occurrence of the issue that has its signature."""

from dataclasses import dataclass, field

from sqlalchemy import column, select, text
from sqlalchemy.orm.attributes import set_committed_value

from nightdesk.domain.access.rights import lock_workspace
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.issues.alerting import alert_to_issue
from nightdesk.domain.issues.models import Issue, IssueKind, IssueSeverity
from nightdesk.domain.issues.signatures import signature
from nightdesk.domain.refusals import LimitReached
from nightdesk.infra.ids import new_id

# Of those that agents filed. Nightdesk's own do not count.
MAX_OPEN_ISSUES = 100

# One statement, because the workspace's other filings wait while it runs.
_RECORD = select(Issue, column("earlier_status"), column("earlier_severity")).from_statement(
    text("""
    WITH earlier AS (
        SELECT status, severity FROM issues
        WHERE workspace_id = :workspace_id AND signature = :signature
          AND agent_id IS NOT DISTINCT FROM :agent_id
    ), issue AS (
        INSERT INTO issues AS known (
            id, workspace_id, agent_id, run_id, signature, cause, kind, severity, summary, detail, tool_name,
            status, occurrence_count, is_regression, created_at, opened_at, last_seen_at, updated_at
        )
        SELECT :issue_id, :workspace_id, :agent_id, :run_id, :signature, CAST(:cause AS text), :kind,
               CAST(:severity AS text), :summary, :detail, :tool_name, 'OPEN', 1, false,
               :now, :now, :now, :now
        WHERE :cause IS NOT NULL
           OR EXISTS (SELECT FROM earlier WHERE status = 'OPEN')
           OR :cap > (SELECT count(*) FROM issues
                      WHERE workspace_id = :workspace_id AND status = 'OPEN' AND cause IS NULL)
        ON CONFLICT (workspace_id, signature, agent_id) DO UPDATE SET
            occurrence_count = known.occurrence_count + 1,
            severity = CASE WHEN known.severity = 'HIGH' OR excluded.severity = 'LOW'
                            THEN known.severity ELSE excluded.severity END,
            is_regression = known.is_regression OR known.status = 'RESOLVED',
            opened_at = CASE known.status WHEN 'OPEN' THEN known.opened_at ELSE excluded.opened_at END,
            last_seen_at = greatest(known.last_seen_at, excluded.last_seen_at),
            summary = excluded.summary, detail = excluded.detail,
            run_id = coalesce(excluded.run_id, known.run_id), updated_at = excluded.updated_at,
            status = 'OPEN', resolved_at = NULL, resolved_by_id = NULL
        RETURNING *
    ), occurrence AS (
        INSERT INTO issue_occurrences (id, created_at, issue_id, run_id, severity, summary, detail)
        SELECT :id, :now, id, :run_id, :severity, :summary, :detail FROM issue
    )
    SELECT issue.*, earlier.status AS earlier_status, earlier.severity AS earlier_severity
    FROM issue LEFT JOIN earlier ON true
    """)
)


@dataclass(frozen=True, kw_only=True)
class Sighting:
    id: str = field(default_factory=lambda: new_id("occ"))
    workspace_id: str
    agent: Agent | None
    run_id: str | None
    cause: str | None = None
    kind: IssueKind
    severity: IssueSeverity
    summary: str
    detail: str
    tool_name: str | None = None


async def record(uow: Uow, organisation_id: str, sighting: Sighting) -> Issue:
    await uow.db.flush()
    await lock_workspace(uow, sighting.workspace_id)
    values = vars(sighting) | {
        "issue_id": new_id("iss"),
        "agent_id": sighting.agent and sighting.agent.id,
        "signature": signature(sighting.cause or sighting.kind.name, sighting.tool_name, sighting.summary),
        "kind": sighting.kind.name,
        "severity": sighting.severity.name,
        "now": uow.now,
        "cap": MAX_OPEN_ISSUES,
    }
    row = (await uow.db.execute(_RECORD, values, execution_options={"populate_existing": True})).first()
    if row is None:
        raise LimitReached(
            f"this workspace already has {MAX_OPEN_ISSUES} open issues; wait for an operator to resolve some"
        )
    issue: Issue = row.Issue
    set_committed_value(issue, "agent", sighting.agent)
    await alert_to_issue(
        uow, issue, came_back=row.earlier_status == "RESOLVED", was_high=row.earlier_severity == "HIGH"
    )
    uow.changed(Subject.ISSUES, issue.workspace_id, organisation_id)
    return issue
