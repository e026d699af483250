import csv
import io
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightdesk.domain.reports.terms import Search, terms_of
from tests.support.reports import read_report, set_back, submit_file, titles

PAGE = """query($filter: ReportFilter, $after: String) { workspace(slug: "default") {
  reports(filter: $filter, first: 3, after: $after) {
    totalCount nodes { id } pageInfo { hasNextPage endCursor } } } }"""


async def every_page(cast, filter):
    ids, after = [], None
    while True:
        page = (await cast.owner.query(PAGE, filter=filter, after=after))["reports"]
        ids += [node["id"] for node in page["nodes"]]
        after = page["pageInfo"]["endCursor"]
        if not page["pageInfo"]["hasNextPage"]:
            return ids, page["totalCount"]


async def test_every_mix_of_filters_pages_and_counts_as_a_plain_scan_would(cast, desk, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.reports.searching._COUNTING_WINDOW", 2)
    monkeypatch.setattr("nightdesk.domain.reports.searching._LEAST_WINDOW", 2)
    monkeypatch.setattr("nightdesk.domain.reports.searching.isqrt", lambda _: 0)
    dice, reports = Random(3), []
    for hours in range(1, 24 * 9, 11):
        agent, word = dice.choice([cast.agent, cast.colleague]), dice.choice(["apple", "pear"])
        facts = {"type": dice.choice(["AUDIT", "STANDUP"]), "status": dice.choice(["OK", "WARNING"])}
        id, graded = (await agent.submit(content=word, **facts))["id"], dice.random() < 0.5
        await set_back(desk, id, hours=hours)
        if graded:
            await cast.owner.do("reportGrade", reportId=id, grade=3)
        period = "WEEK" if hours < 24 * 7 else None
        reports.append(
            (id, facts | {"agentId": agent.id, "graded": graded, "search": word, "period": period})
        )

    choices = {"agentId": cast.agent.id, "type": "AUDIT", "status": "OK", "graded": False}
    choices |= {"period": "WEEK", "search": "apple"}
    for chosen in product([False, True], repeat=len(choices)):
        filter = {name: value for (name, value), on in zip(choices.items(), chosen, strict=True) if on}
        expected = [id for id, facts in reports if filter.items() <= facts.items()]
        assert await every_page(cast, filter) == (expected, len(expected)), filter


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("deployed", True),
        ("DOWN deploy", True),
        ("cafe", True),
        ("障害", True),
        ("сервер", True),
        ("postg*", True),
        ("err_conn_42", True),
        ("postg", False),
        ("deploy absent", False),
        ("害障", False),
        ("'&|!:*\\ (", False),
        ("\0", False),
    ],
)
async def test_search_needs_every_word_in_any_form_or_script(cast, search, found):
    await cast.agent.submit(
        content="The deploys took Café's Postgres down: ERR_CONN_42. 東京で障害が発生. Сервер"
    )
    assert bool(await titles(cast, search=search)) is found


async def test_search_finds_the_end_of_a_long_report_and_the_cells_of_a_csv_file(cast):
    await cast.agent.submit(title="Long", content="so far so good " * 100_000 + "needle")
    await submit_file(cast.agent, "a.csv", b"host,state\nneedle,up\n", title="Table")
    assert await titles(cast, search="needle") == ["Table", "Long"]


async def test_a_report_of_countless_distinct_words_is_still_stored(cast):
    await cast.agent.submit(title="Hashes", content=" ".join(f"{n:064x}" for n in range(20_000)))
    assert await titles(cast, search="hashes") == ["Hashes"]


async def test_a_search_stops_counting_at_its_limit(cast, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.reports.searching.MOST_COUNTED", 2)
    for _ in range(4):
        await cast.agent.submit()
    ids, count = await every_page(cast, {"search": "well"})
    assert (len(ids), count) == (4, 2)


async def test_matches_are_highlighted_in_the_title_and_in_an_excerpt(cast):
    content = "Intro.\n\n" + "filler " * 100 + "two <b>errors</b> here " + "more " * 100
    report = await cast.agent.submit(title="Error budget", content=content)
    selection = 'highlights(search: "error") { title { text isMatch } excerpt { text isMatch } }'
    marks = (await read_report(cast.owner, report["id"], selection))["highlights"]
    assert marks["title"] == [{"text": "Error", "isMatch": True}, {"text": " budget", "isMatch": False}]
    before, match, after = marks["excerpt"]
    assert (before["text"][:7], match["text"], after["text"][-1]) == ("…filler", "errors", "…")


@given(st.text(max_size=25))
def test_any_text_finds_itself_and_highlighting_keeps_it_whole(text):
    search = Search.of(text)
    assert search.terms <= set(terms_of(text))
    assert not set("'\\\0") & set("".join(search.terms | search.beginnings))
    assert "".join(fragment.text for fragment in search.highlight(text)) == text


async def test_a_list_costs_the_same_queries_at_any_length_and_loads_no_body(
    cast, desk, statements, monkeypatch
):
    fields = "title attachments { downloadUrl } previous { id } metricHistory { name } gradedBy { id }"
    counts = []
    await cast.workspace("id")  # A token's first use is noted, which is a statement more.
    for _ in range(2):
        for _ in range(4):
            await cast.agent.submit()
        with monkeypatch.context() as patch:
            patch.setattr(desk.files, "stream", None)
            statements.clear()
            await cast.workspace(f"reports {{ totalCount nodes {{ {fields} }} }}")
        assert not any("report_texts" in statement for statement in statements)
        counts.append(len(statements))
    assert counts[0] == counts[1]


async def test_submitting_stays_within_its_statements(cast, statements):
    await cast.agent.submit(title="First")
    statements.clear()
    await cast.agent.submit(title="Second")
    assert len(statements) <= 7


async def test_a_report_knows_the_one_before_it_and_its_metrics_history(cast):
    first = await cast.agent.submit(metrics={"errors": 1})
    await cast.agent.submit(type="AUDIT", metrics={"errors": 50})
    await cast.colleague.submit(metrics={"errors": 60})
    second = await cast.agent.submit(metrics={"errors": "none", "huge": 10**400})
    selection = "previous { id previous { id } } metricHistory { name points { value } }"
    report = await cast.agent.submit(selection, metrics={"errors": 2.5, "healthy": True, "region": "eu"})
    assert report["previous"] == second | {"previous": first}
    assert report["metricHistory"] == [{"name": "errors", "points": [{"value": 1}, {"value": 2.5}]}]


async def test_an_export_holds_the_filtered_list_and_formulas_stay_text(cast, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.reports.exporting.MAX_PAGE_SIZE", 2)
    names = ["=1+1", " @SUM(A1)", "-2", 'plain, "quoted" é']
    for title in names:
        await cast.agent.submit(title=title, status="WARNING", metrics={"n": 1})
    await cast.agent.submit()
    url = f"/exports/{cast.workspace_id}/reports"

    table = (await cast.member.get(f"{url}.csv?status=WARNING&graded=false")).content.decode("utf-8-sig")
    assert [row["title"] for row in csv.DictReader(io.StringIO(table))][::-1] == [
        *(f"'{name}" for name in names[:3]),
        names[3],
    ]
    records = (await cast.member.get(f"{url}.json?status=warning&agentId={cast.agent.id}")).json()
    assert [(each["title"], each["metrics"]) for each in records][::-1] == [
        (name, {"n": 1}) for name in names
    ]
    assert (await cast.member.get(f"{url}.json?search=absent")).json() == []
    assert (await cast.member.get(f"{url}.csv?status=fine")).status_code == 400
