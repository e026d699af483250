"""The Python client. It imports nothing of the server."""

from nightdesk.client.client import Client, Issue, Report
from nightdesk.client.errors import NightdeskError, NotConfigured, Refused, Unavailable
from nightdesk.client.run import Run, Step

__all__ = [
    "Client",
    "Issue",
    "NightdeskError",
    "NotConfigured",
    "Refused",
    "Report",
    "Run",
    "Step",
    "Unavailable",
]
