"""Reports that are more than text: one with a chart and a table attached, and one that is a table."""

from datetime import timedelta

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.demo.cast import CAST
from nightdesk.domain.desk import Uow
from nightdesk.domain.files.writing import FileWriteInput, write_file
from nightdesk.domain.reports.submitting import (
    ReportSubmitFileInput,
    ReportSubmitInput,
    submit_file,
    submit_report,
)

_LATENCIES = {"Mon": 212, "Tue": 205, "Wed": 231, "Thu": 388, "Fri": 402, "Sat": 244, "Sun": 219}
_REVIEW = """Checkout slowed on Thursday and Friday, and has been back to normal since the index was rebuilt.

![Checkout's 95th percentile by day, in milliseconds](latency.svg)

## What to do

- Keep the nightly `ANALYZE` of `orders`.
- Alert at 350 ms, which would have caught this on Thursday morning.
"""
_CERTIFICATES = """host,issuer,days left,renews itself
www.example.com,Example CA,71,yes
api.example.com,Example CA,64,yes
status.example.com,Example CA,38,no
"""


async def fill_deliveries(uow: Uow, actor: Actor, workspace: Workspace) -> None:
    today, uow.now = uow.now, uow.now - timedelta(hours=5)
    sender = {"agent": CAST[0].name, "workspace": workspace.slug}
    table = "day,p95 ms\n" + "".join(f"{day},{time}\n" for day, time in _LATENCIES.items())
    for path, content in {"latency.svg": _chart(), "latency.csv": table, "tls.csv": _CERTIFICATES}.items():
        await write_file(uow, actor, FileWriteInput.parse(sender | {"path": path, "content": content}))
    review = {
        "title": "Checkout latency this week",
        "content": _REVIEW,
        "type": "summary",
        "status": "info",
        "metrics": {"worst_p95_ms": 402, "slow_days": 2},
        "attachments": [
            {"title": "Chart", "file_path": "latency.svg"},
            {"title": "Figures by day", "file_path": "latency.csv"},
        ],
    }
    await submit_report(uow, actor, ReportSubmitInput.parse(sender | review))
    audit = {"title": "Certificates", "file_path": "tls.csv", "type": "audit", "status": "ok"}
    audit["summary"] = "No certificate expires within 30 days."
    await submit_file(uow, actor, ReportSubmitFileInput.parse(sender | audit))
    uow.now = today


def _chart() -> str:
    columns = "".join(
        f'<rect x="{place * 80 + 20}" y="{170 - time // 3}" width="44" height="{time // 3}" rx="3" '
        f'fill="{"#d9822b" if time > 350 else "#7f8bd9"}"/>'
        f'<text x="{place * 80 + 42}" y="{164 - time // 3}">{time}</text>'
        f'<text x="{place * 80 + 42}" y="188">{day}</text>'
        for place, (day, time) in enumerate(_LATENCIES.items())
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="564" height="196" viewBox="0 0 564 196" '
        f'font-family="sans-serif" font-size="12" text-anchor="middle" fill="#858aa0">{columns}</svg>'
    )
