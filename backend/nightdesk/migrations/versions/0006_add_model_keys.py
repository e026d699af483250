"""Add model keys"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "models",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organisation_id", sa.Text(collation="C"), nullable=False),
        sa.Column("provider", sa.String(32), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("base_url", sa.Text(), nullable=True),
        sa.Column("sealed_key", sa.LargeBinary(), nullable=True),
        sa.Column("input_usd_per_million", sa.Double(), nullable=True),
        sa.Column("output_usd_per_million", sa.Double(), nullable=True),
        sa.Column("parallel_calls", sa.Integer(), nullable=False),
        sa.Column("is_default", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"],
            ["organisations.id"],
            name=op.f("models_organisation_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("models_pkey")),
    )
    op.create_index(
        "models_one_default", "models", ["organisation_id"], unique=True, postgresql_where="is_default"
    )
    op.create_index(op.f("models_organisation_id_idx"), "models", ["organisation_id"], unique=False)
    op.create_table(
        "model_calls",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organisation_id", sa.Text(collation="C"), nullable=False),
        sa.Column("workspace_id", sa.Text(collation="C"), nullable=True),
        sa.Column("model_id", sa.Text(collation="C"), nullable=True),
        sa.Column("model_name", sa.Text(), nullable=False),
        sa.Column("purpose", sa.String(32), nullable=False),
        sa.Column("input_tokens", sa.Integer(), nullable=True),
        sa.Column("output_tokens", sa.Integer(), nullable=True),
        sa.Column("cost_usd", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["model_id"], ["models.id"], name=op.f("model_calls_model_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["organisation_id"],
            ["organisations.id"],
            name=op.f("model_calls_organisation_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id"],
            ["workspaces.id"],
            name=op.f("model_calls_workspace_id_fkey"),
            ondelete="SET NULL",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("model_calls_pkey")),
    )
    op.create_index(
        op.f("model_calls_organisation_id_created_at_idx"),
        "model_calls",
        ["organisation_id", "created_at"],
        unique=False,
    )
    op.create_index(
        op.f("model_calls_workspace_id_created_at_idx"),
        "model_calls",
        ["workspace_id", "created_at"],
        unique=False,
    )
