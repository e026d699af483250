"""Finds the items and files that each draft names, and reports those that are not there."""

import re
from collections.abc import Iterator, Mapping

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import Folder
from nightdesk.definitions.model import Kind

# The kind and name that a draft refers to, and the draft that they lead to.
Targets = dict[tuple[Kind, str], Draft | None]

# How prose names a skill. A lone word in backticks is too often something else, so it needs a hyphen.
_IN_BACKTICKS = re.compile(r"`(?:[\w-]++:)?(\w++-[\w-]++)`")
_AFTER_SLASH = re.compile(r"/(?:(?<=[\s`(]/)|(?<=skills/))(?:[\w-]++:)?([\w-]++)")
_WORD_SKILL = re.compile(" skill")


def resolve_references(folder: Folder, counted: Mapping[Draft, Draft]) -> dict[Draft, Targets]:
    index = _Index(counted)
    return {draft: dict(_targets(folder, index, draft)) for draft in dict.fromkeys(counted.values())}


class _Index:
    def __init__(self, counted: Mapping[Draft, Draft]) -> None:
        self.by_path: dict[str, Draft] = {}
        self.by_name: dict[tuple[Kind, str, str | None], Draft] = {}
        for draft, original in counted.items():
            if not (draft.kind and original.kind):
                continue
            if draft.part is None:
                self.by_path[draft.file.path] = self.by_path[draft.file.real_path] = original
            for name in draft.name, f"{draft.plugin}:{draft.name}":
                for project in draft.project, None:
                    self.by_name.setdefault((draft.kind, name.lower(), project), original)
        self.skill_names = {name for kind, name, _ in self.by_name if kind is Kind.SKILL}

    def find(self, kind: Kind, name: str, project: str, same_project: bool = False) -> Draft | None:
        near = self.by_name.get((kind, name.lower(), project))
        return near if near or same_project else self.by_name.get((kind, name.lower(), None))


def _targets(folder: Folder, index: _Index, draft: Draft) -> Iterator[tuple[tuple[Kind, str], Draft | None]]:
    for kind, name, line, same_project in draft.named_items:
        target = index.find(kind, name, draft.project, same_project)
        if target is None:
            draft.warn(f"unknown-{kind}", f"names the {kind} `{name}`, which is not defined here", line)
        yield (kind, target.name if target else name), target

    found: list[Draft | None] = []
    reported = set()
    for written, candidates, line, severity in draft.named_files:
        if candidates not in reported and all(map(folder.lacks, candidates)):
            reported.add(candidates)
            miscased = folder.in_another_case(candidates[0])
            fault = f"is spelled {miscased.name} on disk" if miscased else "does not exist"
            draft.report(severity, "missing-file", f"refers to {written}, which {fault}", line)
        found += map(index.by_path.get, candidates)

    if draft.kind and index.skill_names:
        names = sorted(index.skill_names.intersection(_skill_mentions(draft.text)))
        found += (index.find(Kind.SKILL, name, draft.project) for name in names if name != draft.name)
    for target in found:
        if target and target.kind and target is not draft:
            yield (target.kind, target.name), target


def _skill_mentions(text: str) -> Iterator[str]:
    yield from _IN_BACKTICKS.findall(text)
    yield from _AFTER_SLASH.findall(text)
    for word in _WORD_SKILL.finditer(text):
        before = text[max(0, word.start() - 80) : word.start()].rpartition(" ")[2]
        yield before.strip('`"*').rpartition(":")[2]
