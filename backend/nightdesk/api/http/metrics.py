"""`/metrics`, for Prometheus. The host's token reads the whole server; an admin's, their organisation."""

from collections.abc import Iterator
from hmac import compare_digest
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import Response

from nightdesk.api.http.site import credentials_of, site_of
from nightdesk.domain.access.authentication import authenticate
from nightdesk.domain.upkeep.vitals import Queue, read_own_queues, read_queues
from nightdesk.infra.secrets import digest

if TYPE_CHECKING:
    from prometheus_client import Metric


class Metrics:
    def __init__(self, host_token: str | None, process: int) -> None:
        # With no token nobody could read the requests' figures, so they are not kept.
        self._host_token, self._process = host_token, str(process)
        if host_token:
            from prometheus_client import Histogram

            self._requests = Histogram(
                "nightdesk_request_seconds",
                "The time until a request's answer began.",
                ["process", "route", "status"],
                buckets=[0.005, 0.025, 0.1, 0.5, 2.5, 10],
                registry=None,
            )

    def measure(self, route: str, status: int, seconds: float) -> None:
        if self._host_token:
            self._requests.labels(self._process, route, status).observe(seconds)

    async def scrape(self, request: Request) -> Response:
        from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

        desk, credentials = site_of(request).desk, credentials_of(request)
        if self._host_token and compare_digest(digest(credentials.token or ""), digest(self._host_token)):
            async with desk.read() as uow:
                figures = _Figures(await read_queues(uow), *self._requests.collect())
        else:
            actor = await authenticate(desk, credentials)
            async with desk.read() as uow:
                figures = _Figures(await read_own_queues(uow, actor))
        return Response(generate_latest(figures), media_type=CONTENT_TYPE_LATEST)


class _Figures:
    def __init__(self, queues: list[Queue], *others: "Metric") -> None:
        self._queues, self._others = queues, others

    def collect(self) -> Iterator["Metric"]:
        from prometheus_client.core import GaugeMetricFamily

        waiting, age, failing = (
            GaugeMetricFamily(f"nightdesk_{name}", description, labels=["kind"])
            for name, description in (
                ("jobs_waiting", "Jobs that are due, and that no worker has taken."),
                ("oldest_job_age_seconds", "How long the oldest of them has been due."),
                ("jobs_failing", "Jobs that have failed three times or more in a row."),
            )
        )
        for queue in self._queues:
            waiting.add_metric([queue.kind], queue.waiting)
            age.add_metric([queue.kind], queue.longest_wait.total_seconds())
            failing.add_metric([queue.kind], queue.failing)
        yield from (waiting, age, failing, *self._others)
