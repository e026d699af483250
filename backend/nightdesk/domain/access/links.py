from urllib.parse import quote

from nightdesk.domain.access.models import Workspace


def page_path(workspace: Workspace, page: str) -> str:
    """Where the app shows something. It names the organisation, because a tab may be in another."""
    return f"/w/{quote(workspace.slug)}/{page}{'&' if '?' in page else '?'}org={workspace.organisation_id}"


def file_path(organisation_id: str, workspace_id: str, path: str) -> str:
    return f"/files/{workspace_id}/{quote(path)}?org={organisation_id}"
