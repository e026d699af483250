"""The scan: list the files, let each format read its own, then check them against each other."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from nightdesk.definitions.clashes import report_clashes
from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import Folder
from nightdesk.definitions.formats import FORMATS, loose_agents
from nightdesk.definitions.model import Kind, Scan
from nightdesk.definitions.references import resolve_references
from nightdesk.definitions.sealing import Searched, seal


def scan(
    root: Path,
    *,
    edits: Mapping[str, str] | None = None,
    exclude: Iterable[str] = (),
    loose: bool = False,
    searched: Searched | None = None,
) -> Scan:
    """The definitions under `root`. Raises OSError only where `root` itself cannot be listed.

    `edits` maps relative paths to text that is read in place of the file, which need not exist.
    `exclude` holds .gitignore patterns. `loose` also takes Markdown anywhere that looks like an agent.
    A caller that scans again and again passes one `searched`, and unchanged text is then not searched twice.
    """
    folder = Folder(root, edits or {}, exclude)
    drafts = []
    for read in (*FORMATS, loose_agents.read) if loose else FORMATS:
        for draft in read(folder):
            folder.taken.add(draft.file.path)
            drafts.append(draft)
    drafts = _outside_skills(folder, drafts)
    counted = _counted_once(folder, drafts)
    unique = list(dict.fromkeys(counted.values()))
    report_clashes(folder, unique)
    return seal(folder, unique, resolve_references(folder, counted), {} if searched is None else searched)


def _outside_skills(folder: Folder, drafts: list[Draft]) -> list[Draft]:
    """An AGENTS.md or a workflow that a skill carries is its material, and no definition."""
    projects = {folder.root, *(draft.project for draft in drafts if draft.plugin)}
    skills = {
        draft.file.parent for draft in drafts if draft.kind is Kind.SKILL and draft.file.name == "SKILL.md"
    } - projects
    kept = []
    for draft in drafts:
        parent = draft.file.parent if draft.kind not in (Kind.SKILL, Kind.EVAL) else ""
        while parent and parent not in skills:
            parent = parent.rpartition("/")[0]
        if parent:
            folder.skipped[draft.file.path] = "material inside a skill"
        else:
            kept.append(draft)
    return kept


def _counted_once(folder: Folder, drafts: list[Draft]) -> dict[Draft, Draft]:
    """Maps each draft to the one that stands for its text: itself, unless it is a link or only an import."""
    first: dict[tuple[str, str | None], Draft] = {}
    counted = {}
    for draft in sorted(drafts, key=_precedence):
        original = first.get((draft.alias_of or "", None), draft)
        original = counted[draft] = first.setdefault((draft.file.real_path, draft.part), original)
        if original.file is not draft.file and not draft.personal:
            original.aliases.append(folder.relative(draft.file.path))
    return counted


def _precedence(draft: Draft) -> tuple[bool, ...]:
    return draft.alias_of is not None, not draft.installed, draft.file.path != draft.file.real_path
