"""Add edits and the coach"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "folder_appliers",
        sa.Column("folder_id", sa.Text(collation="C"), nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("privileged", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["folder_id"], ["folders.id"], name=op.f("folder_appliers_folder_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("folder_id", name=op.f("folder_appliers_pkey")),
    )
    op.create_table(
        "coach_conversations",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("user_id", sa.Text(collation="C"), nullable=False),
        sa.Column("item_id", sa.Text(collation="C"), nullable=True),
        sa.Column("issue_id", sa.Text(collation="C"), nullable=True),
        sa.Column("title", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["issue_id"], ["issues.id"], name=op.f("coach_conversations_issue_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["item_id"], ["items.id"], name=op.f("coach_conversations_item_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("coach_conversations_user_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"],
            ["workspaces.id"],
            name=op.f("coach_conversations_workspace_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("coach_conversations_pkey")),
    )
    op.create_index(
        op.f("coach_conversations_issue_id_idx"), "coach_conversations", ["issue_id"], unique=False
    )
    op.create_index(op.f("coach_conversations_item_id_idx"), "coach_conversations", ["item_id"], unique=False)
    op.create_index(
        op.f("coach_conversations_workspace_id_user_id_created_at_id_idx"),
        "coach_conversations",
        ["workspace_id", "user_id", "created_at", "id"],
        unique=False,
    )
    op.create_table(
        "coach_turns",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("conversation_id", sa.Text(collation="C"), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("status", sa.String(32), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("model_name", sa.Text(), nullable=False),
        sa.Column("sources", postgresql.JSON(astext_type=sa.Text()), nullable=False),
        sa.Column("steps", sa.Integer(), nullable=False),
        sa.Column("priced_steps", sa.Integer(), nullable=False),
        sa.Column("known_cost_usd", sa.Double(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["conversation_id"],
            ["coach_conversations.id"],
            name=op.f("coach_turns_conversation_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"],
            ["workspaces.id"],
            name=op.f("coach_turns_workspace_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("coach_turns_pkey")),
    )
    op.create_index(
        op.f("coach_turns_conversation_id_created_at_idx"),
        "coach_turns",
        ["conversation_id", "created_at"],
        unique=False,
    )
    op.create_index(
        "coach_turns_running_idx",
        "coach_turns",
        ["workspace_id"],
        unique=False,
        postgresql_where="status = 'RUNNING'",
    )
    op.create_table(
        "edits",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("item_id", sa.Text(collation="C"), nullable=False),
        sa.Column("folder_id", sa.Text(collation="C"), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("before", sa.Text(), nullable=False),
        sa.Column("after", sa.Text(), nullable=False),
        sa.Column("diff", sa.Text(), nullable=False),
        sa.Column("crlf", sa.Boolean(), nullable=False),
        sa.Column("bom", sa.Boolean(), nullable=False),
        sa.Column("line_ends", sa.Text(), nullable=True),
        sa.Column("summary", sa.Text(), nullable=True),
        sa.Column("findings", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("privilege", sa.Text(), nullable=True),
        sa.Column("status", sa.String(32), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("by_coach", sa.Boolean(), nullable=False),
        sa.Column("turn_id", sa.Text(collation="C"), nullable=True),
        sa.Column("proposed_by_id", sa.Text(collation="C"), nullable=True),
        sa.Column("decided_by_id", sa.Text(collation="C"), nullable=True),
        sa.Column("approved_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("applied_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("undone_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["decided_by_id"], ["users.id"], name=op.f("edits_decided_by_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["folder_id"], ["folders.id"], name=op.f("edits_folder_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["item_id"], ["items.id"], name=op.f("edits_item_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["proposed_by_id"], ["users.id"], name=op.f("edits_proposed_by_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["turn_id"], ["coach_turns.id"], name=op.f("edits_turn_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name=op.f("edits_workspace_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("edits_pkey")),
    )
    op.create_index(op.f("edits_folder_id_status_idx"), "edits", ["folder_id", "status"], unique=False)
    op.create_index(
        op.f("edits_item_id_created_at_id_idx"), "edits", ["item_id", "created_at", "id"], unique=False
    )
    op.create_index(op.f("edits_turn_id_idx"), "edits", ["turn_id"], unique=False)
    op.create_index(
        op.f("edits_workspace_id_created_at_id_idx"),
        "edits",
        ["workspace_id", "created_at", "id"],
        unique=False,
    )
    op.add_column("items", sa.Column("crlf", sa.Boolean(), server_default="false", nullable=False))
    op.add_column("items", sa.Column("bom", sa.Boolean(), server_default="false", nullable=False))
