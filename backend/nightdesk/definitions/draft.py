"""An item while its format reads it. No method raises, whatever the file holds: each records a finding."""

import json
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from nightdesk.definitions.folder import File
from nightdesk.definitions.model import Facts, Finding, Kind, Severity, Tool
from nightdesk.definitions.parsing.fields import Fields, ParseError
from nightdesk.definitions.parsing.frontmatter import State, parse_frontmatter
from nightdesk.definitions.parsing.json_text import parse_json, parse_jsonc
from nightdesk.definitions.parsing.toml_text import parse_toml
from nightdesk.definitions.parsing.yaml_text import parse_yaml

UNCHECKED = "unchecked"
_NO_BREAK_SPACE = re.compile("^\xa0|[:=]\xa0")


class Leniency(Enum):
    """What a tool does with frontmatter that is not valid YAML."""

    STRICT = auto()  # refuses the file
    REPAIRS = auto()  # quotes one-line values, and refuses what is still broken
    LOADS_ANYWAY = auto()  # quotes them, and loads what is still broken without its fields


class NamedItem(NamedTuple):
    kind: Kind
    name: str
    line: int
    same_project: bool


class NamedFile(NamedTuple):
    written: str
    candidates: tuple[str, ...]
    line: int
    severity: Severity


@dataclass(eq=False)
class Draft:
    file: File
    kind: Kind | None  # None for a support file
    tool: Tool
    name: str = ""
    project: str = ""  # the folder in which its references are looked up first
    scope: str | None = None  # where its name must be unique
    part: str | None = None
    part_text: str = ""
    plugin: str | None = None
    installed: bool = True  # false outside the places where its tool looks
    personal: bool = False
    alias_of: str | None = None
    description: str | None = None
    facts: Facts | None = None
    fields: Fields = field(default_factory=Fields)
    body_start: int = 0
    parsed: bool = True
    aliases: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    named_items: list[NamedItem] = field(default_factory=list)
    named_files: list[NamedFile] = field(default_factory=list)
    secrets: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.name = self.name or self.file.stem
        self.personal = self.personal or self.file.personal
        if self.part is not None:
            return
        source = self.file.source
        self.parsed = not (source.unchecked or source.binary)
        if source.unchecked:
            self.warn(UNCHECKED, f"not checked: {source.unchecked}")
        elif source.binary:
            self.problem("encoding", "binary, or saved as UTF-16: save it as UTF-8 text")
        elif source.garbled:
            line = self.file.line_at(source.text.index("\ufffd"))
            self.warn("encoding", "not saved as UTF-8, so a character here is lost", line)

    @property
    def text(self) -> str:
        return self.file.text if self.part is None else self.part_text

    @property
    def body(self) -> str:
        return self.text[self.body_start :]

    # Findings. `at` is a line, or the key whose line is meant.

    def report(self, severity: Severity, code: str, message: str, at: int | str | None = None) -> None:
        self.findings.append(Finding(severity, code, message, self._line(at)))

    def problem(self, code: str, message: str, at: int | str | None = None) -> None:
        self.report(Severity.PROBLEM, code, message, at)

    def warn(self, code: str, message: str, at: int | str | None = None) -> None:
        self.report(Severity.WARNING, code, message, at)

    def note(self, code: str, message: str, at: int | str | None = None) -> None:
        self.report(Severity.NOTE, code, message, at)

    def _line(self, at: int | str | None) -> int:
        return at if isinstance(at, int) else self.fields.line(at or "")

    # Parsing

    def read_frontmatter(self, leniency: Leniency) -> Fields:
        front = parse_frontmatter(self.text)
        self.body_start = front.body_start
        strict, source = leniency is Leniency.STRICT, self.file.source
        refusal = Severity.WARNING if leniency is Leniency.LOADS_ANYWAY else Severity.PROBLEM
        if front.error:
            message, line = f"frontmatter is not valid YAML ({self._cause(front.error)})", front.error.line
            outcome = ", so it loads without its fields" if refusal is Severity.WARNING else ""
            if front.state is State.BROKEN:
                self.parsed = False
                self.report(refusal, "syntax", message + outcome, line)
            elif strict:
                self.problem("syntax", f"{message}: put the value in quotes", line)
            elif source.crlf:
                advice = (
                    f"{message} and is not repaired with CRLF line ends{outcome}: put the value in quotes"
                )
                self.report(refusal, "syntax", advice, line)
            else:
                self.warn("unquoted-value", "stricter tools refuse this value: put it in quotes", line)
        if front.state is not State.ABSENT:
            self._warn_of_bom()
        return self._adopt(front.fields, Severity.PROBLEM if strict else Severity.WARNING)

    def read_yaml(self) -> Fields:
        return self._read("YAML", parse_yaml)

    def read_json(self, *, comments: bool = False) -> Fields:
        if not comments:
            self._warn_of_bom()
        return self._read("JSON", parse_jsonc if comments else parse_json)

    def read_toml(self) -> Fields:
        return self._read("TOML", parse_toml)

    def _read(self, language: str, parse: Callable[[str], object]) -> Fields:
        if not self.text.strip():
            if self.parsed:
                self.warn("empty", "the file is empty")
            return self.fields
        try:
            value = parse(self.text)
        except ParseError as error:
            self.problem("syntax", f"not valid {language}: {self._cause(error)}", error.line)
        else:
            if value is None or isinstance(value, Fields):
                return self._adopt(value or Fields(), Severity.WARNING)
            self.problem("syntax", f"expected {language} keys and values at the top level")
        self.parsed = False
        return self.fields

    def _cause(self, error: ParseError) -> str:
        """The parser's reason, unless the line shows a cause that is hard to see or to guess from it."""
        lines = self.text.split("\n")
        line = lines[min(error.line, len(lines)) - 1]
        if line.startswith("```"):
            return "a Markdown code fence was pasted with it"
        if line.startswith("\t") and "cannot start any token" in error.reason:
            return "indent with spaces, not tabs"
        if any(_NO_BREAK_SPACE.search(near) for near in lines[max(0, error.line - 2) : error.line]):
            return "a no-break space stands for a plain one"
        return error.reason

    def _adopt(self, fields: Fields, if_repeated: Severity) -> Fields:
        self.fields = fields
        self.description = fields.text("description")
        for key, line in fields.repeated if self.parsed else ():
            self.report(if_repeated, "repeated-key", f"`{key}` is set more than once", line)
        return fields

    def _warn_of_bom(self) -> None:
        if self.file.source.bom:
            self.warn("byte-order-mark", "starts with a byte order mark, which some tools trip on", 1)

    # Files that hold several items

    def split_off(self, kind: Kind, part: str, name: str, fields: Fields, text: str | None = None) -> "Draft":
        return Draft(
            self.file,
            kind,
            self.tool,
            name,
            project=self.project,
            plugin=self.plugin,
            part=part,
            part_text=json.dumps(fields, indent=2, ensure_ascii=False, default=str) if text is None else text,
            fields=fields,
            description=fields.text("description"),
        )

    def or_broken(self, kind: Kind) -> "Draft":
        """A file whose parts cannot be told apart is one item itself."""
        if not self.parsed:
            self.kind = kind
        return self

    # Checks. One that cannot be made, as the file did not parse, says nothing.

    def require(
        self, *keys: str, within: Fields | None = None, severity: Severity = Severity.PROBLEM
    ) -> None:
        fields = self.fields if within is None else within
        missing = [key for key in keys if self.parsed and fields.text(key) is None]
        if missing and not fields and not self.body_start and self.file.name.endswith(".md"):
            needed = " and ".join(f"`{key}`" for key in missing)
            self.report(severity, "missing-field", f"has no frontmatter, and needs {needed}")
            return
        for key in missing:
            if miscased := next((other for other in fields if other != key == other.lower()), None):
                self.report(severity, "missing-field", f"`{miscased}` must be `{key}`", fields.line(miscased))
            else:
                fault = "must be text" if fields.get(key) else "is empty" if key in fields else "is missing"
                self.report(severity, "missing-field", f"`{key}` {fault}", fields.line(key))

    def choice(self, key: str, options: Collection[str], severity: Severity = Severity.PROBLEM) -> str | None:
        value = self.fields.text(key)
        if self.parsed and self.fields.get(key) is not None and value not in options:
            self.report(severity, "bad-value", f"`{key}` must be one of {', '.join(options)}", key)
        return value

    def positive(
        self, *keys: str, within: Fields | None = None, severity: Severity = Severity.PROBLEM
    ) -> None:
        fields = self.fields if within is None else within
        for key in keys:
            value = fields.get(key)
            if value is not None and (value is True or not isinstance(value, int | float) or value <= 0):
                self.report(severity, "bad-value", f"`{key}` must be a number above 0", fields.line(key))

    # References, which are resolved once every file is read

    def refer(self, kind: Kind, names: Iterable[str], at: int | str, *, same_project: bool = False) -> None:
        self.named_items += (NamedItem(kind, name, self._line(at), same_project) for name in names)

    def refer_to_file(
        self, written: str, *candidates: str, at: int | str, severity: Severity = Severity.WARNING
    ) -> None:
        """`candidates` are the paths at which the file that is written so may lie."""
        self.named_files.append(NamedFile(written, candidates, self._line(at), severity))
