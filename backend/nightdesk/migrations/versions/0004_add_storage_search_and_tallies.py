"""Add storage, search and tallies"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0004"
down_revision = "0003"

# Rows are taken in one order, so that two statements never wait for each other.
# The join leaves out a workspace that is being deleted.
_TALLY = """
CREATE FUNCTION tally_reports_{event}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  INSERT INTO report_tallies AS t
    (workspace_id, agent_id, day, type, status, grading, total, grade_sum, written, prompt)
  SELECT r.workspace_id, scope.agent_id, scope.day, r.type, r.status, r.grading,
    sum(sign), sum(sign * coalesce(grade, 0)), sum(sign * (NOT automatic)::int),
    sum(sign * ((NOT automatic AND first_graded_at <= r.created_at + interval '24 hours') IS TRUE)::int)
  FROM ({changes}) r
  JOIN workspaces w ON w.id = r.workspace_id,
  date_trunc('day', r.created_at, 'UTC') AS midnight,
  LATERAL (VALUES ('', 'epoch'), ('', midnight), (r.agent_id, 'epoch'), (r.agent_id, midnight))
    AS scope (agent_id, day)
  GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2, 3, 4, 5, 6
  ON CONFLICT ON CONSTRAINT report_tallies_pkey DO UPDATE SET
    total = t.total + excluded.total, grade_sum = t.grade_sum + excluded.grade_sum,
    written = t.written + excluded.written, prompt = t.prompt + excluded.prompt;
  RETURN NULL;
END $$"""
_SIGNS = {"NEW": 1, "OLD": -1}
_EVENTS = {"insert": ["NEW"], "update": ["NEW", "OLD"], "delete": ["OLD"]}


def upgrade() -> None:
    op.create_table(
        "looks",
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("user_id", sa.Text(collation="C"), nullable=False),
        sa.Column("looked_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("looks_user_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name=op.f("looks_workspace_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("workspace_id", "user_id", name=op.f("looks_pkey")),
    )
    op.create_index(op.f("looks_user_id_idx"), "looks", ["user_id"], unique=False)
    op.create_table(
        "report_tallies",
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("agent_id", sa.Text(collation="C"), nullable=False),
        sa.Column("day", sa.DateTime(timezone=True), nullable=False),
        sa.Column("type", sa.String(32), nullable=False),
        sa.Column("status", sa.String(32), nullable=False),
        sa.Column("grading", sa.String(32), nullable=False),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.Column("grade_sum", sa.Integer(), nullable=False),
        sa.Column("written", sa.Integer(), nullable=False),
        sa.Column("prompt", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"],
            ["workspaces.id"],
            name=op.f("report_tallies_workspace_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "workspace_id", "agent_id", "day", "type", "status", "grading", name=op.f("report_tallies_pkey")
        ),
    )
    op.create_table(
        "storages",
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("used_bytes", sa.BigInteger(), nullable=False),
        sa.Column("archive_bytes", sa.BigInteger(), nullable=False),
        sa.Column("quota_bytes", sa.BigInteger(), nullable=False),
        sa.Column("retention_days", sa.Integer(), nullable=False),
        sa.Column("deletes_old_files", sa.Boolean(), nullable=False),
        sa.Column("step_retention_days", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name=op.f("storages_workspace_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("workspace_id", name=op.f("storages_pkey")),
    )
    op.create_table(
        "report_texts",
        sa.Column("report_id", sa.Text(collation="C"), nullable=False),
        sa.Column("terms", postgresql.TSVECTOR(), nullable=False),
        sa.Column("opening", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["report_id"], ["reports.id"], name=op.f("report_texts_report_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("report_id", name=op.f("report_texts_pkey")),
    )
    op.create_index(
        op.f("report_texts_terms_idx"),
        "report_texts",
        ["terms"],
        unique=False,
        postgresql_using="gin",
        postgresql_with={"gin_pending_list_limit": 512},
    )
    op.add_column("files", sa.Column("key", sa.Text(collation="C"), nullable=True))
    op.add_column("files", sa.Column("archived_size", sa.BigInteger(), nullable=True))
    op.add_column("files", sa.Column("encoding", sa.Text(), nullable=True))
    op.add_column("files", sa.Column("digest", sa.LargeBinary(), nullable=True))
    op.add_column("files", sa.Column("report_id", sa.Text(collation="C"), nullable=True))
    op.add_column("files", sa.Column("written_as", sa.Text(collation="C"), nullable=True))
    op.create_index(
        op.f("files_workspace_id_created_at_idx"),
        "files",
        ["workspace_id", "created_at"],
        unique=False,
        postgresql_where=sa.text("archived_size IS NULL"),
    )
    op.create_index(
        op.f("files_workspace_id_key_idx"),
        "files",
        ["workspace_id", "key"],
        unique=False,
        postgresql_where=sa.text("key IS NOT NULL"),
    )
    op.create_index(
        op.f("files_workspace_id_written_as_idx"),
        "files",
        ["workspace_id", "written_as"],
        unique=False,
        postgresql_where=sa.text("written_as IS NOT NULL"),
    )
    op.add_column("reports", sa.Column("file_type", sa.String(32), server_default="MARKDOWN", nullable=False))
    op.add_column("reports", sa.Column("file_state", sa.String(32), server_default="STORED", nullable=False))
    op.add_column("reports", sa.Column("attachments", postgresql.JSON(), server_default="[]", nullable=False))
    op.add_column("reports", sa.Column("first_graded_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column(
        "reports",
        sa.Column(
            "grading",
            sa.String(32),
            sa.Computed(
                "CASE WHEN grade IS NOT NULL THEN 'GRADED' WHEN automatic THEN 'OPTIONAL' ELSE 'WAITING' END",
                persisted=True,
            ),
            nullable=False,
        ),
    )
    op.create_index(
        "reports_agent_cells_idx",
        "reports",
        ["agent_id", "type", "status", "grading", "created_at", "id"],
        unique=False,
    )
    op.create_index(
        "reports_cells_idx",
        "reports",
        ["workspace_id", "type", "status", "grading", "created_at", "id"],
        unique=False,
    )
    for event, sides in _EVENTS.items():
        changes = " UNION ALL ".join(f"SELECT {_SIGNS[side]} AS sign, * FROM {side}_rows" for side in sides)
        tables = " ".join(f"{side} TABLE AS {side}_rows" for side in sides)
        op.execute(_TALLY.format(event=event, changes=changes))
        op.execute(
            f"CREATE TRIGGER tally_{event} AFTER {event} ON reports REFERENCING {tables} "
            f"FOR EACH STATEMENT EXECUTE FUNCTION tally_reports_{event}()"
        )
