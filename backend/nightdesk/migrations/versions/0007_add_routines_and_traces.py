"""Add routines and traces"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0007"
down_revision = "0006"

# As before, but each missed due time counts, and a success that is not verified counts as a failure.
TALLY = """
CREATE OR REPLACE FUNCTION tally_{event}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  INSERT INTO run_tallies
    (workspace_id, day, agent_id, workflow, worker, status, failed_step, count, priced, cost_usd)
  SELECT * FROM (
    SELECT workspace_id, (started_at AT TIME ZONE 'UTC')::date, agent_id, workflow, worker,
      CASE WHEN shortfall IS NULL THEN status ELSE 'FAILED' END, failed_step,
      sum(sign * coalesce(missed_count, 1)) AS runs, sum(sign * (cost_usd IS NOT NULL)::int) AS priced,
      coalesce(sum(sign * cost_usd::numeric), 0) AS cost
    FROM ({changes}) changes GROUP BY 1, 2, 3, 4, 5, 6, 7
  ) sums WHERE (runs, priced, cost) <> (0, 0, 0);
  RETURN NULL;
END $$
"""
ADDED, REMOVED = "SELECT 1 AS sign, * FROM added", "SELECT -1 AS sign, * FROM removed"
EVENTS = {"insert": ADDED, "update": f"{ADDED} UNION ALL {REMOVED}", "delete": REMOVED}


def upgrade() -> None:
    op.create_table(
        "uptime",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("uptime_pkey")),
    )
    op.create_table(
        "held_spans",
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("trace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("span_id", sa.Text(collation="C"), nullable=False),
        sa.Column("sender_id", sa.Text(), nullable=True),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name=op.f("held_spans_workspace_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("workspace_id", "trace_id", "span_id", name=op.f("held_spans_pkey")),
    )
    op.create_index(op.f("held_spans_created_at_idx"), "held_spans", ["created_at"], unique=False)
    op.create_table(
        "agent_limits",
        sa.Column("agent_id", sa.Text(collation="C"), nullable=False),
        sa.Column("daily_budget_usd", sa.Double(), nullable=True),
        sa.Column("pause_when_exceeded", sa.Boolean(), nullable=False),
        sa.Column("budget_passed_on", sa.Date(), nullable=True),
        sa.ForeignKeyConstraint(
            ["agent_id"], ["agents.id"], name=op.f("agent_limits_agent_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("agent_id", name=op.f("agent_limits_pkey")),
    )
    op.create_table(
        "routines",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("agent_id", sa.Text(collation="C"), nullable=False),
        sa.Column("schedule", sa.Text(), nullable=False),
        sa.Column("timezone", sa.Text(), nullable=False),
        sa.Column("grace_seconds", sa.Integer(), nullable=False),
        sa.Column("max_duration_seconds", sa.Integer(), nullable=False),
        sa.Column("requires_report", sa.Boolean(), nullable=False),
        sa.Column("requires_attachment", sa.Boolean(), nullable=False),
        sa.Column("required_sections", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("metric_bounds", postgresql.JSON(astext_type=sa.Text()), nullable=False),
        sa.Column("settled_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("check_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["agent_id"], ["agents.id"], name=op.f("routines_agent_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name=op.f("routines_workspace_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("routines_pkey")),
        sa.UniqueConstraint("agent_id", name=op.f("routines_agent_id_key")),
    )
    op.create_index(op.f("routines_check_at_idx"), "routines", ["check_at"], unique=False)
    op.add_column(
        "run_accounts", sa.Column("thread_totals", postgresql.JSON(astext_type=sa.Text()), nullable=True)
    )
    op.add_column("runs", sa.Column("thread_id", sa.Text(), nullable=True))
    op.add_column("runs", sa.Column("missed_count", sa.Integer(), nullable=True))
    op.add_column("runs", sa.Column("shortfall", sa.Text(), nullable=True))
    op.add_column("runs", sa.Column("overdue", sa.Boolean(), server_default="false", nullable=False))
    op.add_column("runs", sa.Column("traced", sa.Boolean(), server_default="false", nullable=False))
    op.add_column("runs", sa.Column("last_span_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column("runs", sa.Column("unreviewed", sa.Boolean(), server_default="false", nullable=False))
    op.create_index(
        op.f("runs_agent_id_thread_id_idx"),
        "runs",
        ["agent_id", "thread_id"],
        unique=False,
        postgresql_where=sa.text("thread_id IS NOT NULL"),
    )
    op.create_index(
        "runs_running_idx", "runs", ["id"], unique=False, postgresql_where=sa.text("status = 'RUNNING'")
    )
    op.create_index(
        op.f("runs_trace_id_idx"),
        "runs",
        ["trace_id"],
        unique=False,
        postgresql_where=sa.text("trace_id IS NOT NULL"),
    )
    op.create_index(
        "runs_failed_idx",
        "runs",
        ["workspace_id", sa.literal_column("greatest(finished_at, created_at)")],
        unique=False,
        postgresql_where=sa.text("status IN ('FAILED', 'TIMED_OUT', 'MISSED')"),
    )
    op.create_index(
        "runs_unreviewed_idx", "runs", ["id"], unique=False, postgresql_where=sa.text("unreviewed")
    )
    op.add_column("steps", sa.Column("counted", sa.Boolean(), server_default="true", nullable=False))
    op.add_column("steps", sa.Column("span", sa.LargeBinary(), nullable=True))
    op.add_column("steps", sa.Column("parent_span", sa.LargeBinary(), nullable=True))
    op.add_column("steps", sa.Column("agent_name", sa.Text(), nullable=True))
    for event, changes in EVENTS.items():
        op.execute(TALLY.format(event=event, changes=changes))
