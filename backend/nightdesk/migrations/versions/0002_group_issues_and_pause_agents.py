"""Group issues and pause agents"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "issue_occurrences",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("issue_id", sa.Text(collation="C"), nullable=False),
        sa.Column("run_id", sa.Text(collation="C"), nullable=True),
        sa.Column("severity", sa.String(32), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["issue_id"], ["issues.id"], name=op.f("issue_occurrences_issue_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name=op.f("issue_occurrences_run_id_fkey"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("issue_occurrences_pkey")),
    )
    op.create_index(
        op.f("issue_occurrences_issue_id_created_at_id_idx"),
        "issue_occurrences",
        ["issue_id", "created_at", "id"],
        unique=False,
    )
    op.create_index(op.f("issue_occurrences_run_id_idx"), "issue_occurrences", ["run_id"], unique=False)
    op.add_column("agents", sa.Column("paused_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column("agents", sa.Column("pause_reason", sa.Text(), nullable=True))
    op.add_column("agents", sa.Column("paused_by_id", sa.Text(collation="C"), nullable=True))
    op.add_column("agents", sa.Column("resumed_at", sa.DateTime(timezone=True), nullable=True))
    op.create_foreign_key(
        op.f("agents_paused_by_id_fkey"), "agents", "users", ["paused_by_id"], ["id"], ondelete="SET NULL"
    )
    op.add_column("issues", sa.Column("signature", sa.Text(collation="C"), nullable=False))
    op.add_column("issues", sa.Column("cause", sa.Text(), nullable=True))
    op.add_column("issues", sa.Column("opened_at", sa.DateTime(timezone=True), nullable=False))
    op.add_column("issues", sa.Column("last_seen_at", sa.DateTime(timezone=True), nullable=False))
    op.add_column("issues", sa.Column("is_regression", sa.Boolean(), nullable=False))
    op.alter_column("issues", "agent_id", existing_type=sa.TEXT(collation="C"), nullable=True)
    op.drop_index(op.f("issues_workspace_id_created_at_id_idx"), table_name="issues")
    op.drop_index(op.f("issues_workspace_id_status_created_at_id_idx"), table_name="issues")
    op.create_index(
        "issues_open_idx",
        "issues",
        ["workspace_id", "opened_at", "id"],
        unique=False,
        postgresql_where=sa.text("status = 'OPEN'"),
    )
    op.create_index(
        op.f("issues_workspace_id_opened_at_id_idx"),
        "issues",
        ["workspace_id", "opened_at", "id"],
        unique=False,
    )
    op.create_unique_constraint(
        op.f("issues_workspace_id_signature_agent_id_key"),
        "issues",
        ["workspace_id", "signature", "agent_id"],
        postgresql_nulls_not_distinct=True,
    )
