"""Paths within a workspace, such as `reports/sentinel/chart.png`."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator

from nightdesk.domain.agents.models import Agent
from nightdesk.domain.inputs import Text
from nightdesk.domain.refusals import Forbidden, Invalid

ROOT = "reports"
_MAX_NAME_BYTES = 255
_MAX_PATH_BYTES = 1024
# Control characters, and those that turn a name around so that it seems to have another extension.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffd\u202a-\u202e\u2066-\u2069\\]")


def _tidy(path: str) -> str:
    names = [name for name in unicodedata.normalize("NFC", path).split("/") if name not in ("", ".")]
    if ".." in names or _UNPRINTABLE.search(path):
        raise ValueError("must stay in the workspace, with no `..`, backslash or control character")
    if len(path.encode()) > _MAX_PATH_BYTES or any(len(name.encode()) > _MAX_NAME_BYTES for name in names):
        raise ValueError(f"must be at most {_MAX_PATH_BYTES} bytes, and each name in it {_MAX_NAME_BYTES}")
    return "/".join(names[1:] if names[:2] == ["workspace", ROOT] else names)


WorkspacePath = Annotated[str, Text(_MAX_PATH_BYTES, blank=True), AfterValidator(_tidy)]


def folder_of(agent: Agent) -> str:
    return f"{ROOT}/{agent.handle}"


def own_path(agent: Agent, path: str, field: str = "path") -> str:
    """A path that does not start at `reports/` starts in the agent's folder."""
    folder = folder_of(agent)
    if path in ("", folder):
        raise Invalid(f"{field} must name a file", field=field)
    if not path.startswith(f"{ROOT}/"):
        return f"{folder}/{path}"
    if not path.startswith(f"{folder}/"):
        raise Forbidden(f"{agent.name} writes and submits only in its own folder, {folder}/", field=field)
    return path
