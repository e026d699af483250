"""Cursor: rules, commands, and the agents of its plugins."""

from collections.abc import Iterator

from nightdesk.definitions.draft import Draft, Leniency
from nightdesk.definitions.folder import File, Folder
from nightdesk.definitions.model import AgentFacts, Applies, Kind, RuleFacts, SkillFacts, Tool
from nightdesk.definitions.parsing.frontmatter import State, parse_frontmatter
from nightdesk.definitions.parsing.markdown import summary


def read(folder: Folder) -> Iterator[Draft]:
    yield from map(_rule, folder.find("*.mdc"))
    for file in folder.find(".cursor/rules/**/*.md"):
        if not file.is_readme:
            draft = _rule(file)
            draft.problem("not-discovered", "Cursor reads only .mdc files here: rename it")
            yield draft
    for file in folder.find(".cursorrules"):
        draft = Draft(file, Kind.RULE, Tool.CURSOR, folder.relative(file.path), facts=RuleFacts())
        draft.description = summary(draft.text)
        draft.note("legacy", "a legacy file: Cursor's rules now lie in .cursor/rules")
        yield draft
    for file in folder.find(".cursor/commands/*.md"):
        if not file.is_readme:
            draft = Draft(file, Kind.SKILL, Tool.CURSOR, project=file.above(".cursor"))
            _read_leniently(draft)
            draft.facts = SkillFacts(command=True)
            yield draft
    for manifest in folder.find(".cursor-plugin/plugin.json"):
        root = manifest.above(".cursor-plugin")
        for file in folder.under(f"{root}/agents", ".md"):
            if file.path not in folder.taken and not file.is_readme:
                draft = Draft(file, Kind.AGENT, Tool.CURSOR, project=root, scope=root)
                fields = draft.read_frontmatter(Leniency.LOADS_ANYWAY)
                draft.name, draft.facts = (
                    fields.text("name") or draft.name,
                    AgentFacts(model=fields.text("model")),
                )
                yield draft


def _rule(file: File) -> Draft:
    installed = "/.cursor/rules/" in file.path
    draft = Draft(file, Kind.RULE, Tool.CURSOR, project=file.above(".cursor"), installed=installed)
    _read_leniently(draft)
    fields = draft.fields
    globs = fields.names("globs")
    # `[**/*.ts, **/*.tsx]` is no YAML list, and so arrives as text.
    if (fields.text("globs") or "").startswith("["):
        globs = tuple(glob.strip("[]\"' ") for glob in globs)
    if fields.flag("alwaysApply"):
        draft.facts = RuleFacts()
    elif globs:
        draft.facts = RuleFacts(applies=Applies.BY_PATH, paths=globs)
    else:
        draft.facts = RuleFacts(
            applies=Applies.BY_DESCRIPTION if fields.text("description") else Applies.BY_HAND
        )
    if draft.text.count("\n") > 500:
        draft.note("too-long", "longer than the 500 lines that Cursor advises")
    return draft


def _read_leniently(draft: Draft) -> None:
    """Cursor takes values as raw text, so what YAML refuses, such as `globs: **/*`, is no fault."""
    front = parse_frontmatter(draft.text)
    draft.fields, draft.body_start = front.fields, front.body_start
    draft.description = front.fields.text("description") or summary(draft.body)
    if front.state is State.BROKEN and front.error and not front.body_start:
        draft.warn("syntax", f"its frontmatter is read as text: {front.error.reason}", front.error.line)
