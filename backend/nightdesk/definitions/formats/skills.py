"""Agent Skills: any folder with a SKILL.md, by the rules of the tool whose folder it lies in."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from nightdesk.definitions.draft import Draft, Leniency
from nightdesk.definitions.folder import File, Folder, join
from nightdesk.definitions.model import Kind, Severity, SkillFacts, SkillType, Tool
from nightdesk.definitions.parsing.fields import Fields
from nightdesk.definitions.parsing.markdown import summary, without_code, without_fences

_HOMES = {
    "agents": Tool.AGENT_SKILLS,
    "claude": Tool.CLAUDE_CODE,
    "codex": Tool.CODEX,
    "cursor": Tool.CURSOR,
    "gemini": Tool.GEMINI,
    "github": Tool.COPILOT,
    "opencode": Tool.OPENCODE,
}
_HOME = re.compile(rf"(.*)/\.({'|'.join(_HOMES)})/skills/")
_NAME = re.compile(r"[^\W_]++(?:-[^\W_]++)*+")
_SPEC_KEYS = {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
_LIMITS = {"name": 64, "description": 1024, "compatibility": 500}
_BUILT_IN_AGENTS = {"explore", "plan", "general-purpose"}

_FILE = r"[\w./-]{1,200}\.[A-Za-z]\w{0,4}(?![\w/*{<-])"
_LINK = re.compile(r"\]\(([\w.%][\w./%-]{0,200}\.[A-Za-z]\w{0,4})[)#]")
# The folder's name comes first in each pattern, as `re` finds a literal start much faster.
_BUNDLED = {
    name: re.compile(rf"{name}/(?:(?<![\w/.~$}}>-]{name}/)|(?<=[\s`(]\./{name}/)){_FILE}")
    for name in ("scripts", "references", "assets")
}
_ABOUT_SKILLS = re.compile(r"SKILL\.md(?<!/SKILL\.md)")
_SOMEONE_ELSES = re.compile(r"(?:`'s|\b[Ii]ts|e\.g\.,?|[Ee]xample\W{0,3}|such as)\s+`?\Z")
_BY_VARIABLE = re.compile(rf"\$\{{CLAUDE_SKILL_DIR\}}/({_FILE})")


def read(folder: Folder) -> Iterator[Draft]:
    for file in folder.find("SKILL.md", "skills/*/skill.md", "skills/*/Skill.md", "skills/*/SKILL.MD"):
        if file.name != "SKILL.md" and f"{file.parent}/SKILL.md" in folder.files:
            continue
        if home := _HOME.match(file.path):
            yield skill(folder, file, _HOMES[home[2]], home[1])
        else:
            draft = skill(folder, file, Tool.AGENT_SKILLS, file.parent.rpartition("/")[0])
            draft.installed = False
            yield draft

    for name, tool in _HOMES.items():
        for file in folder.find(f".{name}/skills/*.md"):
            if not file.is_readme:
                draft = Draft(file, Kind.SKILL, tool, facts=SkillFacts())
                draft.problem(
                    "not-discovered", f"a skill needs its own folder: move it to {file.stem}/SKILL.md"
                )
                yield draft


def skill(folder: Folder, file: File, tool: Tool, project: str, plugin: str | None = None) -> Draft:
    draft = Draft(file, Kind.SKILL, tool, file.parent_name, project, scope=project, plugin=plugin)
    if tool is Tool.CLAUDE_CODE:
        fields = read_as_claude_does(draft)
        draft.require("description", severity=Severity.WARNING)
        if file.parent.endswith("/.claude/skills/synced"):
            draft.problem("not-discovered", "Claude Code reserves the folder name `synced`")
    else:
        fields = draft.read_frontmatter(Leniency.REPAIRS)
        draft.require("description")
        if fields:
            needs_name = tool in (Tool.CODEX, Tool.GEMINI)
            draft.require("name", severity=Severity.PROBLEM if needs_name else Severity.WARNING)
    # Outside a plugin, Claude Code calls a skill by its folder.
    if tool is not Tool.CLAUDE_CODE or plugin:
        draft.name = fields.text("name") or draft.name
    if file.name != "SKILL.md":
        draft.warn("file-name", "only found as SKILL.md where letter case counts")
    if draft.parsed:
        _check_against_the_standard(folder, draft)

    members = fields.names("members")
    draft.refer(Kind.SKILL, members, "members")
    bundles = {name for name in _BUNDLED if not folder.lacks(f"{file.parent}/{name}")}
    types = [SkillType.META] * bool(members) + [type for type in SkillType if type in bundles]
    draft.facts = SkillFacts(types[0] if types else SkillType.SIMPLE)
    _refer_to_files(folder, draft, bundles)
    return draft


def read_as_claude_does(draft: Draft) -> Fields:
    """Skills and commands alike: every field is optional, and a broken frontmatter stops nothing."""
    fields = draft.read_frontmatter(Leniency.LOADS_ANYWAY)
    draft.description = draft.description or summary(draft.body)
    draft.refer(
        Kind.AGENT, (name for name in fields.texts("agent") if name.lower() not in _BUILT_IN_AGENTS), "agent"
    )
    return fields


def _check_against_the_standard(folder: Folder, draft: Draft) -> None:
    fields, folder_name = draft.fields, draft.file.parent_name
    if name := fields.text("name"):
        if not _NAME.fullmatch(name) or name != name.lower():
            draft.warn(
                "bad-name", "`name` should be lowercase letters and digits, with single hyphens", "name"
            )
        # The scanned folder's own name is an accident of where it was checked out.
        elif name != folder_name and draft.file.parent not in (folder.root, draft.project):
            draft.warn("bad-name", f"`{name}` differs from its folder's name, `{folder_name}`", "name")
    for key, limit in _LIMITS.items():
        if len(fields.text(key) or "") > limit:
            draft.warn("too-long", f"`{key}` is longer than {limit:,} characters", key)
    if extra := [key for key in fields if key not in _SPEC_KEYS and key != "members"]:
        draft.note("extra-keys", f"keys outside the Agent Skills standard: {', '.join(extra)}", extra[0])
    if draft.text.count("\n") > 500:
        draft.note("too-long", "longer than the 500 lines that the Agent Skills standard advises")


def _refer_to_files(folder: Folder, draft: Draft, bundles: set[str]) -> None:
    file = draft.file
    named = sorted(_named_files(draft.text, bundles))
    # A skill about writing skills names files that it does not mean to have.
    teaches_skills = bool(named) and len(_ABOUT_SKILLS.findall(draft.text)) > 2
    for offset, written in named:
        places = [file.parent, file.real_path.rpartition("/")[0]]
        if not written.startswith(".."):
            places += draft.project, folder.root
        doubtful = teaches_skills or _SOMEONE_ELSES.search(draft.text, max(0, offset - 80), offset)
        draft.refer_to_file(
            written,
            *(join(place, written) for place in dict.fromkeys(places)),
            at=file.line_at(offset),
            severity=Severity.NOTE if doubtful else Severity.WARNING,
        )


def _named_files(text: str, bundles: set[str]) -> Iterator[tuple[int, str]]:
    yield from ((match.start(), match[1]) for match in _BY_VARIABLE.finditer(text))
    if _LINK.search(text):
        yield from ((match.start(), unquote(match[1])) for match in _LINK.finditer(without_code(text)))
    prose = None
    for bundle, pattern in _BUNDLED.items():
        for match in pattern.finditer(text):
            prose = prose or without_fences(text)
            # Fenced code is mostly an example from some other project, unless the skill has such a folder.
            if bundle in bundles or prose[match.start() : match.end()].strip():
                yield match.start(), match[0]
