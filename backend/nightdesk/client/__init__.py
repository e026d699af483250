"""The Python client. It imports nothing of the server."""

from nightdesk.client.client import CheckIn, Client, Issue, Report
from nightdesk.client.errors import NightdeskError, NotConfigured, Refused, Unavailable
from nightdesk.client.run import Run, Step

__all__ = [
    "CheckIn",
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
