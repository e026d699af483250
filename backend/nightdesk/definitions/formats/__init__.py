"""A module a tool, each with `read(folder)`. To add a format, write one and list it here."""

from collections.abc import Callable, Iterable

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import Folder
from nightdesk.definitions.formats import (
    agents_folder,
    claude_code,
    claude_plugins,
    codex,
    copilot,
    crewai,
    cursor,
    gemini,
    gh_aw,
    github_actions,
    instruction_files,
    mcp_settings,
    n8n,
    opencode,
    promptfoo,
    skill_evals,
    skills,
)

# A file belongs to the first format that reads it, so those that take files from anywhere come last.
FORMATS: tuple[Callable[[Folder], Iterable[Draft]], ...] = (
    instruction_files.read,
    agents_folder.read,
    claude_code.read,
    claude_plugins.read,
    codex.read,
    gemini.read,
    opencode.read,
    skills.read,
    skill_evals.read,
    copilot.read,
    cursor.read,
    crewai.read,
    promptfoo.read,
    gh_aw.read,
    github_actions.read,
    mcp_settings.read,
    n8n.read,
    instruction_files.read_imported,
)
