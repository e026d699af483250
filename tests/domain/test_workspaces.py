from tests.support.caller import until


async def test_a_new_workspace_is_usable_in_the_answer_that_makes_it(cast):
    made = await cast.member.do(
        "workspaceCreate", "workspace { slug viewerRole operators { role } }", name="Night Shift"
    )
    assert made == {"slug": "night-shift", "viewerRole": "ADMIN", "operators": [{"role": "ADMIN"}]}


async def test_a_private_workspace_is_hidden_even_from_the_organisations_admin(cast):
    await cast.member.do("workspaceCreate", name="Payroll", visibility="PRIVATE")
    assert await cast.owner.query("{ workspaces { slug } }") == [{"slug": "default"}]
    assert await cast.owner.do("workspaceCreate", "workspace { slug }", name="Payroll") == {
        "slug": "payroll-2"
    }
    assert (await cast.member.refused("workspaceCreate", name="PAYROLL"))[0] == "CONFLICT"


async def test_the_last_admin_cannot_leave_until_there_is_another(cast):
    owner = {"workspaceId": cast.workspace_id, "userId": cast.owner.id}
    assert (await cast.owner.refused("operatorRemove", **owner))[0] == "CONFLICT"
    assert (await cast.owner.refused("operatorSet", **owner, role="OPERATOR"))[0] == "CONFLICT"
    await cast.owner.do("operatorSet", workspaceId=cast.workspace_id, userId=cast.operator.id, role="ADMIN")
    await cast.owner.do("operatorRemove", **owner)
    assert await cast.workspace("viewerRole") is None


async def test_only_a_member_can_be_put_on_a_roster(cast):
    refusal = await cast.owner.refused("operatorSet", workspaceId=cast.workspace_id, userId=cast.outsider.id)
    assert refusal == ("NOT_FOUND", "member not found")


async def test_deleting_a_workspace_takes_its_rows_files_and_tokens(cast, stores):
    report, issue = await cast.agent.submit(), await cast.agent.file()
    folder = stores["data_dir"] / "files" / cast.workspace_id
    assert list(folder.rglob("*.md"))

    await cast.owner.do("workspaceDelete", id=cast.workspace_id)
    gone = await cast.owner.query(
        f'{{ report(id: "{report["id"]}") {{ id }} issue(id: "{issue["id"]}") {{ id }} }}'
    )
    assert gone == {"report": None, "issue": None}
    assert (await cast.agent.post("{ workspaces { id } }")).status_code == 401
    await until(lambda: not folder.exists())
