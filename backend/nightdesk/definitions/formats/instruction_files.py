"""AGENTS.md and its kin: plain Markdown that is given to every agent, and the files that it imports."""

import re
from collections.abc import Iterator

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import File, Folder, join
from nightdesk.definitions.model import Applies, Kind, RuleFacts, Tool
from nightdesk.definitions.parsing.markdown import summary, without_code

_TOOLS = {
    "AGENTS.md": Tool.AGENTS_MD,
    "AGENTS.override.md": Tool.CODEX,
    "CLAUDE.md": Tool.CLAUDE_CODE,
    "CLAUDE.local.md": Tool.CLAUDE_CODE,
    "GEMINI.md": Tool.GEMINI,
}
_SPELLINGS = {name.lower(): name for name in _TOOLS}
_IMPORTERS = Tool.CLAUDE_CODE, Tool.GEMINI
_IMPORT = re.compile(r"@(?<!\S@)([\w.][\w./-]*+)")
_IMPORT_HOPS = 4
# Without such an ending, `@scope/package` and `@someone` would be missing files.
_DOCUMENT_SUFFIXES = ".md", ".mdc", ".mdx", ".txt", ".json", ".yaml", ".yml", ".toml"
_CODEX_LIMIT = 32 * 1024


def read(folder: Folder) -> Iterator[Draft]:
    for file, tool in _instruction_files(folder):
        draft = _rule(folder, file, tool)
        if file.name not in _TOOLS:
            draft.warn("file-name", f"only found as {_SPELLINGS[file.name.lower()]} where letter case counts")
        if tool in (Tool.AGENTS_MD, Tool.CODEX) and len(draft.text.encode()) > _CODEX_LIMIT:
            draft.warn("too-long", "Codex reads only the first 32 KiB of instructions by default")
        if tool is Tool.CLAUDE_CODE and draft.text.count("\n") > 200:
            draft.note("too-long", "longer than the 200 lines that Claude Code advises")
        if tool in _IMPORTERS and (only := _IMPORT.fullmatch(draft.text.strip())):
            imported = folder.files.get(join(file.parent, only[1]))
            draft.alias_of = imported.real_path if imported else None
        yield draft


def read_imported(folder: Folder) -> Iterator[Draft]:
    """Imported Markdown is a rule too, unless another format has made it an item."""
    importers = [(file, tool) for file, tool in _instruction_files(folder) if tool in _IMPORTERS]
    seen = {file.real_path for file, _ in importers}
    # Shared files go first: what only a personal file imports is personal.
    for personal in False, True:
        current = [(file, tool) for file, tool in importers if file.personal == personal]
        for _ in range(_IMPORT_HOPS):
            following = []
            for importer, tool in current:
                for _, written in _imports(importer):
                    file = folder.files.get(join(importer.parent, written))
                    if file and file.name.endswith(".md") and file.real_path not in seen:
                        seen.add(file.real_path)
                        following.append((file, tool))
                        if file.path not in folder.taken:
                            draft = _rule(folder, file, tool)
                            draft.facts, draft.personal = RuleFacts(), personal or file.personal
                            yield draft
            current = following


def _instruction_files(folder: Folder) -> Iterator[tuple[File, Tool]]:
    for file in folder.files.values():
        name = file.name
        # Further down, `docs/agents.md` is a page about agents.
        if file.parent == folder.root:
            name = _SPELLINGS.get(name.lower(), name)
        if name in _TOOLS:
            yield file, _TOOLS[name]


def _rule(folder: Folder, file: File, tool: Tool) -> Draft:
    draft = Draft(file, Kind.RULE, tool, folder.relative(file.path), project=file.parent)
    draft.description = summary(draft.text)
    governed = folder.relative(file.parent.removesuffix("/.claude"))
    draft.facts = RuleFacts(applies=Applies.BY_PATH, paths=(f"{governed}/**",)) if governed else RuleFacts()
    for offset, written in _imports(file) if tool in _IMPORTERS else ():
        draft.refer_to_file(f"@{written}", join(file.parent, written), at=file.line_at(offset))
    return draft


def _imports(file: File) -> Iterator[tuple[int, str]]:
    for match in _IMPORT.finditer(without_code(file.text)):
        written = match[1].rstrip(".")
        if written.endswith(_DOCUMENT_SUFFIXES) or written.startswith(("./", "../")):
            yield match.start(), written
