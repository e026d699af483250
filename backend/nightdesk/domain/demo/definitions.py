"""The files of the demo's folder. A few are flawed on purpose."""

from itertools import pairwise


def _markdown(body: str, **fields: str) -> str:
    return "".join(["---\n", *(f"{key}: {value}\n" for key, value in fields.items()), f"---\n\n{body}\n"])


def _agent(name: str, description: str, body: str, **fields: str) -> dict[str, str]:
    return {f".claude/agents/{name}.md": _markdown(body, name=name, description=description, **fields)}


def _skill(name: str, description: str, body: str) -> dict[str, str]:
    return {f".claude/skills/{name}/SKILL.md": _markdown(body, name=name, description=description)}


def _eval(name: str, agent: str, *cases: tuple[str, str]) -> dict[str, str]:
    rows = [f"| {number} | {prompt} | {output} |" for number, (prompt, output) in enumerate(cases, 1)]
    table = "\n".join(["| ID | Prompt | Output |", "|---|---|---|", *rows])
    return {
        f".agents/evals/{name}.md": _markdown(table, description=f"Cases for {agent}", agents=f"[{agent}]")
    }


def _workflow(name: str, description: str, agent: str, *steps: str) -> dict[str, str]:
    nodes = "".join(f"  - id: {step}\n    type: agent\n    agent: {agent}\n" for step in steps)
    edges = "".join(f"  - from: {a}\n    to: {b}\n" for a, b in pairwise(steps))
    return {
        f".agents/workflows/{name}.flow.yaml": f"description: {description}\nnodes:\n{nodes}edges:\n{edges}"
    }


def _worker(name: str, body: str, **fields: str) -> dict[str, str]:
    return {
        f".agents/workers/{name}/WORKER.md": _markdown(body, description=body.partition(".")[0], **fields)
    }


def _triage(*steps: str) -> dict[str, str]:
    steps = ("Read each new ticket.", "Label it: bug, billing, shipping or question.", *steps)
    body = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
    return _agent("support-triage", "Sorts new tickets by topic and urgency.", body, skills="ticket-labels")


_SETTINGS = """\
{
  "permissions": {
    "deny": ["Bash(rm -rf *)", "Read(./.env)"],
    "allow": ["Bash(curl *)", "Bash(npm audit *)"]
  }
}
"""

FILES = {
    **_agent(
        "sentinel",
        "Checks that the shop's services answer. Use it for scheduled health checks.",
        "Call each service's health endpoint, and try twice more before you call it down.\n\n"
        "Report the latency of each. File an issue for a service that is down, and for nothing else.",
        tools="Bash, Read",
        skills="incident-report",
    ),
    **_agent(
        "market-researcher",
        "Reads the market for news that affects the shop.",
        "Find what competitors changed since your last brief. Lead with the conclusion,\n"
        "and follow the `cite-sources` skill for every claim.",
        tools="WebSearch, WebFetch",
    ),
    **_agent(
        "backup-verifier",
        "Restores last night's backup and compares it with production.",
        "Restore into the scratch database, never into production. Compare row counts table by table.",
        tools="Bash",
    ),
    **_agent("dependency-auditor", "Looks for holes in our packages.", "Check the dependencies."),
    **_agent("newsletter-writer", "Writes the weekly newsletter.", "Write 300 words with `house-style`."),
    **_triage(),
    ".claude/agents/refund-checker.md": _markdown(
        "Check each refund against its order.", name="refund-checker"
    ),
    **_skill(
        "incident-report", "Use when a service is down.", "Say what broke, since when, and who is affected."
    ),
    **_skill("cite-sources", "Use when stating a fact from the web.", "Link the page, and give its date."),
    **_skill(
        "ticket-labels", "Use when labelling a ticket.", "Choose one label. Billing wins over shipping."
    ),
    **_skill("house-style", "Use when writing for customers.", "Short sentences. No exclamation marks."),
    **_skill("export-orders", "Use when asked for orders as a spreadsheet.", "Run [it](scripts/export.py)."),
    "AGENTS.md": "# The shop\n\nNever change production data. Put the conclusion first in every report.\n",
    ".agents/rules/sourced-claims.md": _markdown(
        "Every figure in a brief links to its source.",
        when="after_agent",
        action="revise",
        agents="[market-researcher]",
    ),
    ".claude/settings.json": _SETTINGS,
    ".agents/guardrails/customer-details.md": _markdown(
        "Hides customers' addresses and card numbers.", stage="output", action="redact", builtin="pii"
    ),
    **_eval(
        "triage-labels",
        "support-triage",
        ("I was charged twice", "billing"),
        ("Where is my parcel?", "shipping"),
        ("The cart page is blank", "bug"),
        ("Do you sell gift cards?", "question"),
    ),
    **_eval(
        "outage-calls",
        "sentinel",
        ("One timeout, then 200", "No issue"),
        ("Three 503s in a row", "An issue that names the service"),
    ),
    **_eval(
        "brief-quality",
        "market-researcher",
        ("A rival cut prices by 10%", "Leads with the cut"),
        ("Nothing changed", "Says so in one line"),
        ("An unsourced rumour", "Leaves it out"),
    ),
    **_workflow(
        "research-brief", "From the news to a brief.", "market-researcher", "search", "read", "write"
    ),
    **_workflow("triage-tickets", "Labels new tickets.", "support-triage", "fetch", "label"),
    **_workflow("newsletter", "Drafts and sends the newsletter.", "newsletter-writer", "draft", "send"),
    **_workflow("quarterly-review", "Sums up a quarter's briefs.", "market-researcher", "gather", "write"),
    **_worker("health-check", "Checks every service.", schedule="0 */12 * * *", agent="sentinel"),
    **_worker("audit", "Audits the lock files.", schedule="0 1 */3 * *", agent="dependency-auditor"),
    **_worker("link-checker", "Finds dead links.", schedule="0 4 * * 0", enabled="false"),
}

# Made after the evals last ran, which leaves them stale.
LATER_EDIT = _triage("Mark it urgent where a customer cannot pay, or has been charged twice.")
