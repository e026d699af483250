from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import delete

from nightdesk.infra.jobs import Job
from tests.support.api import serving
from tests.support.caller import Caller

HOST_TOKEN = "the-token-of-the-host"


@pytest.fixture
async def backlog(desk, cast):
    """Two jobs of the cast's, which stay due because their rows are locked."""
    async with desk.write() as uow:
        made = [uow.enqueue("backlog", cast.organisation_id) for _ in range(2)]
        uow.job_ids.clear()
        for job in made:
            job.due_at, job.failures = uow.now - timedelta(seconds=50), 3
    async with desk.write() as uow:
        await uow.db.execute(delete(Job).filter_by(kind="backlog"))
        yield


async def samples(caller):
    response = await caller.get("/metrics")
    assert response.status_code == 200, response.text
    families = text_string_to_metric_families(response.text)
    return {(each.name, *sorted(each.labels.values())): each.value for f in families for each in f.samples}


async def test_the_host_reads_the_whole_server_and_an_admin_their_own_jobs_alone(desk, cast, backlog):
    async with serving(desk, metrics_token=HOST_TOKEN) as http:
        await http.get("/sign-in/a-secret")
        assert (await http.get("/metrics")).status_code == 401
        assert (await Caller(http, HOST_TOKEN + "x").get("/metrics")).status_code == 401
        host, own, other = [
            await samples(Caller(http, token))
            for token in (HOST_TOKEN, cast.owner.token, cast.outsider.token)
        ]
    for figures in (host, own):
        assert (
            figures["nightdesk_jobs_waiting", "backlog"] == figures["nightdesk_jobs_failing", "backlog"] == 2
        )
        assert figures["nightdesk_oldest_job_age_seconds", "backlog"] >= 50
    assert host["nightdesk_request_seconds_count", "/metrics", "1", "401"] == 2
    assert "/sign-in/{secret}" in str(host) and "a-secret" not in str(host)
    assert "request" not in str(own)
    assert other == {}
