import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightdesk.domain.issues.signatures import pattern, signature

REPEATS = [
    ("Sync failed at 2026-03-01T02:00:11Z", "Sync failed at 2026-03-02T14:30:59.123+01:00"),
    ("No export for Mon, Mar 2", "No export for Tuesday, March 3rd"),
    ("Backup missing at 3am", "Backup missing at 11:30 pm"),
    ("Cannot open export-2026-03-01.csv", "Cannot open export-2026-03-02.csv"),
    ("Cannot open dump_20260301.sql", "Cannot open dump_20260302.sql"),
    ("Timed out after 30s", "Timed out after 1m 12s"),
    ("Timed out after 500 ms", "Timed out after 404 ms"),
    ("Gave up after 1 retry", "Gave up after 5 retries"),
    ("1 row was refused", "12,400 rows was refused"),
    ("Skipped 404 rows", "Skipped 500 rows"),
    ("Failed (attempt 1/5)", "Failed (attempt 4/5)"),
    ("Disk at 91%", "Disk at 97.5%"),
    ("Only 512MB free", "Only 1.2 GB free"),
    ("Queue depth is 429", "Queue depth is 503"),
    ("Order 48213 was refused", "Order 404 was refused"),
    ("Job 12 is stuck", "Job 13 is stuck"),
    ("Cannot merge PR #412", "Cannot merge PR #77"),
    ("Invoice INV-2031 has no total", "Invoice INV-2032 has no total"),
    ("job-4812 crashed", "job-77 crashed"),
    ("Lost 0b9d3c1e-52f7-4c1a-9a55-0c2f6d1e8b37", "Lost 7d1f0c52-aaaa-4bbb-8ccc-123456789012"),
    ("Stripe 429 (req_8Hk2LmQ9xTz4Ab)", "Stripe 429 (req_Zq7WnBvCxLkJhG)"),
    ("Build of 3f9a2c1 broke", "Build of 77be0d4 broke"),
    ("GET /users/1234/cart gave 500", "GET /users/98/cart gave 500"),
    ("request_id=8841 HTTP 502", "request_id=9907 HTTP 502"),
    ("The Disk  is full.", "the disk is full"),
    ("重试3次后失败", "重试5次后失败"),
]
DIFFERENT = [
    ("Stripe answered HTTP 429", "Stripe answered HTTP 500"),
    ("Stripe returned 429", "Stripe returned 503"),
    ("401 from GitHub", "403 from GitHub"),
    ("GitHub API: 502", "GitHub API: 504"),
    ("Request failed with 401", "Request failed with 500"),
    ("Request 401 Unauthorized", "Request 403 Unauthorized"),
    ("API call: 429", "API call: 500"),
    ("Too many 429 errors", "Too many 500 errors"),
    ("Seeing 429s", "Seeing 503s"),
    ("Got 429 after 3 attempts", "Got 500 after 3 attempts"),
    ("Exited with code 1", "Exited with code 137"),
    ("pg_dump exited with 1", "pg_dump exited with 2"),
    ("MySQL error 1045", "MySQL error 1213"),
    ("[Errno 13] on write", "[Errno 28] on write"),
    ("status_code=401", "status_code=403"),
    ("ORA-00942 in the report", "ORA-01017 in the report"),
    ("Failed with 0x80070005", "Failed with 0x80070002"),
    ("db1 is down", "db2 is down"),
    ("worker-1 is down", "worker-2 is down"),
    ("Node 3 is down", "Node 4 is down"),
    ("Printer 3 is offline", "Printer 4 is offline"),
    ("Agent 7 got stuck", "Agent 8 got stuck"),
    ("us-east-1 is slow", "us-east-2 is slow"),
    ("gpt-4 refuses", "gpt-5 refuses"),
    ("llama-3-8b refuses", "llama-3-70b refuses"),
    ("10.0.0.1 is unreachable", "10.0.0.2 is unreachable"),
    ("Refused on port 5432", "Refused on port 6379"),
    ("Refused by localhost:5432", "Refused by localhost:6379"),
    ("/v1/charges fails", "/v2/charges fails"),
    ("接口返回429", "接口返回500"),
]


@pytest.mark.parametrize(("one", "other"), REPEATS)
def test_times_ids_and_counters_make_no_difference(one, other):
    assert pattern(one) == pattern(other)


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_codes_and_digits_in_names_do(one, other):
    assert pattern(one) != pattern(other)


@given(st.datetimes(), st.uuids(), st.integers(0, 10**9))
def test_any_time_id_and_count_give_one_pattern(time, id, count):
    summary = f"Upload {id} got HTTP 503 at {time.isoformat()} with {count} files left"
    assert pattern(summary) == "upload # got http 503 at # with # fil left"


@given(st.text(max_size=200) | st.text("0123456789²٣:.,-_/ smh#", max_size=200))
def test_the_kind_and_the_tool_tell_any_summary_apart(summary):
    signatures = {signature(kind, tool, summary) for kind in ("API", "OTHER") for tool in (None, "web")}
    assert len(signatures) == 4
