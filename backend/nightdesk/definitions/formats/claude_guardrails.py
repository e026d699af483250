"""Claude Code's hooks and permissions, in settings and in plugins."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import join
from nightdesk.definitions.model import GuardrailFacts, Kind, Severity
from nightdesk.definitions.parsing.fields import Fields

_BLOCKING = """
    ConfigChange Elicitation ElicitationResult PermissionRequest PostToolBatch PreCompact PreToolUse Stop
    SubagentStop TaskCompleted TaskCreated TeammateIdle UserPromptExpansion UserPromptSubmit WorktreeCreate
"""
_OBSERVING = """
    CwdChanged DirectoryAdded FileChanged InstructionsLoaded MessageDisplay Notification PermissionDenied
    PostCompact PostToolUse PostToolUseFailure SessionEnd SessionStart Setup StopFailure SubagentStart
    WorktreeRemove
"""
_CAN_BLOCK = dict.fromkeys(_BLOCKING.split(), True) | dict.fromkeys(_OBSERVING.split(), False)
_NEEDS = {
    "command": ("command",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
    "prompt": ("prompt",),
    "agent": ("prompt",),
}
_SCRIPT = re.compile(
    r"""(?:\$\{?CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)\}?["']?/|(?<![^\s"'])(?=(?:\./)?\.claude/hooks/))"""
    r"""([\w./-]{1,200}\.(?:sh|bash|py|js|mjs|cjs|ts|rb|ps1|cmd))(?![\w.])"""
)
_PERMISSION = re.compile(r"[^\s()]++(?:\(.*\))?", re.DOTALL)
_MAX_MATCHER_IN_NAME = 150
_DECISIONS = "deny", "ask", "allow"


def permissions(settings: Draft) -> Iterator[Draft]:
    fields = settings.fields.section("permissions")
    if not fields:
        return
    draft = settings.split_off(Kind.GUARDRAIL, "permissions", "permissions", fields)
    for key in _DECISIONS:
        if not isinstance(fields.get(key, []), list):
            draft.problem("bad-value", f"`{key}` must be a list", key)
        for rule in fields.texts(key):
            if not _PERMISSION.fullmatch(rule):
                draft.warn("bad-value", f"`{rule}` is neither `Tool` nor `Tool(pattern)`", key)
    draft.description = ", ".join(f"{len(fields.texts(key))} {key}" for key in _DECISIONS)
    draft.facts = GuardrailFacts(can_block=bool(fields.texts("deny") or fields.texts("ask")))
    yield draft


def hooks(whole: Draft) -> Iterator[Draft]:
    """An item for each handler."""
    events = whole.fields.section("hooks")
    if whole.fields.get("hooks") and not events:
        whole.problem("bad-value", "`hooks` must map events to lists", "hooks")
    for event, line in events.repeated:
        whole.warn("repeated-key", f"`{event}` is set more than once, and only the last counts", line)
    seen: Counter[str] = Counter()
    for event in events:
        for name, handler, well_placed in _handlers(events, event):
            seen[name] += 1
            numbered = f"{name} {seen[name]}" if seen[name] > 1 else name
            draft = whole.split_off(Kind.GUARDRAIL, f"hooks.{numbered}", numbered, handler)
            if well_placed:
                _check_hook(draft, whole, event)
            else:
                draft.problem("bad-value", 'an event takes a list of {"matcher": ..., "hooks": [{...}]}')
            yield draft


def _handlers(events: Fields, event: str) -> Iterator[tuple[str, Fields, bool]]:
    """Each handler with its name, and whether it is one: else it is what stands in a handler's place."""
    if not _is_list_of_objects(events[event]):
        yield event, events.only(event), False
        return
    for group in events.sections(event):
        matcher = group.text("matcher") or "*"
        name = event if matcher == "*" or len(matcher) > _MAX_MATCHER_IN_NAME else f"{event}({matcher})"
        if _is_list_of_objects(group.get("hooks")):
            yield from ((name, handler, True) for handler in group.sections("hooks"))
        else:
            yield name, group, False


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(entry, Fields) for entry in value)


def _check_hook(draft: Draft, whole: Draft, event: str) -> None:
    handler = draft.fields
    if event not in _CAN_BLOCK:
        # New events keep coming, so an unknown one is not a problem.
        close = get_close_matches(event[:50], _CAN_BLOCK, n=1, cutoff=0.75)
        hint = f": did you mean {close[0]}?" if close else ""
        draft.warn(
            "unknown-event",
            f"`{event}` is not a known event{hint}",
            whole.fields.section("hooks").line(event),
        )
    draft.require("type", *_NEEDS.get(draft.choice("type", _NEEDS) or "", ()))
    draft.positive("timeout", severity=Severity.WARNING)
    command = " ".join(handler.texts("command") + handler.texts("args"))
    for script in _SCRIPT.findall(command):
        draft.refer_to_file(script, join(whole.project, script), at="command")
    draft.description = command or handler.text("url") or handler.text("prompt") or handler.text("tool")
    draft.secrets = set(handler.texts("allowedEnvVars"))
    # Nothing waits for a hook that runs in the background.
    can_block = False if handler.flag("async") or handler.flag("asyncRewake") else _CAN_BLOCK.get(event)
    draft.facts = GuardrailFacts(can_block, event, enabled=not whole.fields.flag("disableAllHooks"))
