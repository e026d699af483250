"""Lists a folder's files: honours .gitignore, and follows links only to what was listed anyway."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

MAX_FOLDER_DEPTH = 100
MAX_LINKED_FILES = 100_000
_LINKS_IN_A_PATH = 2

_NOT_THE_PROJECTS = {"node_modules", ".venv", "site-packages"}
_DEFINITION_SUFFIXES = (".md", ".mdc", ".json", ".jsonc", ".yaml", ".yml", ".toml", ".rules", ".cursorrules")
_PERSONAL = {"CLAUDE.local.md", "settings.local.json"}
_PERSONAL_IF_IGNORED = {*_PERSONAL, "AGENTS.override.md", "scheduled_tasks.json"}
_IGNORED = "ignored by git"

# Each .gitignore above a folder, with the length of the path that its patterns start after.
_Ignores = tuple[tuple[int, GitIgnoreSpec], ...]


@dataclass
class Listing:
    """Paths are absolute, with forward slashes."""

    real_paths: dict[str, str] = field(default_factory=dict)
    ignored: set[str] = field(default_factory=set)  # and listed all the same
    skipped: dict[str, str] = field(default_factory=dict)
    links: list[str] = field(default_factory=list)

    def add(self, path: str) -> None:
        self.real_paths[path] = path

    def is_personal(self, path: str) -> bool:
        real = self.real_paths[path]
        return real in self.ignored or any(each.rpartition("/")[2] in _PERSONAL for each in (path, real))


def walk(root: str, exclude: Iterable[str]) -> Listing:
    listing = Listing()
    excluded = _patterns(exclude)
    pending: list[tuple[str, _Ignores, int]] = [(root, _ignores(root, ".git/info/exclude"), 0)]
    while pending:
        folder, ignores, depth = pending.pop()
        try:
            with os.scandir(folder + "/") as found:
                entries = list(found)
        except OSError as error:
            if folder == root:
                raise
            listing.skipped[folder] = f"cannot be read ({error.strerror})"
            continue
        if any(entry.name == ".gitignore" for entry in entries):
            ignores += _ignores(folder, ".gitignore")

        for entry in entries:
            name, path = entry.name, f"{folder}/{entry.name}"
            is_folder = entry.is_dir(follow_symlinks=False)
            # Matching patterns is the slow part, and most of a project's files are no definitions.
            if name == ".git" or not (is_folder or entry.is_symlink() or may_define(path)):
                continue
            tested = path + "/" * is_folder
            if not name.isprintable() and name.encode(errors="replace").decode() != name:
                listing.skipped[path] = "its name is not UTF-8"
            elif len(excluded) and excluded.match_file(tested[len(root) + 1 :]):
                listing.skipped[path] = "excluded"
            elif name in _NOT_THE_PROJECTS or path.endswith("/.claude/worktrees"):
                listing.skipped[path] = "dependencies or a copy of the project"
            elif _is_ignored(tested, ignores):
                _keep_personal(listing, path)
            elif entry.is_symlink():
                listing.links.append(path)
            elif is_folder and depth == MAX_FOLDER_DEPTH:
                listing.skipped[path] = f"more than {MAX_FOLDER_DEPTH} folders deep"
            elif is_folder:
                pending.append((path, ignores, depth + 1))
            elif entry.is_file():
                listing.add(path)
            else:
                listing.skipped[path] = "not a regular file"
    _follow_links(listing, root)
    return listing


def below(paths: Sequence[str], folder: str) -> Sequence[str]:
    """Those of the sorted `paths` that lie anywhere under `folder`."""
    return paths[bisect_left(paths, folder + "/") : bisect_left(paths, folder + "0")]  # "0" follows "/"


def may_define(path: str) -> bool:
    return path.lower().endswith(_DEFINITION_SUFFIXES) or "/workflows/" in path


def _patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    patterns = []
    for line in lines:
        with suppress(ValueError):  # as git does with a pattern that it cannot read
            patterns.append(GitIgnoreSpecPattern(line))
    return GitIgnoreSpec(patterns, backend="simple")


def _ignores(folder: str, name: str) -> _Ignores:
    file = Path(folder, name)
    with suppress(OSError):
        if file.is_file() and not file.is_symlink():
            return ((len(folder) + 1, _patterns(file.read_text("utf-8-sig", "replace").splitlines())),)
    return ()


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    for start, patterns in reversed(ignores):
        if (verdict := patterns.check_file(path[start:]).include) is not None:
            return verdict
    return False


def _keep_personal(listing: Listing, ignored: str) -> None:
    """Personal files are ignored on purpose, and their tool loads them all the same."""
    inside = [f"{ignored}/{name}" for name in _PERSONAL_IF_IGNORED] if ignored.endswith("/.claude") else []
    for path in ignored, *inside:
        file = Path(path)
        with suppress(OSError):
            if file.name in _PERSONAL_IF_IGNORED and file.is_file() and file.resolve() == file:
                listing.add(path)
                listing.ignored.add(path)
    if ignored not in listing.real_paths:
        listing.skipped[ignored] = _IGNORED


def _follow_links(listing: Listing, root: str) -> None:
    targets: dict[str, str] = {}
    for link in sorted(listing.links):
        try:
            target = Path(os.path.realpath(link, strict=True)).as_posix()
        except OSError:
            listing.skipped[link] = "a link that leads nowhere, or in a loop"
            continue
        if link.startswith(target + "/"):
            listing.skipped[link] = "a link that leads nowhere, or in a loop"
        elif not target.startswith(root + "/"):
            listing.skipped[link] = "a link that leaves the folder"
        else:
            targets[link] = target

    real_paths = listing.real_paths
    limit = len(real_paths) + MAX_LINKED_FILES
    for _ in range(_LINKS_IN_A_PATH if targets else 0):
        paths = sorted(real_paths)
        for link, target in targets.items():
            if len(real_paths) > limit:
                listing.skipped[link] = f"links already lead to {MAX_LINKED_FILES:,} files"
                continue
            for path in [target] if target in real_paths else below(paths, target):
                real_paths[link + path[len(target) :]] = real_paths[path]

    for link in targets.keys() - real_paths.keys():
        if may_define(link):
            listing.skipped.setdefault(link, "a link to a file that is not scanned")
