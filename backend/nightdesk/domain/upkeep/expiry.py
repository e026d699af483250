from datetime import timedelta

from sqlalchemy import delete

from nightdesk.domain.access.models import Session, Token
from nightdesk.domain.desk import Uow
from nightdesk.domain.people.models import Invitation, PasswordAttempts, SignInLink

# Until then, a late caller is told that its token expired, and not that it is unknown.
_KEPT = timedelta(days=1)


async def remove_expired(uow: Uow) -> None:
    for model in (Session, Token, Invitation, SignInLink, PasswordAttempts):
        await uow.db.execute(delete(model).where(model.expires_at < uow.now - _KEPT))
