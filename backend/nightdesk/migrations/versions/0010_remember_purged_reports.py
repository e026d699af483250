"""Remember purged reports"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("runs", sa.Column("report_purged", sa.Boolean(), server_default="false", nullable=False))
