"""Claude Code plugins: found by their manifest, or by the marketplace that lists them."""

from collections.abc import Iterator
from dataclasses import dataclass

from nightdesk.definitions.draft import Draft, Leniency
from nightdesk.definitions.folder import File, Folder, join
from nightdesk.definitions.formats.claude_code import TOOL, agent, command, workflow
from nightdesk.definitions.formats.claude_guardrails import hooks
from nightdesk.definitions.formats.skills import skill
from nightdesk.definitions.model import EvalFacts, Kind
from nightdesk.definitions.parsing.fields import Fields
from nightdesk.definitions.secret_names import variables

_COMPONENTS = "agents", "commands", "skills", "workflows", "hooks"


@dataclass(frozen=True)
class _Plugin:
    root: str
    name: str
    manifest: Fields


def read(folder: Folder) -> Iterator[Draft]:
    plugins = []
    for file in folder.find(".claude-plugin/plugin.json"):
        root = file.above(".claude-plugin")
        manifest = Draft(file, None, TOOL, project=root)
        fields = manifest.read_json()
        manifest.plugin = fields.text("name") or root.rpartition("/")[2]
        plugins.append(_declared(manifest, fields, root))
        yield manifest
        if fields.section("hooks"):
            yield from hooks(manifest)

    for file in folder.find(".claude-plugin/marketplace.json"):
        marketplace = Draft(file, None, TOOL)
        plugins += _listed(marketplace)
        yield marketplace

    for plugin in plugins:
        yield from _components(folder, plugin)


def _declared(declaration: Draft, fields: Fields, root: str) -> _Plugin:
    declaration.require("name", within=fields)
    declaration.secrets |= variables(fields.get("mcpServers"))
    for key in _COMPONENTS:
        for path in fields.texts(key):
            declaration.refer_to_file(path, join(root, path), at=fields.line(key))
    return _Plugin(root, fields.text("name") or root.rpartition("/")[2], fields)


def _listed(marketplace: Draft) -> Iterator[_Plugin]:
    fields = marketplace.read_json()
    marketplace.require("name")
    home = marketplace.file.above(".claude-plugin")
    for entry in fields.sections("plugins"):
        # A source that is not text is another repository.
        if source := entry.text("source"):
            base = "." if source.startswith(".") else fields.section("metadata").text("pluginRoot") or "."
            root = join(join(home, base), source)
            marketplace.refer_to_file(source, root, at=entry.line("source"))
            yield _declared(marketplace, entry, root)


def _components(folder: Folder, plugin: _Plugin) -> Iterator[Draft]:
    root, name = plugin.root, plugin.name

    def files(paths: tuple[str, ...], *suffixes: str) -> Iterator[tuple[str, File]]:
        for home in (join(root, path) for path in paths):
            for file in folder.under(home, *suffixes):
                if file.path not in folder.taken and not file.is_readme:
                    yield home, file

    def instead_of(default: str) -> tuple[str, ...]:
        return plugin.manifest.texts(default) or (default,)

    for _, file in files((*plugin.manifest.texts("skills"), "SKILL.md"), "/SKILL.md"):
        yield skill(folder, file, TOOL, root, name)
    # A marketplace whose plugins share one folder lists each one's skills, and then the list is all of them.
    if not ("source" in plugin.manifest and plugin.manifest.texts("skills")):
        for _, file in files(("skills",), "/SKILL.md"):
            yield skill(folder, file, TOOL, root, name)
    for _, file in files(instead_of("agents"), ".md"):
        yield agent(file, root, name)
    for home, file in files(instead_of("commands"), ".md"):
        yield command(file, root, home, name)
    for _, file in files(instead_of("workflows"), ".js", ".mjs"):
        yield workflow(file, root, name)
    for _, file in files((*plugin.manifest.texts("hooks"), "hooks/hooks.json"), ".json"):
        whole = Draft(file, None, TOOL, file.name, root, plugin=name)
        if whole.read_json() and not whole.fields.keys() & {"hooks", "modules"}:
            whole.problem("missing-field", "its events must lie under a `hooks` key")
        yield whole.or_broken(Kind.GUARDRAIL)
        yield from hooks(whole)
    for home, file in files(("evals",), "/case.yaml", "/prompt.md"):
        # A case with both files is one eval.
        if file.parent == f"{home}/{file.parent_name}" and f"{file.parent}/case.yaml" not in folder.taken:
            draft = Draft(
                file, Kind.EVAL, TOOL, file.parent_name, root, plugin=name, facts=EvalFacts(cases=1)
            )
            if file.name == "case.yaml":
                draft.read_yaml()
            else:
                draft.read_frontmatter(Leniency.REPAIRS)
            yield draft
