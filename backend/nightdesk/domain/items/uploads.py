"""What a sync sends. None of it is trusted: sizes and paths are checked, and text is redacted again."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from nightdesk.definitions import Applies, Kind, Severity, SkillType, Status, Tool
from nightdesk.definitions.entries import MAX_LABEL, MAX_LIST
from nightdesk.domain.agents.acting import InNamedWorkspace
from nightdesk.domain.inputs import Count, Input, Name, Text

MAX_ENTRIES = 20_000
# The scanner reads 4 MiB of a file, and redaction can lengthen it.
MAX_CONTENT = 8 * 2**20


def _inside_the_folder(path: str) -> str:
    if {"", ".", ".."} & set(path.split("/")) or ".." in re.split(r"[/\\]", path):
        raise ValueError("must be a path inside the folder, relative and with forward slashes")
    if re.match(r"\\|[A-Za-z]:[/\\]", path):
        raise ValueError("must be a path inside the folder, with no drive")
    return path


Path = Annotated[str, Text(4096), AfterValidator(_inside_the_folder)]
Key = Annotated[str, Text(4400)]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{16,64}$")]
Content = Annotated[str, Text(MAX_CONTENT, blank=True)]
Label = Annotated[str, Text(MAX_LABEL, blank=True)]
Labels = Annotated[list[Label], Field(max_length=MAX_LIST)]


class ItemFindingInput(Input):
    severity: Severity
    code: Label
    message: Label
    line: Count


class ItemReferenceInput(Input):
    kind: Kind
    name: Label
    key: Key | None = None
    """Left out where the folder holds no such item."""


class TraitsInput(Input):
    """What an item's file says of it. Each kind has some of these: see `ItemTraits`."""

    display_name: Label | None = None
    model: Label | None = None
    tools: Labels | None = None
    skill_type: SkillType | None = None
    command: bool | None = None
    gate: bool | None = None
    applies: Applies | None = None
    paths: Labels | None = None
    agents: Labels | None = None
    can_block: bool | None = None
    event: Label | None = None
    builtin: bool | None = None
    enabled: bool | None = None
    cases: Count | None = None
    steps: Labels | None = None
    schedules: Labels | None = None
    timezone: Label | None = None


class ScannedInput(Input):
    digest: Digest
    """Any hex digest of yours that changes with this entry. List it in `unchanged` next time."""
    path: Path
    """Relative to the folder."""
    personal: bool = False
    findings: Annotated[list[ItemFindingInput], Field(max_length=MAX_LIST)] = []
    secrets: Labels = []
    """The names of the secrets that it refers to."""


class SupportFileInput(ScannedInput):
    """A file that is not itself an item: a manifest, MCP settings, or one whose parts are items."""

    content: Content | None = None


class ItemInput(ScannedInput):
    """One definition, as the scanner read it."""

    key: Key
    """Unique in the folder, and the same after an edit."""
    kind: Kind
    tool: Tool
    name: Label
    content: Content
    part: Label | None = None
    """Which of the file's items this is, where the file can hold several."""
    line: Count = 1
    aliases: Annotated[list[Path], Field(max_length=MAX_LIST)] = []
    plugin: Label | None = None
    description: Label | None = None
    status: Status = Status.OK
    references: Annotated[list[ItemReferenceInput], Field(max_length=MAX_LIST)] = []
    traits: TraitsInput | None = None
    crlf: bool = False
    """Whether its file has CRLF line ends, which a patch has to match."""
    bom: bool = False
    """Whether its file starts with a byte order mark."""


class FolderSyncInput(InNamedWorkspace):
    """The whole of a folder. Whatever is neither sent nor listed as unchanged has been deleted."""

    name: Name
    """The folder's name in the workspace."""
    location: Digest | None = None
    """A digest of its path. With it, another folder of the same name is not taken for this one."""
    items: Annotated[list[ItemInput], Field(max_length=MAX_ENTRIES)] = []
    support_files: Annotated[list[SupportFileInput], Field(max_length=MAX_ENTRIES)] = []
    unchanged: Annotated[list[Digest], Field(max_length=2 * MAX_ENTRIES)] = []
    """The digests of the entries that the server should already hold."""
    force: bool = False
    """Store it even where it is empty, or looks like another folder."""
