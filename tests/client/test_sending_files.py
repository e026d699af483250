import pytest

from nightdesk.client import Client, Refused
from tests.support.commands import nightdesk, report_at
from tests.support.reports import PNG
from tests.support.server import eventually

FILES = """query($id: ID!) { report(id: $id) {
  fileType fileSize attachments { title fileSize } workspace { storage { usedBytes } } } }"""
REPORT = {"title": "Figures", "type": "delivery", "status": "info"}


@pytest.fixture
def workspace(served, agent_name):
    create = "mutation($name: String!) { workspaceCreate(input: {name: $name}) { workspace { id slug } } }"
    return served.graphql(create, name=agent_name)["workspaceCreate"]["workspace"]


@pytest.fixture
def client(served, workspace):
    return Client(served.url, served.token, agent="Sender", workspace=workspace["slug"])


@pytest.fixture
def chart(tmp_path):
    (tmp_path / "chart é #1.png").write_bytes(PNG)
    return tmp_path / "chart é #1.png"


def test_a_repeat_with_its_key_stores_the_files_once_and_other_files_conflict(served, client, chart):
    def submit():
        return client.submit_report(
            **REPORT, content=chart, attachments=[chart.with_name("a.csv")], idempotency_key="k"
        )

    chart.with_name("a.csv").write_text("a,b\n")
    first = submit()
    assert submit() == first
    chart.with_name("a.csv").write_text("c,d\n")
    with pytest.raises(Refused, match="different payload"):
        submit()
    assert served.graphql(FILES, id=first.id)["report"] == {
        "fileType": "IMAGE",
        "fileSize": len(PNG),
        "attachments": [{"title": "a.csv", "fileSize": 4}],
        "workspace": {"storage": {"usedBytes": len(PNG) + 4}},
    }


def test_a_refused_report_leaves_none_of_its_files_behind(served, client, workspace, chart, tmp_path):
    limit = "mutation($id: ID!) { storageSet(input: {workspaceId: $id, quotaBytes: 1000}) { __typename } }"
    served.graphql(limit, id=workspace["id"])
    (tmp_path / "large.bin").write_bytes(b"\0" * 20_000_000)
    with pytest.raises(Refused, match="20000000 bytes do not fit"):
        client.submit_report(**REPORT, content="Text", attachments=[chart, tmp_path / "large.bin"])
    folder = served.data_dir / "files" / workspace["id"]
    eventually(lambda: not any(path.is_file() for path in folder.rglob("*")))


def test_the_command_sends_a_file_past_the_inline_limit_with_an_attachment(
    served, workspace, chart, tmp_path
):
    text = "All is well.\n" * 850_000
    (tmp_path / "long night.md").write_text(text)
    where = ["--agent", "Sender", "--workspace", workspace["slug"], "--data-dir", served.data_dir]
    url = nightdesk("report", tmp_path / "long night.md", "--attach", chart, *where, env={}).stdout.decode()
    report = report_at(served, url)
    assert (report["title"], report["content"] == text) == ("long night", True)
    id = url.split("/")[-1].partition("?")[0]
    assert served.graphql(FILES, id=id)["report"]["attachments"] == [
        {"title": chart.name, "fileSize": len(PNG)}
    ]
