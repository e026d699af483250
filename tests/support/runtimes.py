"""What Claude Code and Codex print, written from their documented formats. No runtime is run."""

import json

SONNET = "claude-sonnet-4-5"


def lines(events):
    return "".join(json.dumps(event) + "\n" for event in events).encode()


def assistant(id, *blocks):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 900, "output_tokens": 1}
    message = {"id": id, "model": SONNET, "content": list(blocks), "usage": usage}
    return {"type": "assistant", "message": message, "parent_tool_use_id": None, "session_id": "s1"}


def call(id, name, **input):
    return {"type": "tool_use", "id": id, "name": name, "input": input}


def returned(id, content, is_error=False):
    block = {"type": "tool_result", "tool_use_id": id, "content": content, "is_error": is_error}
    return {"type": "user", "message": {"role": "user", "content": [block]}, "session_id": "s1"}


def result(scale=1, **values):
    main = {
        "inputTokens": 30,
        "outputTokens": 400,
        "cacheReadInputTokens": 2700,
        "cacheCreationInputTokens": 70,
    }
    by_model = {SONNET: main, "claude-haiku-4-5": {"inputTokens": 200, "outputTokens": 100}}
    return {
        "type": "result",
        "subtype": "success",
        "is_error": False,
        "session_id": "s1",
        "duration_ms": 42_000,
        "result": "Two tests were **flaky**; both are fixed.",
        "total_cost_usd": 0.25 * scale,
        "usage": {"input_tokens": 30, "output_tokens": 400},
        "modelUsage": {model: {k: n * scale for k, n in usage.items()} for model, usage in by_model.items()},
        "permission_denials": [{"tool_name": "WebFetch", "tool_use_id": "t9", "tool_input": {}}],
    } | values


CLAUDE = [
    {"type": "system", "subtype": "hook_started", "session_id": "s1"},
    {"type": "system", "subtype": "init", "session_id": "s1", "model": SONNET, "tools": ["Bash"]},
    assistant("m1", {"type": "text", "text": "I will run the tests."}),
    assistant("m1", call("t1", "Bash", command="pytest")),
    assistant("m1", call("t2", "Skill", skill="triage")),
    returned("t1", "2 failed", is_error=True),
    returned("t2", [{"type": "text", "text": "Launching skill"}]),
    {"type": "rate_limit_event", "session_id": "s1"},
    assistant("m2", call("t3", "Agent", subagent_type="fixer")),
    returned("t3", "Fixed."),
    assistant("m3", {"type": "text", "text": "Both are fixed."}),
    result(),
]


def item(stage, id, type, **values):
    return {"type": f"item.{stage}", "item": {"id": id, "type": type} | values}


def codex(scale=1, thread="th1"):
    usage = {"input_tokens": 1000 * scale, "cached_input_tokens": 800 * scale, "output_tokens": 100 * scale}
    skill = {"command": "cat .agents/skills/triage/SKILL.md", "aggregated_output": "# Triage"}
    return [
        {"type": "thread.started", "thread_id": thread},
        {"type": "turn.started"},
        {"type": "error", "message": "Reconnecting... 1/5"},
        item("started", "1", "command_execution", command=skill["command"], status="in_progress"),
        item("completed", "1", "command_execution", **skill, exit_code=0, status="completed"),
        item("completed", "2", "command_execution", command="git push", status="declined"),
        item(
            "completed", "3", "file_change", changes=[{"path": "a.py", "kind": "update"}], status="completed"
        ),
        item("completed", "4", "agent_message", text="The build is green."),
        {"type": "turn.completed", "usage": usage},
    ]
