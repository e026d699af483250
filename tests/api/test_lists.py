import pytest

LISTS = {
    "reports": "nodes { agent { name } run { status } gradedBy { name } workspace { slug } viewUrl }",
    "runs": "nodes { agent { name } result findings { description } reports { title } issues { summary } }",
    "issues": "nodes { agent { name } run { status } resolvedBy { name } workspace { slug } }",
}


async def a_night(cast, agent):
    run_id, run = await cast.key.start(agent=agent)
    await cast.owner.do("reportGrade", reportId=(await run.submit())["id"], grade=3)
    await cast.owner.do("issueResolve", issueId=(await run.file())["id"])
    await run.do("runFinish", runId=run_id, status="SUCCEEDED", result="Done")


@pytest.mark.parametrize(
    "selection",
    [f"{name} {{ {fields} }}" for name, fields in LISTS.items()]
    + ["agents { latestRun { id } tokens { name } }"],
    ids=[*LISTS, "agents"],
)
async def test_a_list_costs_no_query_a_row(cast, statements, selection):
    counts = []
    for agents in (["One"], ["Two", "Three", "Four"]):
        for agent in agents:
            await a_night(cast, agent)
        statements.clear()
        await cast.workspace(selection)
        counts.append(len(statements))
    assert counts[0] == counts[1]


async def test_paging_meets_every_row_once_while_new_ones_arrive(cast):
    ids = [(await cast.agent.submit())["id"] for _ in range(5)]
    seen, after, more = [], "null", True
    while more:
        page = await cast.workspace(
            f"reports(first: 2, after: {after}) {{ nodes {{ id }} pageInfo {{ hasNextPage endCursor }} }}"
        )
        seen += [node["id"] for node in page["nodes"]]
        after, more = f'"{page["pageInfo"]["endCursor"]}"', page["pageInfo"]["hasNextPage"]
        await cast.agent.submit()
    assert seen == ids[::-1]


@pytest.mark.parametrize("name", ["reports", "runs", "issues"])
async def test_a_count_is_of_its_own_workspace(cast, name):
    await a_night(cast, "One")
    await cast.owner.do("workspaceCreate", name="Other")
    await cast.owner.submit(workspace="other", agent="Two")
    await cast.owner.file(workspace="other", agent="Two")
    assert await cast.workspace(f"{name} {{ totalCount }}") == {"totalCount": 1}


@pytest.mark.parametrize("odd", ["\0", "\ud800", "' OR 1=1 --", "x" * 5000, ""], ids=range(5))
async def test_an_odd_id_or_name_finds_nothing(cast, odd):
    query = """query($id: ID!, $text: String!) {
      report(id: $id) { id } run(id: $id) { id } issue(id: $id) { id }
      workspace(slug: $text) { id } invitingOrganisation(secret: $text) { id }
      default: workspace(slug: "default") { agent(name: $text) { id } } }"""
    found = await cast.owner.query(query, id=odd, text=odd)
    assert found.pop("default") == {"agent": None}
    assert set(found.values()) == {None}
    assert (await cast.owner.refused("reportGrade", reportId=odd, grade=3))[0] in ("NOT_FOUND", "INVALID")
