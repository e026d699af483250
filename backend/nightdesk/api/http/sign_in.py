from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from nightdesk.api.http.site import site_of
from nightdesk.domain.people.sessions import sign_in_by_link
from nightdesk.domain.refusals import NotFound


async def follow_sign_in_link(request: Request) -> Response:
    if request.method == "HEAD":
        return Response()  # A link checker must not spend the link.
    site = site_of(request)
    try:
        async with site.desk.write() as uow:
            signed_in = await sign_in_by_link(uow, request.path_params["secret"])
    except NotFound:
        return RedirectResponse("/sign-in?expired", 303)
    response = RedirectResponse("/", 303)
    site.set_session(request, response, signed_in.session)
    return response
