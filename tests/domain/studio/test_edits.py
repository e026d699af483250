import json
import subprocess
from datetime import timedelta

import pytest
from sqlalchemy import update

from nightdesk.domain.items.models import ItemVersion
from nightdesk.domain.studio.models import Edit
from nightdesk.infra import clock
from tests.support.caller import until
from tests.support.definitions import agent, skill

KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
[(PATH, TEXT)] = agent("scout", "Look around.\nReport back.").items()
SETTINGS = json.dumps({"permissions": {"allow": ["Read"]}}, indent=2)


async def test_an_approved_edit_is_written_and_undone_to_the_byte(studio, cast):
    saved = b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n").replace("around.\r\n", "around.\n").encode()
    saved += f"Caf\xe9\r\nToken: {KEY}\r\nEnd".encode("latin-1")
    await studio.save({PATH: saved})
    file = studio.root / PATH
    file.chmod(0o640)

    edit = await studio.propose("scout", "Look around.", "Look twice.\nThen think.")
    assert (await studio.apply(), file.read_bytes()) == ([], saved)
    await cast.operator.do("editApprove", id=edit)
    assert await studio.apply() == ["WRITTEN"]
    assert file.read_bytes() == saved.replace(b"Look around.\n", b"Look twice.\r\nThen think.\r\n")
    assert (await studio.edit(edit), file.stat().st_mode & 0o777) == ("APPLIED", 0o640)
    assert "Look twice." in (await studio.item("scout"))["content"]

    assert await cast.operator.do("editUndo", "edit { status }", id=edit) == {"status": "UNDOING"}
    assert await studio.apply() == ["WRITTEN"]
    assert (await studio.edit(edit), file.read_bytes()) == ("UNDONE", saved)
    assert [each.name for each in file.parent.iterdir()] == ["scout.md"]


async def test_a_file_that_changed_unknown_to_the_server_is_not_written(studio):
    await studio.save({PATH: TEXT})
    edit = await studio.approved("scout", "around", "twice")
    await studio.save({PATH: TEXT + "Mine.\n"}, sync=False)

    assert await studio.apply() == ["CONFLICT"]
    assert await studio.edit(edit, "status reason") == {
        "status": "CONFLICT",
        "reason": "the file has changed since this edit was made",
    }
    assert (studio.root / PATH).read_text() == TEXT + "Mine.\n"


async def test_a_sync_puts_an_outdated_proposal_in_conflict_until_the_file_is_back(studio, cast):
    await studio.save({PATH: TEXT})
    proposal = await studio.proposal("scout", "around", "twice")
    edit = await studio.propose("scout", "around", "twice")
    await studio.save({PATH: TEXT + "Mine.\n"})

    async def in_conflict():
        return await studio.edit(edit) == "CONFLICT"

    await until(in_conflict)
    assert (await cast.member.refused("editPropose", **proposal))[0] == "CONFLICT"
    assert await cast.operator.do("editApprove", "edit { status }", id=edit) == {"status": "CONFLICT"}
    await studio.save({PATH: TEXT})
    assert await cast.operator.do("editApprove", "edit { status }", id=edit) == {"status": "APPROVED"}


async def test_undo_leaves_later_work_alone_and_checkpoints_unwind_in_order(studio, cast):
    await studio.save({PATH: TEXT})
    first = await studio.approved("scout", "around", "twice")
    await studio.apply()
    second = await studio.approved("scout", "back", "soon")
    await studio.apply()
    assert await cast.operator.do("editUndo", "edit { status }", id=first) == {"status": "CONFLICT"}

    await cast.operator.do("editUndo", id=second)
    written = (studio.root / PATH).read_text()
    await studio.save({PATH: written + "Mine.\n"}, sync=False)
    assert (await studio.apply(), (studio.root / PATH).read_text()) == (["CONFLICT"], written + "Mine.\n")

    await studio.save({PATH: written})
    for edit in second, first:
        await cast.operator.do("editUndo", id=edit)
        assert await studio.apply() == ["WRITTEN"]
    assert (studio.root / PATH).read_text() == TEXT


