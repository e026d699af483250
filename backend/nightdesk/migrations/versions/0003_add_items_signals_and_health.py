"""Add items, signals and health"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"

# One statement's changes to `runs` become added rows, so the sums stay exact and no writer waits for another.
TALLY = """
CREATE FUNCTION tally_{event}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  INSERT INTO run_tallies
    (workspace_id, day, agent_id, workflow, worker, status, failed_step, count, priced, cost_usd)
  SELECT * FROM (
    SELECT workspace_id, (started_at AT TIME ZONE 'UTC')::date, agent_id, workflow, worker, status,
      failed_step, sum(sign) AS runs, sum(sign * (cost_usd IS NOT NULL)::int) AS priced,
      coalesce(sum(sign * cost_usd::numeric), 0) AS cost
    FROM ({changes}) changes GROUP BY 1, 2, 3, 4, 5, 6, 7
  ) sums WHERE (runs, priced, cost) <> (0, 0, 0);
  RETURN NULL;
END $$
"""
ADDED, REMOVED = "SELECT 1 AS sign, * FROM added", "SELECT -1 AS sign, * FROM removed"
EVENTS = {
    "insert": ("NEW TABLE AS added", ADDED),
    "update": ("NEW TABLE AS added OLD TABLE AS removed", f"{ADDED} UNION ALL {REMOVED}"),
    "delete": ("OLD TABLE AS removed", REMOVED),
}


def upgrade() -> None:
    op.create_table(
        "run_tallies",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("agent_id", sa.Text(collation="C"), nullable=False),
        sa.Column("workflow", sa.Text(collation="C"), nullable=True),
        sa.Column("worker", sa.Text(collation="C"), nullable=True),
        sa.Column("status", sa.String(32), nullable=False),
        sa.Column("failed_step", sa.Text(collation="C"), nullable=True),
        sa.Column("priced", sa.BigInteger(), nullable=False),
        sa.Column("cost_usd", sa.Numeric(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("merged", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("run_tallies_pkey")),
    )
    op.create_index(
        op.f("run_tallies_day_idx"), "run_tallies", ["day"], unique=False, postgresql_where="NOT merged"
    )
    op.create_index(
        op.f("run_tallies_workspace_id_day_idx"), "run_tallies", ["workspace_id", "day"], unique=False
    )
    op.create_table(
        "eval_results",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("eval_name", sa.Text(), nullable=False),
        sa.Column("eval_slug", sa.Text(collation="C"), nullable=False),
        sa.Column("agent_name", sa.Text(), nullable=True),
        sa.Column("agent_slug", sa.Text(collation="C"), nullable=False),
        sa.Column("pass_rate", sa.Double(), nullable=False),
        sa.Column("cases", sa.Integer(), nullable=True),
        sa.Column("ran_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"],
            ["workspaces.id"],
            name=op.f("eval_results_workspace_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("eval_results_pkey")),
        sa.UniqueConstraint(
            "workspace_id",
            "eval_slug",
            "agent_slug",
            "ran_at",
            name=op.f("eval_results_workspace_id_eval_slug_agent_slug_ran_at_key"),
        ),
    )
    op.create_table(
        "folders",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("location", sa.Text(), nullable=True),
        sa.Column("synced_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name=op.f("folders_workspace_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("folders_pkey")),
        sa.UniqueConstraint("workspace_id", "name", name=op.f("folders_workspace_id_name_key")),
    )
    op.create_table(
        "item_contents",
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("version", sa.Text(collation="C"), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"],
            ["workspaces.id"],
            name=op.f("item_contents_workspace_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "version", name=op.f("item_contents_pkey")),
    )
    op.create_table(
        "signal_tallies",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("item_kind", sa.String(32), nullable=False),
        sa.Column("item_slug", sa.Text(collation="C"), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("merged", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("count", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"],
            ["workspaces.id"],
            name=op.f("signal_tallies_workspace_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("signal_tallies_pkey")),
    )
    op.create_index(
        op.f("signal_tallies_day_idx"), "signal_tallies", ["day"], unique=False, postgresql_where="NOT merged"
    )
    op.create_index(
        op.f("signal_tallies_workspace_id_day_idx"), "signal_tallies", ["workspace_id", "day"], unique=False
    )
    op.create_table(
        "items",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("folder_id", sa.Text(collation="C"), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("tool", sa.String(32), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("slug", sa.Text(collation="C"), nullable=False),
        sa.Column("part", sa.Text(), nullable=True),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("aliases", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("plugin", sa.Text(), nullable=True),
        sa.Column("description", sa.Text(), nullable=True),
        sa.Column("status", sa.String(32), nullable=False),
        sa.Column("references", postgresql.JSON(astext_type=sa.Text()), nullable=False),
        sa.Column("traits", postgresql.JSON(astext_type=sa.Text()), nullable=False),
        sa.Column("version", sa.Text(collation="C"), nullable=False),
        sa.Column("changed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("removed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("linked_agent_id", sa.Text(collation="C"), nullable=True),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("personal", sa.Boolean(), nullable=False),
        sa.Column("findings", postgresql.JSON(astext_type=sa.Text()), nullable=False),
        sa.Column("secrets", sa.ARRAY(sa.Text()), nullable=False),
        sa.ForeignKeyConstraint(
            ["folder_id"], ["folders.id"], name=op.f("items_folder_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["linked_agent_id"], ["agents.id"], name=op.f("items_linked_agent_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name=op.f("items_workspace_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("items_pkey")),
    )
    op.create_index(op.f("items_folder_id_idx"), "items", ["folder_id"], unique=False)
    op.create_index(
        op.f("items_workspace_id_slug_id_idx"), "items", ["workspace_id", "slug", "id"], unique=False
    )
    op.create_table(
        "support_files",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("folder_id", sa.Text(collation="C"), nullable=False),
        sa.Column("content", sa.Text(), nullable=True),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("personal", sa.Boolean(), nullable=False),
        sa.Column("findings", postgresql.JSON(astext_type=sa.Text()), nullable=False),
        sa.Column("secrets", sa.ARRAY(sa.Text()), nullable=False),
        sa.ForeignKeyConstraint(
            ["folder_id"], ["folders.id"], name=op.f("support_files_folder_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"],
            ["workspaces.id"],
            name=op.f("support_files_workspace_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("support_files_pkey")),
    )
    op.create_index(op.f("support_files_folder_id_idx"), "support_files", ["folder_id"], unique=False)
    op.create_table(
        "item_versions",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("item_id", sa.Text(collation="C"), nullable=False),
        sa.Column("version", sa.Text(collation="C"), nullable=False),
        sa.ForeignKeyConstraint(
            ["item_id"], ["items.id"], name=op.f("item_versions_item_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"],
            ["workspaces.id"],
            name=op.f("item_versions_workspace_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("item_versions_pkey")),
    )
    op.create_index(
        op.f("item_versions_item_id_created_at_id_idx"),
        "item_versions",
        ["item_id", "created_at", "id"],
        unique=False,
    )
    op.create_table(
        "signals",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("agent_id", sa.Text(collation="C"), nullable=False),
        sa.Column("run_id", sa.Text(collation="C"), nullable=True),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("item_kind", sa.String(32), nullable=False),
        sa.Column("item_name", sa.Text(), nullable=False),
        sa.Column("item_slug", sa.Text(collation="C"), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["agent_id"], ["agents.id"], name=op.f("signals_agent_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name=op.f("signals_run_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name=op.f("signals_workspace_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("signals_pkey")),
    )
    op.create_index(op.f("signals_run_id_idx"), "signals", ["run_id"], unique=False)
    op.create_index(
        op.f("signals_workspace_id_item_kind_item_slug_created_at_id_idx"),
        "signals",
        ["workspace_id", "item_kind", "item_slug", "created_at", "id"],
        unique=False,
    )
    op.create_index(
        op.f("runs_workspace_id_worker_started_at_id_idx"),
        "runs",
        ["workspace_id", "worker", "started_at", "id"],
        unique=False,
        postgresql_where="worker IS NOT NULL",
    )
    op.create_index(
        op.f("runs_workspace_id_workflow_started_at_id_idx"),
        "runs",
        ["workspace_id", "workflow", "started_at", "id"],
        unique=False,
        postgresql_where="workflow IS NOT NULL",
    )
    for event, (tables, changes) in EVENTS.items():
        op.execute(TALLY.format(event=event, changes=changes))
        op.execute(
            f"CREATE TRIGGER tally_{event} AFTER {event} ON runs REFERENCING {tables} "
            f"FOR EACH STATEMENT EXECUTE FUNCTION tally_{event}()"
        )
