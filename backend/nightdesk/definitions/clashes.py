"""Two items of one name, in a scope where their tool tells items apart by name."""

from collections import defaultdict

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import Folder
from nightdesk.definitions.model import Kind, Severity


def report_clashes(folder: Folder, drafts: list[Draft]) -> None:
    namesakes = defaultdict(list)
    for draft in drafts:
        # What does not load takes no name.
        if draft.scope and not any(finding.severity is Severity.PROBLEM for finding in draft.findings):
            namesakes[draft.tool, draft.kind, draft.scope, draft.name].append(draft)

    for first, *others in namesakes.values():
        for other in others:
            if other.kind is Kind.AGENT:
                other.problem("name-clash", f"{_clash(folder, first)}, and only one of them loads", "name")
            else:
                other.warn("name-clash", _clash(folder, first), "name")
        if others:
            first.warn("name-clash", _clash(folder, others[0]), "name")


def _clash(folder: Folder, other: Draft) -> str:
    return f"the {other.kind} in {folder.relative(other.file.path)} is also called `{other.name}`"