HOOK = '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]}}\n'


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("PreToolUse(Bash)", "Bash", "Edit"),
        ("PreToolUse(Bash)", HOOK, "{}\n"),
        ("PreToolUse(Bash)", "]}}", "]}"),
        ("CLAUDE.md", "Be kind.\n", ""),
        ("CLAUDE.md", "Be kind.", "@AGENTS.md"),
    ],
    ids=["renamed", "removed", "broken", "emptied", "now an alias"],
)
async def test_an_edit_that_took_its_own_item_away_can_be_undone(studio, cast, name, old, new):
    files = {".claude/settings.json": HOOK, "CLAUDE.md": "Be kind.\n", "AGENTS.md": "Be brief.\n"}
    await studio.save(files)
    edit = await studio.approved(name, old, new)
    assert await studio.apply(privileged=True) == ["WRITTEN"]

    assert await cast.operator.do("editUndo", "edit { status }", id=edit) == {"status": "UNDOING"}
    assert await studio.apply(privileged=True) == ["WRITTEN"]
    assert {path: (studio.root / path).read_text() for path in files} == files


async def test_an_undo_makes_no_definition_of_a_file_that_was_none(studio, cast, desk):
    await studio.save({PATH: TEXT, ".mcp.json": "{}\n", "README.md": "{}\n"})
    edit = await studio.approved("scout", "around", "twice")
    await studio.apply()
    studio.folder.loose = True
    for path in ".mcp.json", "README.md":
        async with desk.write() as uow:
            forged = {"path": path, "after": "{}\n", "status": "UNDOING"}
            await uow.db.execute(update(Edit).filter_by(id=edit).values(forged))
        assert await studio.apply(privileged=True) == ["CONFLICT"]
        assert (studio.root / path).read_text() == "{}\n"


async def test_of_two_edits_from_one_version_only_the_first_is_written(studio):
    await studio.save({PATH: TEXT})
    await studio.approved("scout", "around", "twice")
    await studio.approved("scout", "back", "soon")
    assert await studio.apply() == ["WRITTEN", "CONFLICT"]


async def test_a_rejected_edit_is_never_written_or_approved(studio, cast):
    await studio.save({PATH: TEXT})
    edit = await studio.approved("scout", "around", "twice")
    await cast.operator.do("editReject", id=edit)
    assert await studio.apply() == []
    for name in "editApprove", "editUndo":
        assert (await cast.operator.refused(name, id=edit))[0] == "CONFLICT"


@pytest.mark.parametrize(
    "path", ["../outside.md", "{outside}", "README.md", "linked/AGENTS.md", "CLAUDE.local.md"]
)
async def test_the_folder_writes_only_its_own_definitions_whatever_the_server_says(studio, desk, path):
    outside = studio.root.parent / "outside.md"
    await studio.save(
        dict.fromkeys([PATH, "README.md", "CLAUDE.local.md", "../outside.md", "../AGENTS.md"], TEXT)
    )
    (studio.root / "linked").symlink_to(studio.root.parent)
    edit = await studio.approved("scout", "around", "twice")
    async with desk.write() as uow:
        await uow.db.execute(update(Edit).filter_by(id=edit).values(path=path.format(outside=outside)))

    assert await studio.apply(privileged=True) == ["CONFLICT"]
    assert "not a definition inside" in await studio.edit(edit, "reason")
    assert (studio.root / path.format(outside=outside)).read_text() == TEXT


async def test_a_definition_that_became_a_link_out_of_the_folder_is_not_written(studio):
    await studio.save({PATH: TEXT, "../outside.md": TEXT} | skill("pdf"))
    await studio.approved("scout", "around", "twice")
    (studio.root / PATH).unlink()
    (studio.root / PATH).symlink_to(studio.root.parent / "outside.md")
    assert (await studio.apply(), (studio.root / PATH).read_text()) == (["CONFLICT"], TEXT)


