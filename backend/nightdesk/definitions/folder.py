"""The folder as the formats see it: files found by pattern, and read at most once."""

import os
import posixpath
import re
from bisect import bisect_right
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from nightdesk.definitions.walk import below, walk

MAX_FILE_BYTES = 4 * 2**20


@dataclass(eq=False)
class File:
    """`path` is absolute, so that a scan of `~/.claude` or of one skill still sees what the folder is."""

    path: str
    real_path: str
    personal: bool
    edit: str | None

    def read_bytes(self) -> bytes:
        """Up to one byte past the limit, by which a file that is too large is known."""
        if self.edit is not None:
            return self.edit.encode(errors="replace")
        with open(self.real_path, "rb") as stream:  # noqa: PTH123 (making a Path costs as much as reading)
            return stream.read(min(os.fstat(stream.fileno()).st_size, MAX_FILE_BYTES) + 1)

    def holds(self, *words: bytes) -> bool:
        """A test for formats with no fixed place, which keeps nothing in memory."""
        try:
            data = self.read_bytes()
        except OSError:
            return False
        return all(word in data for word in words)

    @cached_property
    def source(self) -> "Source":
        try:
            data = self.read_bytes()
        except OSError as error:
            return Source(unchecked=f"cannot be read ({error.strerror})")
        if len(data) > MAX_FILE_BYTES:
            return Source(unchecked=f"larger than {MAX_FILE_BYTES >> 20} MiB")
        if b"\0" in data:
            return Source(binary=True)
        text = data.decode("utf-8-sig", "replace")
        crlf = "\r" in text
        text = text.replace("\r\n", "\n").replace("\r", "\n") if crlf else text
        garbled = "\ufffd" in text and text.count("\ufffd") > data.count("\ufffd".encode())
        return Source(text, bom=data.startswith(BOM_UTF8), crlf=crlf, garbled=garbled)

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def stem(self) -> str:
        return posixpath.splitext(self.name)[0]

    @property
    def parent(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def parent_name(self) -> str:
        return self.parent.rpartition("/")[2]

    @property
    def is_readme(self) -> bool:
        return self.name.lower().startswith("readme.")

    def above(self, name: str) -> str:
        """The folder that holds the nearest ancestor called `name`: the project of a `.claude`, say."""
        return self.path.rpartition(f"/{name}/")[0]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]


@dataclass(frozen=True)
class Source:
    text: str = ""
    bom: bool = False
    crlf: bool = False
    garbled: bool = False
    binary: bool = False
    unchecked: str | None = None


class Folder:
    def __init__(self, root: Path, edits: Mapping[str, str], exclude: Iterable[str]) -> None:
        self.root = root.resolve().as_posix().rstrip("/")
        listing = walk(self.root, exclude)
        edited = {}
        for relative, text in edits.items():
            path = join(self.root, relative)
            if not self.contains(path):
                raise ValueError(f"{relative} is outside the folder")
            if path not in listing.real_paths:
                listing.add(path)
            edited[listing.real_paths[path]] = text

        self.skipped = listing.skipped
        self.files = {
            path: File(path, real, listing.is_personal(path), edited.get(real))
            for path, real in sorted(listing.real_paths.items())
        }
        # The paths that a format has read, which `find` passes over.
        self.taken: set[str] = set()
        self._paths = list(self.files)
        self._by_suffix = defaultdict(list)
        for path in self._paths:
            self._by_suffix[path.rpartition(".")[2].lower()].append(path)

    def find(self, *patterns: str) -> Iterator[File]:
        """The files whose path ends as a pattern does. `*` stays in one name, and `**/` spans folders."""
        for pattern in patterns:
            search = _compiled(pattern).search
            for path in filter(search, self._by_suffix[pattern.rpartition(".")[2].lower()]):
                if path not in self.taken:
                    yield self.files[path]

    def under(self, path: str, *suffixes: str) -> list[File]:
        """The file at `path`, or those anywhere below it."""
        paths = [path] if path in self.files else below(self._paths, path)
        return [self.files[path] for path in paths if path.endswith(suffixes)]

    def contains(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.root}/")

    def lacks(self, path: str) -> bool:
        """True only where that is certain, so never for a path outside the folder."""
        return self.contains(path) and path not in self.files and not os.path.lexists(path)

    def in_another_case(self, path: str) -> File | None:
        return self._by_lowercase.get(path.lower())

    @cached_property
    def _by_lowercase(self) -> dict[str, File]:
        return {path.lower(): file for path, file in self.files.items()}

    def relative(self, path: str) -> str:
        return path[len(self.root) + 1 :]


def join(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder + "/", path))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    expression = re.escape(pattern).replace(r"\*\*/", "(?:.+/)?").replace(r"\*", "[^/]*")
    # Without its leading wildcard, the expression starts with a literal, which `re` finds much faster.
    return re.compile(f"/{expression}".removeprefix("/[^/]*") + r"\Z")
