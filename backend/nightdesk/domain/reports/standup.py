"""The words of an automatic report."""

import re
from dataclasses import dataclass
from typing import Any

from nightdesk.domain.reports.models import ReportStatus
from nightdesk.domain.reports.summaries import one_line, summary_of
from nightdesk.domain.runs.models import Run, RunAccount, RunStatus
from nightdesk.infra.terminal import plain

_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>~|&]|(?<!\w)_|_(?!\w)|^[#+-]")


@dataclass(frozen=True)
class Standup:
    run: Run
    account: RunAccount | None
    output: str

    def status(self) -> ReportStatus:
        if self.run.shortfall:
            return ReportStatus.WARNING
        # Anything that is not known to be fine is critical.
        lesser = {RunStatus.SUCCEEDED: ReportStatus.OK, RunStatus.STOPPED: ReportStatus.WARNING}
        return lesser.get(self.run.status, ReportStatus.CRITICAL)

    def title(self) -> str:
        return one_line(
            f"{self.run.workflow or self.run.worker or self.run.agent.name} {self._outcome()}", 255
        )

    def summary(self) -> str | None:
        last_line = plain(self.output).strip().rpartition("\n")[2]
        if self.run.shortfall:
            return one_line(f"Not verified: {self.run.shortfall}")
        if self.run.status is not RunStatus.SUCCEEDED:
            return (
                one_line(": ".join(filter(None, [cause_of(self.run), last_line])))
                or "The run gave no reason."
            )
        if self.account and self.account.result:
            return summary_of(self.account.result)
        if self.account and self.account.findings:
            return one_line(self.account.findings[0]["description"])
        return one_line(last_line) or None

    def metrics(self) -> dict[str, Any]:
        return metrics_of(self.run)

    def markdown(self) -> str:
        run, account = self.run, self.account or RunAccount(findings=[], actions=[])
        findings = [f"- **{item['severity']}** {_literal(item['description'])}" for item in account.findings]
        actions = [
            "- " + " → ".join(_literal(part) for part in (item["description"], item["result"]) if part)
            for item in account.actions
        ]
        sections = {
            "Not verified": run.shortfall and _literal(run.shortfall),
            "Error": run.error and _code(run.error),
            "Findings": "\n".join(findings),
            "Actions": "\n".join(actions),
            "Output": self.output.strip() and _code(self.output),
            "Run": "\n".join(f"- {name}: {value}" for name, value in self._facts().items() if value),
        }
        blocks = [
            f"# {_literal(self.title())}",
            account.result and f"## Result\n\n{account.result}",
            *(f"## {heading}\n\n{body}" for heading, body in sections.items() if body),
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _facts(self) -> dict[str, str | None]:
        run = self.run
        tokens = [
            f"{n:,} {way}"
            for n, way in ((run.input_tokens, "in"), (run.output_tokens, "out"))
            if n is not None
        ]
        if run.missed_count:
            return {"Status": self._outcome(), "Due": f"{run.started_at:%Y-%m-%d %H:%M:%S} UTC"}
        return {
            "Status": self._outcome(),
            "Exit code": None if run.exit_code is None else str(run.exit_code),
            "Failed step": run.failed_step and _literal(run.failed_step),
            "Command": run.command and _literal(run.command),
            "Started": f"{run.started_at:%Y-%m-%d %H:%M:%S} UTC",
            "Duration": "unknown" if run.duration_ms is None else f"{run.duration_ms / 1000:,.1f} s",
            "Model": run.model and _literal(run.model),
            "Tokens": ", ".join(tokens) or "unknown",
            "Cost": "unknown" if run.cost_usd is None else dollars(run.cost_usd),
        }

    def _outcome(self) -> str:
        if self.run.shortfall:
            return "claimed ok, not verified"
        if (self.run.missed_count or 0) > 1:
            return f"did not run, {self.run.missed_count:,} times in a row"
        return {RunStatus.STOPPED: "was stopped", RunStatus.MISSED: "did not run"}.get(
            self.run.status, self.run.status.replace("_", " ")
        )


def cause_of(run: Run) -> str | None:
    return (
        (run.error and one_line(run.error, 120))
        or (run.failed_step and f"Failed at {run.failed_step}")
        or (f"Exit code {run.exit_code}" if run.exit_code else None)
    )


def metrics_of(run: Run) -> dict[str, Any]:
    figures = {
        "duration_s": None if run.duration_ms is None else run.duration_ms / 1000,
        "input_tokens": run.input_tokens,
        "output_tokens": run.output_tokens,
        "cost_usd": run.cost_usd and round(run.cost_usd, 9),
        "missed": run.missed_count,
    }
    return {name: figure for name, figure in figures.items() if figure is not None}


def dollars(amount: float) -> str:
    """To the cent, or as finely as a small amount needs."""
    return "$" + re.sub(r"0{1,7}$", "", f"{amount:,.9f}")


def _literal(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(plain(text).split()))


def _code(text: str) -> str:
    text = plain(text).strip("\n")
    fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
    return f"{fence}text\n{text}\n{fence}"