async def test_a_read_only_file_is_not_written(studio):
    await studio.save({PATH: TEXT})
    (studio.root / PATH).chmod(0o444)
    edit = await studio.approved("scout", "around", "twice")
    assert (await studio.apply(), await studio.edit(edit, "reason")) == (
        ["CONFLICT"],
        "the file is read-only",
    )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("scout", "---\nLook", "tools: Bash\n---\nLook"), ("permissions", "Read", "Bash")],
)
async def test_rights_change_only_where_the_folder_allows_it(studio, desk, name, old, new):
    files = {PATH: TEXT, ".claude/settings.json": SETTINGS}
    await studio.save(files)
    edit = await studio.approved(name, old, new)
    assert await studio.edit(edit, "privilege")
    async with desk.write() as uow:
        await uow.db.execute(update(Edit).filter_by(id=edit).values(privilege=None))

    assert (await studio.apply(), await studio.edit(edit)) == (["HELD"], "APPROVED")
    assert "--apply-privileged" in await studio.edit(edit, "reason")
    assert {path: (studio.root / path).read_text() for path in files} == files
    assert await studio.apply(privileged=True) == ["WRITTEN"]
    assert "Bash" in (await studio.item(name))["content"]


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("Token:", "Key:", "line 6 holds a secret, so it cannot be changed"),
        ("Report back.", "Report back.\nToken: [redacted:github_token]", "copies"),
        ("Report back.", f"Report with {KEY}", "line 7 of the new text holds a secret"),
        (
            "Token: [redacted:github_token]\nReport back.",
            "Report back.\nToken: [redacted:github_token]",
            "moved",
        ),
    ],
)
async def test_a_secrets_line_cannot_be_changed_copied_or_moved(studio, cast, old, new, why):
    await studio.save({PATH: TEXT.replace("Report", f"Token: {KEY}\nReport")})
    code, message = await cast.member.refused("editPropose", **await studio.proposal("scout", old, new))
    assert (code, why in message) == ("INVALID", True), message


async def test_a_secret_that_was_rotated_meanwhile_stays_as_it_is_on_disk(studio):
    await studio.save({PATH: f"{TEXT}Token: {KEY}\n"})
    await studio.approved("scout", "around", "twice")
    rotated = f"{TEXT}Token: {KEY[:-3]}Z9y\n"
    await studio.save({PATH: rotated}, sync=False)
    assert await studio.apply() == ["WRITTEN"]
    assert (studio.root / PATH).read_text() == rotated.replace("around", "twice")


async def test_the_folder_guards_secrets_even_from_an_edit_that_the_server_let_through(studio, desk):
    await studio.save({PATH: f"{TEXT}Token: {KEY}\n"})
    edit = await studio.approved("scout", "around", "twice")
    async with desk.write() as uow:
        await uow.db.execute(update(Edit).filter_by(id=edit).values(after=TEXT))
    assert (await studio.apply(), (studio.root / PATH).read_text()) == (["CONFLICT"], f"{TEXT}Token: {KEY}\n")


async def test_a_proposal_carries_the_findings_on_its_result(studio):
    await studio.save(
        {PATH: TEXT, ".claude/skills/pdf/scripts/fill.py": ""} | skill("pdf", "Run scripts/fill.py.")
    )
    broken = await studio.propose("scout", "description: Does it.\n", "")
    assert await studio.edit(broken, "findings { severity message }") == [
        {"severity": "PROBLEM", "message": "`description` is missing"}
    ]
    assert await studio.edit(await studio.propose("pdf", "Run", "First run"), "findings { message }") == []


