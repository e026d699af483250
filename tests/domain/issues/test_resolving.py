STATUSES = "issues { nodes { status resolvedBy { id } resolutionNote } }"


async def test_resolving_all_leaves_earlier_resolvers_and_can_be_undone(cast):
    earlier, *rest = [await cast.agent.file(summary=summary) for summary in "abc"]
    await cast.operator.do("issueResolve", issueId=earlier["id"], note="Mended")
    assert await cast.member.do("issuesResolveAll", "issues { id }", workspaceId=cast.workspace_id) == rest
    by_operator = {"status": "RESOLVED", "resolvedBy": {"id": cast.operator.id}, "resolutionNote": "Mended"}
    by_member = {"status": "RESOLVED", "resolvedBy": {"id": cast.member.id}, "resolutionNote": None}
    assert await cast.workspace(STATUSES) == {"nodes": [by_member, by_member, by_operator]}

    await cast.member.do("issuesReopen", issueIds=[issue["id"] for issue in rest])
    assert await cast.workspace("issues(status: OPEN) { nodes { id } }") == {"nodes": rest[::-1]}
    assert await cast.workspace("issues(status: RESOLVED) { nodes { id } }") == {"nodes": [earlier]}


async def test_several_are_resolved_all_or_not_at_all(cast):
    ours, theirs = await cast.agent.file(), await cast.outsider.file(agent="Bot")
    code, _ = await cast.owner.refused("issuesResolve", issueIds=[ours["id"], theirs["id"]])
    assert code == "NOT_FOUND"
    assert await cast.owner.do("issuesResolve", "issues { id }", issueIds=[ours["id"]] * 2) == [ours]


async def test_neither_reopening_nor_a_regression_goes_past_the_cap(cast, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.issues.grouping.MAX_OPEN_ISSUES", 1)
    issue = {"summary": "First", "detail": "Detail", "kind": "API"}
    first = await cast.agent.file(**issue)
    await cast.owner.do("issueResolve", issueId=first["id"])
    await cast.agent.file()
    assert (await cast.owner.refused("issueReopen", id=first["id"]))[0] == "LIMIT_REACHED"
    assert (await cast.agent.refused("issueReport", **issue))[0] == "LIMIT_REACHED"
    assert await cast.workspace("issues(status: OPEN) { totalCount }") == {"totalCount": 1}


async def test_each_occurrence_keeps_its_detail_and_run_and_each_run_lists_the_issue(cast):
    runs = [await cast.agent.start() for _ in range(2)]
    for number, (_, in_run) in enumerate(runs):
        issue = await in_run.file("id occurrences { nodes { detail runId } }", detail=f"Try {number}")
    assert issue["occurrences"]["nodes"] == [
        {"detail": "Try 1", "runId": runs[1][0]},
        {"detail": "Try 0", "runId": runs[0][0]},
    ]
    assert await cast.workspace("runs { nodes { issues { id } } }") == {
        "nodes": [{"issues": [{"id": issue["id"]}]}] * 2
    }


async def test_the_tool_answers_whether_it_is_known_with_its_count_and_the_last_note(cast):
    async def answer():
        issue = {"summary": "Search fails", "detail": "Detail", "kind": "tool_failure"}
        return (await cast.agent.tool("report_issue", **issue)).structured_content

    first = await answer()
    assert (first["known"], first["occurrence_count"], first["operator_note"]) == (False, 1, None)
    await cast.owner.do("issueResolve", issueId=first["issue_id"], note="Use the mirror.")
    again = {"known": True, "occurrence_count": 2, "is_regression": True, "operator_note": "Use the mirror."}
    assert await answer() == first | again


async def test_deleting_a_workspace_deletes_its_issues_and_tags(cast):
    await cast.agent.file()
    await cast.agent.tool("post_message", content="@user")
    await cast.owner.do("workspaceDelete", id=cast.workspace_id)
    assert await cast.owner.query("{ inbox { issueCount mentionCount } }") == {
        "issueCount": 0,
        "mentionCount": 0,
    }
