from pydantic.alias_generators import to_snake
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from nightdesk.api.http.files import disposition
from nightdesk.api.http.site import credentials_of, site_of
from nightdesk.domain.access.authentication import authenticate
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import fetch
from nightdesk.domain.refusals import NotFound
from nightdesk.domain.reports.exporting import as_csv, as_json
from nightdesk.domain.reports.filtering import ReportFilter
from nightdesk.domain.reports.listing import list_reports

_FORMATS = {"csv": (as_csv, "text/csv"), "json": (as_json, "application/json")}


async def export_reports(request: Request) -> Response:
    """The query string is a `ReportFilter`, spelt as in GraphQL."""
    desk, format = site_of(request).desk, request.path_params["format"]
    actor = await authenticate(desk, credentials_of(request))
    async with desk.read() as uow:
        workspace = await fetch(uow, actor, Workspace, request.path_params["workspace_id"])
    if format not in _FORMATS:
        raise NotFound("reports are exported as reports.csv or reports.json")
    given = {to_snake(name): value.lower() for name, value in request.query_params.items() if name != "org"}
    write, media_type = _FORMATS[format]
    name = f"{workspace.slug}-reports-{uow.now:%Y-%m-%d}.{format}"
    return StreamingResponse(
        write(desk, list_reports(actor, workspace.id, ReportFilter.parse(given))),
        headers={"content-disposition": disposition("attachment", name)},
        media_type=media_type,
    )
