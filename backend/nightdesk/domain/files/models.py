from datetime import datetime

from sqlalchemy import BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.infra.tables import BYTEWISE, Table, belongs_to


class File(Table):
    __tablename__ = "files"

    workspace_id: Mapped[str] = belongs_to("workspaces", primary_key=True)
    path: Mapped[str] = mapped_column(BYTEWISE, primary_key=True)
    size: Mapped[int] = mapped_column(BigInteger)
    created_at: Mapped[datetime]
