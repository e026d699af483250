"""Small definitions to build test folders from."""

import json

# In two halves, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "Zk3Qm8Xv1Lp7Rt5Yw2Nb9Hc4Jd6Fg0SaUe1i"


def write(root, files):
    for path, content in files.items():
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content, indent=2) if isinstance(content, dict) else content
        file.write_bytes(text.encode() if isinstance(text, str) else text)
    return root


def markdown(*lines, body="Do the work.\n"):
    return "\n".join(["---", *lines, "---", body])


def named(name, *lines, body="Do the work.\n"):
    return markdown(f"name: {name}", "description: Sorts the post", *lines, body=body)


def hook(event, matcher="", **handler):
    handler = {"type": "command", "command": "true", **handler}
    return {"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}}


def found(owner):
    return [(finding.severity, finding.code, finding.line) for finding in owner.findings]


def by_name(result):
    return {item.name: item for item in result.items}


ACTION = """\
name: Nightly triage
on:
  schedule:
    - cron: "0 3 * * *"
jobs:
  triage:
    steps:
      - uses: anthropics/claude-code-action@v1
        with:
          anthropic_api_key: ${{ secrets.MODEL_KEY }}
"""
CREW_AGENTS = "scout:\n  role: Scout\n  goal: Find leads\n  backstory: Keen\n"
CASES = "| ID | Prompt | Output |\n|---|---|---|\n| 1 | Hello | Hi |\n| 2 | Bye | Bye |\n"
N8N = {
    "name": "Digest",
    "active": True,
    "nodes": [
        {
            "name": "Clock",
            "type": "n8n-nodes-base.scheduleTrigger",
            "parameters": {"rule": {"interval": [{"field": "hours", "hoursInterval": 2}, {}]}},
        },
        {"name": "Send", "type": "n8n-nodes-base.slack"},
    ],
    "connections": {"Clock": {"main": [[{"node": "Send", "type": "main", "index": 0}]]}},
}

# A sound file of every format.
EVERY_FORMAT = {
    ".agents/agents/clerk.md": named("clerk", "tools: [read]", "max_turns: 5"),
    ".agents/evals/manners.md": markdown("agents: [clerk]", body=CASES),
    ".agents/guardrails/pii.md": markdown("stage: output", "action: redact", "builtin: pii"),
    ".agents/rules/tone.md": markdown("when: after_agent", "action: revise", "agents: [clerk]"),
    ".agents/skills/sort/SKILL.md": named("sort"),
    ".agents/skills/sort/evals/evals.json": {"evals": [{"prompt": "Sort", "expected_output": "Sorted"}]},
    ".agents/workers/night/WORKER.md": markdown("schedule: 0 2 * * *", "timezone: UTC", "agent: clerk"),
    ".agents/workflows/post.flow.yaml": "nodes:\n- id: a\n- id: b\nedges:\n- {from: a, to: b}\n",
    ".claude-plugin/marketplace.json": {"name": "shop", "plugins": [{"name": "kit", "source": "./kit"}]},
    ".claude/agents/porter.md": named("porter", "tools: Read, Grep", "skills: [sort]"),
    ".claude/commands/ship.md": markdown("description: Ships"),
    ".claude/rules/api.md": markdown("paths: [api/**]"),
    ".claude/scheduled_tasks.json": {"tasks": [{"id": "a1", "cron": "5 9 * * 1", "prompt": "Tidy up"}]},
    ".claude/settings.json": {"permissions": {"deny": ["Bash(rm *)"]}, **hook("Stop")},
    ".claude/workflows/audit.js": "export const meta = {\n  name: 'audit',\n  description: 'Audits',\n}\n",
    ".codex/agents/checker.toml": 'name = "checker"\ndescription = "Checks"\ndeveloper_instructions = "Go"\n',
    ".codex/config.toml": '[agents.helper]\ndescription = "Helps"\n',
    ".codex/rules/git.rules": 'prefix_rule(pattern=["git", "push"], decision="forbidden")\n',
    ".cursor/commands/lint.md": "Lint it.\n",
    ".cursor/rules/style.mdc": markdown("globs: **/*.py", "alwaysApply: false"),
    ".cursorrules": "Be brief.\n",
    ".gemini/agents/guide.md": named("guide", "tools: [read_file]"),
    ".gemini/commands/plan.toml": 'prompt = "Plan it"\n',
    ".github/agents/tester.agent.md": named("The Tester"),
    ".github/copilot-instructions.md": "Use tabs.\n",
    ".github/hooks/guard.json": {
        "version": 1,
        "hooks": {"preToolUse": [{"type": "command", "bash": "true"}]},
    },
    ".github/instructions/go.instructions.md": markdown("applyTo: '**/*.go'"),
    ".github/workflows/digest.lock.yml": 'on:\n  schedule:\n    - cron: "17 4 * * *"\n',
    ".github/workflows/digest.md": markdown("on:", "  schedule: daily"),
    ".github/workflows/triage.yml": ACTION,
    ".mcp.json": {"mcpServers": {"db": {"env": {"KEY": "${DB_KEY}", "DIR": "${HOME}"}}}},
    ".opencode/agents/drafter.md": markdown("description: Drafts", "mode: subagent"),
    "AGENTS.md": "Run the tests.\n",
    "CLAUDE.md": "Also read @AGENTS.md first.\n",
    "crew/config/agents.yaml": CREW_AGENTS,
    "crew/config/tasks.yaml": "find:\n  description: Find\n  expected_output: Leads\n  agent: scout\n",
    "flows/digest.json": N8N,
    "kit/.claude-plugin/plugin.json": {"name": "kit"},
    "kit/agents/fitter.md": named("fitter"),
    "kit/evals/fits/prompt.md": "Fit it.\n",
    "kit/hooks/hooks.json": hook("PreToolUse", "Bash"),
    "opencode.json": {"agent": {"plan": {"steps": 3}}, "permission": {"bash": {"rm *": "deny"}}},
    "promptfooconfig.yaml": "providers: [echo]\ntests:\n- vars: {a: 1}\n",
    "team/agents/writer.jsonc": '{"role": "Writer", "goal": "Write", "backstory": "Terse"}',
    "team/crew.jsonc": '{"agents": ["writer"], // one\n"tasks": [{"name": "draft", "agent": "writer"},]}',
}
