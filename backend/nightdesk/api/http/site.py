"""What a request says of its caller, and where this server is to be found."""

from dataclasses import dataclass

from starlette.requests import HTTPConnection
from starlette.responses import Response

from nightdesk.api.throttle import Throttle
from nightdesk.domain.access.authentication import Credentials
from nightdesk.domain.desk import Desk
from nightdesk.domain.people.sessions import SESSION_LIFETIME

SESSION_COOKIE = "nightdesk_session"
ORGANISATION_HEADER = "x-nightdesk-organisation"


@dataclass(frozen=True)
class Site:
    desk: Desk
    public_url: str | None
    throttle: Throttle

    def url(self, request: HTTPConnection, path: str) -> str:
        scheme = "https" if request.url.is_secure else "http"
        return (self.public_url or f"{scheme}://{request.url.netloc}").rstrip("/") + path

    def set_session(self, request: HTTPConnection, response: Response, secret: str | None) -> None:
        """With None, the browser forgets its session."""
        response.set_cookie(
            SESSION_COOKIE,
            secret or "",
            max_age=int(SESSION_LIFETIME.total_seconds()) if secret else 0,
            httponly=True,
            # Strict would sign people out whenever they follow a link from an alert.
            samesite="lax",
            secure=self.url(request, "").startswith("https:"),
        )


def site_of(request: HTTPConnection) -> Site:
    site: Site = request.app.state.site
    return site


def credentials_of(request: HTTPConnection) -> Credentials:
    return Credentials(
        token=bearer(request.headers.get("authorization")),
        session=request.cookies.get(SESSION_COOKIE),
        organisation_id=request.headers.get(ORGANISATION_HEADER) or request.query_params.get("org"),
    )


def bearer(authorization: object) -> str | None:
    # Other schemes belong to a proxy in front, such as its basic authentication.
    scheme, _, token = authorization.partition(" ") if isinstance(authorization, str) else ("", "", "")
    return token.strip() if scheme.lower() == "bearer" else None
