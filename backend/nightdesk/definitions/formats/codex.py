"""Codex: agents in TOML, which `config.toml` may name and describe, and command rules in Starlark."""

import ast
import warnings
from collections.abc import Iterator

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import File, Folder, join
from nightdesk.definitions.model import AgentFacts, GuardrailFacts, Kind, Severity, Tool
from nightdesk.definitions.parsing.fields import Fields

_DECISIONS = "allow", "prompt", "forbidden"


def read(folder: Folder) -> Iterator[Draft]:
    for file in folder.find(".codex/config.toml"):
        yield from _config(folder, file)
    for file in folder.find(".codex/agents/*.toml"):
        draft = _agent(file, file.above(".codex"))
        draft.require("name", "description", "developer_instructions")
        yield draft
    yield from map(_rules, folder.find(".codex/rules/*.rules"))


def _config(folder: Folder, file: File) -> Iterator[Draft]:
    config = Draft(file, None, Tool.CODEX, project=file.above(".codex"))
    fields = config.read_toml()
    servers = fields.section("mcp_servers")
    for server in map(servers.section, servers):
        headers = server.section("env_http_headers")
        config.secrets.update(
            server.texts("bearer_token_env_var"), server.texts("env_vars"), *map(headers.texts, headers)
        )
    yield config

    for name, role in fields.section("agents").items():
        if not isinstance(role, Fields):
            continue  # a setting, such as max_threads
        written = role.text("config_file")
        path = join(file.parent, written or ".")
        if path in folder.files and path not in folder.taken:
            draft = _agent(folder.files[path], config.project)
            draft.name = draft.fields.text("name") or name
            draft.description = draft.description or role.text("description")
        else:
            draft = config.split_off(Kind.AGENT, f"agents.{name}", name, role)
            draft.facts = AgentFacts()
            if written and not written.startswith("~"):
                draft.refer_to_file(written, path, at="config_file", severity=Severity.PROBLEM)
        if not draft.description:
            draft.require("description", severity=Severity.WARNING)
        yield draft


def _agent(file: File, project: str) -> Draft:
    draft = Draft(file, Kind.AGENT, Tool.CODEX, project=project, scope=project)
    fields = draft.read_toml()
    draft.name = fields.text("name") or draft.name
    draft.choice("sandbox_mode", ("read-only", "workspace-write", "danger-full-access"))
    draft.facts = AgentFacts(model=fields.text("model"))
    return draft


def _rules(file: File) -> Draft:
    draft = Draft(file, Kind.GUARDRAIL, Tool.CODEX)
    try:
        # Starlark's syntax is a subset of Python's. The file is parsed, never run.
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(draft.text)
    except (SyntaxError, RecursionError, MemoryError) as error:
        reason, line = (error.msg, error.lineno) if isinstance(error, SyntaxError) else ("nested too deep", 1)
        draft.problem("syntax", f"not valid Starlark: {reason}", line)
        return draft

    decisions: list[object] = []
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id == "prefix_rule":
            arguments = dict(zip(("pattern", "decision"), call.args, strict=False))
            arguments |= {keyword.arg or "**": keyword.value for keyword in call.keywords}
            if not arguments.keys() & {"pattern", "**"}:
                draft.problem("missing-field", "this rule has no `pattern`", call.lineno)
            decision = arguments.get("decision", ast.Constant("allow"))
            decisions.append(decision.value if isinstance(decision, ast.Constant) else None)
            if decisions[-1] not in (*_DECISIONS, None):
                draft.problem(
                    "bad-value", f"`decision` must be one of {', '.join(_DECISIONS)}", decision.lineno
                )
    draft.description = ", ".join(f"{decisions.count(decision)} {decision}" for decision in _DECISIONS)
    blocks = "forbidden" in decisions or "prompt" in decisions
    draft.facts = GuardrailFacts(can_block=blocks or (None if None in decisions else False))
    return draft
