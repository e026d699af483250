"""MCP settings are no items, but they name secrets, and credentials get pasted into them."""

from collections.abc import Iterator

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import Folder
from nightdesk.definitions.model import Tool
from nightdesk.definitions.secret_names import variables

_FILES = {
    ".mcp.json": Tool.CLAUDE_CODE,
    ".cursor/mcp.json": Tool.CURSOR,
    ".vscode/mcp.json": Tool.COPILOT,
    ".gemini/settings.json": Tool.GEMINI,
}


def read(folder: Folder) -> Iterator[Draft]:
    for pattern, tool in _FILES.items():
        for file in folder.find(pattern):
            draft = Draft(file, None, tool)
            fields = draft.read_json(comments=tool is not Tool.CLAUDE_CODE)
            draft.secrets = variables(fields.get("mcpServers") if tool is Tool.GEMINI else fields)
            yield draft
