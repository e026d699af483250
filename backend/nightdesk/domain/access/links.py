from urllib.parse import quote

from nightdesk.domain.access.rights import Actor


def page_path(organisation_id: str, slug: str, page: str) -> str:
    """Where the app shows something. It names the organisation, because a tab may be in another."""
    return f"/w/{quote(slug)}/{page}{'&' if '?' in page else '?'}org={organisation_id}"


def page_path_for(actor: Actor, workspace_id: str, page: str) -> str:
    return page_path(actor.organisation_id, actor.slugs[workspace_id], page)


def file_path(organisation_id: str, workspace_id: str, path: str) -> str:
    return f"/files/{workspace_id}/{quote(path)}?org={organisation_id}"
