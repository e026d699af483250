"""The demo's agents, and what each does on one night. Hosts and products here are made up."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

Values = dict[str, Any]


@dataclass(frozen=True)
class Shift:
    """One run, as the inputs of the operations that record it."""

    seconds: float
    finish: Values
    report: Values | None = None
    issues: list[Values] = field(default_factory=list)


@dataclass(frozen=True)
class Character:
    name: str
    description: str
    # Hours of the day, counted back from now, so that the demo always has a fresh night.
    hours_ago: tuple[float, ...]
    every_days: int
    start: Values
    shift: Callable[[Random, int], Shift]


def _model(dice: Random, output: str) -> Values:
    read, written = dice.randint(2000, 24_000), dice.randint(150, 1800)
    usage = {
        "input_tokens": read,
        "output_tokens": written,
        "cost_usd": round((read * 3 + written * 15) / 1e6, 4),
    }
    return {
        "kind": "model",
        "name": "claude-sonnet-4-5",
        "output": output,
        "duration_ms": written * 14,
    } | usage


def _tool(dice: Random, name: str, input: str, output: str, failed: bool = False) -> Values:
    step = {"kind": "tool", "name": name, "input": input, "output": output, "failed": failed}
    return step | {"duration_ms": dice.randint(80, 2500)}


def _table(header: list[str], rows: list[list[object]]) -> str:
    lines: list[list[Any]] = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _sentinel(dice: Random, days_ago: int) -> Shift:
    times = {name: dice.randint(60, 340) for name in ("api", "checkout", "search", "accounts", "images")}
    slow = dice.random() < 0.14
    if slow:
        times["checkout"] = dice.randint(1400, 2900)
    verdict = (
        f"Checkout answered in {times['checkout']} ms, over its 1,000 ms budget. The rest are healthy."
        if slow
        else f"All five services are healthy. The slowest answered in {max(times.values())} ms."
    )
    rows: list[list[object]] = [
        [name, "slow" if ms > 1000 else "up", f"{ms} ms"] for name, ms in times.items()
    ]
    table = _table(["Service", "State", "Response"], rows)
    advice = "Look at the checkout database's connection pool." if slow else "None."
    probes = [
        _tool(dice, "http_get", f"https://{name}.shop.example/health", f"200 in {ms} ms")
        for name, ms in times.items()
    ]
    return Shift(
        dice.uniform(18, 45),
        {"status": "succeeded", "steps": [*probes, _model(dice, verdict)]},
        {
            "title": "Checkout is slow" if slow else "Platform health check",
            "type": "standup",
            "status": "warning" if slow else "ok",
            "content": f"{verdict}\n\n{table}\n\n## Action needed\n\n{advice}\n",
            "metrics": {
                "services_checked": 5,
                "slow": int(slow),
                "response_avg_ms": sum(times.values()) // 5,
            },
        },
    )


def _researcher(dice: Random, days_ago: int) -> Shift:
    topic, finding = dice.choice(
        [
            (
                "Rivals' pricing",
                "Two rivals moved their entry plan from a price per seat to a price by usage",
            ),
            ("Churn interviews", "Slow exports are the reason that leaving customers name most"),
            ("Search trends", "Searches for same-day delivery rose for the third week running"),
            ("Review sites", "Reviews praise the returns flow and fault the size guide"),
        ]
    )
    sources = dice.randint(7, 19)
    content = (
        f"{finding}. This rests on {sources} sources from the last week.\n\n## What it means for us\n\n"
        f"1. The pattern holds in {sources - dice.randint(1, 4)} of the {sources} sources.\n"
        "2. It is strongest among small teams.\n3. One source disagrees, and sells a rival product.\n\n"
        "## Next\n\n- [x] Saved the sources for the newsletter\n- [ ] Compare with our own support tickets\n"
    )
    blocked = days_ago in (0, 18)
    issue = {
        "summary": "The search API answers 429 after ten queries",
        "detail": "I waited and tried three times, then went on with the sources that I had.\n"
        "The plan's daily quota looks spent. Please raise it, or give me a second key.",
        "kind": "api",
        "tool_name": "web_search",
    }
    steps = [
        _model(dice, f"I will look for recent sources on: {topic.lower()}."),
        _tool(
            dice,
            "web_search",
            topic.lower(),
            "429 Too Many Requests" if blocked else f"{sources} results",
            blocked,
        ),
        _model(dice, f"{finding}."),
    ]
    metrics = {"sources_reviewed": sources, "confidence": round(dice.uniform(0.6, 0.92), 2)}
    return Shift(
        dice.uniform(140, 420),
        {"status": "succeeded", "steps": steps, "findings": [{"description": finding}]},
        {"title": topic, "type": "research", "status": "info", "content": content, "metrics": metrics},
        [issue] if blocked else [],
    )


def _backup(dice: Random, days_ago: int) -> Shift:
    lines = ["Restoring last night's dump into a scratch database", f"Restored {dice.randint(41, 43)} tables"]
    if days_ago not in (0, 11):
        output = "\n".join([*lines, f"Row counts match in every table ({dice.randint(810, 890)},000 rows)"])
        steps = [{"kind": "output", "name": "stdout", "output": output}]
        return Shift(dice.uniform(200, 260), {"status": "succeeded", "exit_code": 0, "steps": steps})
    error = "pg_restore: error: could not write to file: No space left on device"
    steps = [
        {"kind": "output", "name": "stdout", "output": lines[0]},
        {"kind": "output", "name": "stderr", "output": error},
    ]
    issue = {
        "summary": "The restore test ran out of disk space",
        "detail": f"{error}\n\nThe scratch volume has 50 GB and the dump needs 53. The backup is unverified.",
        "kind": "tool_failure",
        "severity": "high",
        "tool_name": "pg_restore",
    }
    finish = {"status": "failed", "exit_code": 1, "failed_step": "restore", "steps": steps}
    return Shift(dice.uniform(90, 120), finish, issues=[issue])


def _auditor(dice: Random, days_ago: int) -> Shift:
    packages, exposed = dice.randint(410, 430), days_ago == 6
    verdict = (
        "The image resizer has a known hole that uploads can reach. A fixed release exists."
        if exposed
        else f"None of the {packages} packages has a known hole that our code can reach."
    )
    patch = "\n\n## Fix\n\n```diff\n- resizer==4.1.0\n+ resizer==4.1.3\n```\n" if exposed else "\n"
    return Shift(
        dice.uniform(60, 110),
        {
            "status": "succeeded",
            "steps": [_tool(dice, "audit", "lock file", f"{packages} packages"), _model(dice, verdict)],
        },
        {
            "title": "Reachable hole in the image resizer" if exposed else "Dependency audit",
            "type": "incident" if exposed else "audit",
            "status": "critical" if exposed else "ok",
            "content": verdict + patch,
            "metrics": {"packages": packages, "reachable": int(exposed)},
        },
    )


def _triage(dice: Random, days_ago: int) -> Shift:
    tickets, urgent = dice.randint(24, 70), dice.randint(0, 3)
    result = (
        f"Sorted {tickets} tickets and passed {urgent} to the person on call. Most were about late parcels."
    )
    finish = {
        "status": "timed_out" if days_ago == 4 else "succeeded",
        "steps": [_tool(dice, "list_tickets", "status: new", f"{tickets} tickets"), _model(dice, result)],
    }
    if days_ago == 4:
        return Shift(1800, finish | {"error": "The help desk stopped answering on page 2"})
    issue = {
        "summary": "A reply to a long thread was cut off",
        "detail": "The thread has 84 messages and my draft stopped mid-sentence. I did not send it.",
        "kind": "truncated",
        "severity": "low",
    }
    account = {
        "result": result,
        "findings": [{"description": "Late parcels cluster on one carrier", "severity": "warning"}],
        "actions": [{"description": "Label and route new tickets", "result": f"{tickets} routed"}],
    }
    return Shift(dice.uniform(70, 200), finish | account, issues=[issue] if days_ago in (1, 23) else [])


def _newsletter(dice: Random, days_ago: int) -> Shift:
    sent, opened = dice.randint(4100, 4600), round(dice.uniform(0.28, 0.41), 2)
    lead = f"The weekly newsletter went to {sent:,} readers."
    content = f"{lead}\n\n> **This week:** faster exports, a clearer size guide, and same-day delivery.\n"
    return Shift(
        dice.uniform(100, 180),
        {
            "status": "succeeded",
            "steps": [_model(dice, lead), _tool(dice, "send_campaign", "weekly", f"{sent} queued")],
        },
        {
            "title": "Weekly newsletter",
            "type": "delivery",
            "status": "ok",
            "content": content,
            "metrics": {"emails_sent": sent, "last_open_rate": opened},
        },
    )


CAST = [
    Character(
        "Sentinel",
        "Checks that the shop's services answer.",
        (0.4, 12.4),
        1,
        {"worker": "health-check"},
        _sentinel,
    ),
    Character(
        "Market Researcher",
        "Reads the market for news.",
        (5.2,),
        2,
        {"workflow": "research-brief"},
        _researcher,
    ),
    Character(
        "Backup Verifier",
        "Restores each night's backup.",
        (3.6,),
        1,
        {"command": "./verify-backup.sh"},
        _backup,
    ),
    Character(
        "Dependency Auditor", "Looks for holes in our packages.", (6.5,), 3, {"worker": "audit"}, _auditor
    ),
    Character("Support Triage", "Sorts new tickets.", (1.7,), 1, {"workflow": "triage-tickets"}, _triage),
    Character(
        "Newsletter Writer",
        "Writes and sends the newsletter.",
        (8.1,),
        7,
        {"workflow": "newsletter"},
        _newsletter,
    ),
]
