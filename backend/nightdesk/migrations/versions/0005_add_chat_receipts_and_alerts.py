"""Add chat, receipts and alerts"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "alert_destinations",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("service", sa.Text(), nullable=False),
        sa.Column("sealed_url", sa.LargeBinary(), nullable=False),
        sa.Column("sealed_signing_secret", sa.LargeBinary(), nullable=True),
        sa.Column("triggers", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("site_url", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"],
            ["workspaces.id"],
            name=op.f("alert_destinations_workspace_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("alert_destinations_pkey")),
    )
    op.create_index(
        op.f("alert_destinations_workspace_id_idx"), "alert_destinations", ["workspace_id"], unique=False
    )
    op.create_table(
        "chats",
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("last_seq", sa.Integer(), nullable=False),
        sa.Column("cleared_seq", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name=op.f("chats_workspace_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("workspace_id", name=op.f("chats_pkey")),
    )
    op.create_table(
        "read_cursors",
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("user_id", sa.Text(collation="C"), nullable=False),
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("read_cursors_user_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"],
            ["workspaces.id"],
            name=op.f("read_cursors_workspace_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "user_id", name=op.f("read_cursors_pkey")),
    )
    op.create_table(
        "alert_deliveries",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("destination_id", sa.Text(collation="C"), nullable=False),
        sa.Column("trigger", sa.String(32), nullable=True),
        sa.Column("about_id", sa.Text(collation="C"), nullable=True),
        sa.Column("likeness", sa.Text(collation="C"), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("page", sa.Text(), nullable=False),
        sa.Column("status", sa.String(32), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("delivered_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["destination_id"],
            ["alert_destinations.id"],
            name=op.f("alert_deliveries_destination_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("alert_deliveries_pkey")),
    )
    op.create_index(op.f("alert_deliveries_about_id_idx"), "alert_deliveries", ["about_id"], unique=False)
    op.create_index(
        op.f("alert_deliveries_destination_id_created_at_id_idx"),
        "alert_deliveries",
        ["destination_id", "created_at", "id"],
        unique=False,
    )
    op.create_index(
        op.f("alert_deliveries_destination_id_likeness_due_at_idx"),
        "alert_deliveries",
        ["destination_id", "likeness", "due_at"],
        unique=False,
    )
    op.create_table(
        "messages",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Text(collation="C"), nullable=True),
        sa.Column("agent_id", sa.Text(collation="C"), nullable=True),
        sa.Column("run_id", sa.Text(collation="C"), nullable=True),
        sa.Column("author_name", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["agent_id"], ["agents.id"], name=op.f("messages_agent_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name=op.f("messages_run_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("messages_user_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name=op.f("messages_workspace_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("messages_pkey")),
        sa.UniqueConstraint("workspace_id", "seq", name=op.f("messages_workspace_id_seq_key")),
    )
    op.create_index(op.f("messages_agent_id_idx"), "messages", ["agent_id"], unique=False)
    op.create_index(op.f("messages_run_id_idx"), "messages", ["run_id"], unique=False)
    op.create_table(
        "receipts",
        sa.Column("agent_id", sa.Text(collation="C"), nullable=False),
        sa.Column("about_id", sa.Text(collation="C"), nullable=False),
        sa.Column("written_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("read_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("run_id", sa.Text(collation="C"), nullable=True),
        sa.Column("in_file", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["agent_id"], ["agents.id"], name=op.f("receipts_agent_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name=op.f("receipts_run_id_fkey"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("agent_id", "about_id", name=op.f("receipts_pkey")),
    )
    op.create_index(op.f("receipts_about_id_idx"), "receipts", ["about_id"], unique=False)
    op.create_index(op.f("receipts_run_id_idx"), "receipts", ["run_id"], unique=False)
    op.create_table(
        "tags",
        sa.Column("tagged_id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=False),
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.Column("message_id", sa.Text(collation="C"), nullable=False),
        sa.ForeignKeyConstraint(
            ["message_id"], ["messages.id"], name=op.f("tags_message_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("tagged_id", "workspace_id", "seq", name=op.f("tags_pkey")),
    )
    op.create_index(op.f("tags_message_id_idx"), "tags", ["message_id"], unique=False)
