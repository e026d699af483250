from datetime import datetime

from sqlalchemy.orm import Mapped

from nightdesk.infra.tables import Table, belongs_to


class Look(Table):
    """When a person last had a workspace's dashboard before them."""

    __tablename__ = "looks"

    workspace_id: Mapped[str] = belongs_to("workspaces", primary_key=True)
    user_id: Mapped[str] = belongs_to("users", primary_key=True, index=True)
    looked_at: Mapped[datetime]
    # Where that sitting's digest began.
    since: Mapped[datetime]
