"""Whether an edit touches what runs or grants rights. Whatever is not known to be prose does."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from nightdesk.definitions.model import Kind, Tool
from nightdesk.definitions.parsing.fields import ParseError
from nightdesk.definitions.parsing.frontmatter import Frontmatter, State, parse_frontmatter
from nightdesk.definitions.parsing.markdown import without_code
from nightdesk.definitions.parsing.toml_text import parse_toml
from nightdesk.definitions.parsing.yaml_text import parse_yaml

_MARKDOWN = ".md", ".mdc", ".cursorrules"
_NAMED_BY_FOLDER = "SKILL.md", "WORKER.md"
_PLAIN_FIELDS = {
    *("description", "when_to_use", "argument-hint", "display_name", "title", "color", "model"),
    *("default_model", "tags", "version", "author", "license", "globs", "alwaysApply", "applyTo", "paths"),
}
_PROSE_FIELDS = {
    *("description", "role", "goal", "backstory", "expected_output", "developer_instructions", "prompt"),
}
# What a tool runs or reads while it loads a prompt: !`command`, a ```! block, !{command} and @file.
_EXPANDED = re.compile(
    r"(?<!`)!`[^`]*+`?|(?:```|~~~)!.*?(?:```|~~~|\Z)|[!@]\{(?:.*\}|.*)|(?<![\w@])@(?=[^\s@]*[./][\w~])\S++",
    re.DOTALL,
)


def privilege_in(
    path: str, kind: Kind, tool: Tool, before: str, after: str, *, gate: bool = False, crlf: bool = False
) -> str | None:
    """What the edit touches that runs or grants rights, or None where it changes only prose."""
    if kind is Kind.GUARDRAIL or gate:
        return "a hook, a permission or a gate"
    if tool in (Tool.GITHUB_ACTIONS, Tool.GH_AW):
        return "a GitHub Actions workflow"
    if _expanded(before) != _expanded(after):
        return "a command or an import in a prompt"
    if path.lower().endswith(_MARKDOWN):
        return _in_frontmatter(path, before, after, crlf)
    if tool is Tool.CREWAI and path.endswith((".yaml", ".yml")):
        return _in_fields(parse_yaml, 2, before, after)
    if path.endswith(".toml"):
        return _in_fields(parse_toml, 1, before, after)
    return "a script or settings"


def _expanded(text: str) -> list[list[str]]:
    """One that is moved out of the frontmatter, or out of a code block, comes to life."""
    body = text[parse_frontmatter(text).body_start :]
    imports = [found for found in _EXPANDED.findall(without_code(body)) if found.startswith("@")]
    return [_EXPANDED.findall(text), _EXPANDED.findall(body), imports]


def _in_frontmatter(path: str, before: str, after: str, crlf: bool) -> str | None:
    old, new = parse_frontmatter(before), parse_frontmatter(after)
    if old.state is new.state and before[: old.body_start] == after[: new.body_start]:
        # Frontmatter that never closes has no body: any line may be a field to a lenient tool.
        return "frontmatter that is not valid" if old.state is State.BROKEN and not old.body_start else None
    if _is_doubtful(old, crlf) or _is_doubtful(new, crlf):
        return "frontmatter that is not valid"
    for key in dict.fromkeys([*old.fields, *new.fields]):
        # Permissions and guardrails go by an item's name, so only stating that of its file is harmless.
        names = {repr(front.fields.get(key, _name_by_path(path))) for front in (old, new)}
        is_plain = key in _PLAIN_FIELDS or (key == "name" and len(names) == 1)
        if not is_plain and repr(old.fields.get(key, ...)) != repr(new.fields.get(key, ...)):
            return f"the field `{key[:80]}`"
    return None


def _name_by_path(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.name in _NAMED_BY_FOLDER else file.name.partition(".")[0]


def _is_doubtful(front: Frontmatter, crlf: bool) -> bool:
    """Some tools load such a file without its fields, and so without its list of tools."""
    unrepaired = front.state is State.NEEDS_QUOTES and crlf
    return front.state is State.BROKEN or unrepaired or bool(front.fields.repeated)


def _in_fields(parse: Callable[[str], object], depth: int, before: str, after: str) -> str | None:
    try:
        same = _without_prose(parse(before), depth) == _without_prose(parse(after), depth)
    except ParseError:
        same = False
    return None if same else "settings other than a prompt"


def _without_prose(value: object, depth: int) -> object:
    """Of the prose fields `depth` levels down, only what a tool would expand is left."""
    if not isinstance(value, dict):
        return value
    if depth > 1:
        return {key: _without_prose(each, depth - 1) for key, each in value.items()}
    prose = {key: each for key, each in value.items() if key in _PROSE_FIELDS and isinstance(each, str)}
    expanded = {key: found for key, each in prose.items() if (found := _EXPANDED.findall(each))}
    return {key: each for key, each in value.items() if key not in prose}, expanded