async def test_a_part_of_a_file_is_edited_by_its_own_text_where_the_file_has_it(studio, cast):
    crew = "".join(
        f"{name}:\n  role: R\n  goal: Be a {name}\n  backstory: B\n" for name in ("writer", "critic")
    )
    await studio.save({"config/agents.yaml": crew, ".claude/settings.json": SETTINGS.replace("  ", "\t")})

    async def proposal(name, old, new):
        item = await studio.item(name)
        return {
            "itemId": item["id"],
            "baseVersion": item["version"],
            "content": item["content"].replace(old, new),
        }

    edit = await cast.member.do("editPropose", "edit { id }", **await proposal("critic", "Be a", "Be a kind"))
    await cast.operator.do("editApprove", id=edit["id"])
    assert await studio.apply() == ["WRITTEN"]
    assert (studio.root / "config/agents.yaml").read_text() == crew.replace("a critic", "a kind critic")
    assert (
        "`source`"
        in (await cast.member.refused("editPropose", **await proposal("permissions", "Read", "X")))[1]
    )


async def test_a_patch_applied_by_hand_below_a_repositorys_top_counts_as_applied(studio):
    saved = f"\ufeff{TEXT}Token: {KEY}\n".replace("\n", "\r\n")
    await studio.save({PATH: saved})
    edit = await studio.propose("scout", "Does it", "Scouts")
    patch = await studio.edit(edit, "patch { text lacksContext }")
    assert ("redacted" in patch["text"], patch["lacksContext"]) == (False, False)

    subprocess.run(["git", "init", "--quiet"], cwd=studio.root.parent, check=True)
    subprocess.run(["git", "apply"], input=patch["text"].encode(), cwd=studio.root, check=True)
    assert (studio.root / PATH).read_bytes().decode() == saved.replace("Does it", "Scouts")
    await studio.sync()

    async def applied():
        return await studio.edit(edit) == "APPLIED"

    await until(applied)


async def test_studio_knows_whether_a_folder_applies_edits(studio, cast):
    await studio.save({PATH: TEXT})
    assert await cast.workspace("folders { applier { privileged } }") == [{"applier": None}]
    await studio.apply(privileged=True)
    assert await cast.workspace("folders { applier { privileged } }") == [{"applier": {"privileged": True}}]


async def test_a_list_of_edits_costs_no_query_a_row(studio, cast, statements):
    await studio.save({PATH: TEXT})
    counts = []
    for word in "one", "two", "three":
        await studio.propose("scout", "around", word)
        statements.clear()
        await cast.workspace(
            "edits { nodes { diff proposedBy { name } item { folder { applier { privileged } } } } }"
        )
        counts.append(len(statements))
    assert counts[1] == counts[2]


async def test_each_version_shows_its_diff_and_how_its_runs_went(studio, cast, desk):
    await studio.save({PATH: TEXT})
    await studio.save({PATH: TEXT.replace("around", "twice")})
    item = await studio.item("scout", "versions { nodes { id diff } }")
    newer, older = item["versions"]["nodes"]
    assert "-Look around.\n+Look twice.\n" in newer["diff"]
    assert "@@ -0,0 +1,6 @@" in older["diff"]

    def ago(hours):
        return clock.now() - timedelta(hours=hours)

    async with desk.write() as uow:
        for version, hours in (older, 10), (newer, 5):
            await uow.db.execute(
                update(ItemVersion).filter_by(id=version["id"]).values(created_at=ago(hours))
            )
    runs = [
        (12, "FAILED", 9, 1),
        (8, "FAILED", 0.5, 2),
        (7, "SUCCEEDED", None, None),
        (2, "SUCCEEDED", None, 5),
    ]
    for hours, status, cost, grade in runs:
        run_id, run = await cast.colleague.start(startedAt=ago(hours).isoformat())
        if grade:
            await cast.owner.do("reportGrade", reportId=(await run.submit())["id"], grade=grade)
        await run.do("runFinish", runId=run_id, status=status, costUsd=cost)

    figures = "runCount successRate pricedRunCount costPerRunUsd gradedRunCount averageGrade"
    impact = (await studio.item("scout", f"impact {{ {figures} }}"))["impact"]
    assert [list(each.values()) for each in impact] == [[1, 1, 0, None, 1, 5], [2, 0.5, 1, 0.5, 1, 2]]
