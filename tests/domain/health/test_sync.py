import asyncio
from hashlib import sha256

import pytest

from tests.support.definitions import agent, evaluation, rule, skill, worker, workflow

KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


async def test_a_folder_becomes_items_and_an_inventory(folders):
    guardrail = {".agents/guardrails/pii.md": "---\nstage: output\nbuiltin: pii\nenabled: false\n---\n"}
    files = agent("scout") | skill("pdf") | rule("gate", when="before_agent") | rule("tone") | guardrail
    files |= evaluation("smoke", "scout") | workflow("brief") | worker("nightly") | worker("old", "false")

    assert await folders.sync(files) == (9, 0, 0)

    inventory = await folders.health("inventory { kind count cases sorts { sort count } }")
    assert {
        row["kind"]: (row["count"], {s["sort"]: s["count"] for s in row["sorts"]}) for row in inventory
    } == {
        "AGENT": (1, {}),
        "SKILL": (1, {"SIMPLE": 1}),
        "RULE": (2, {"GATE": 1, "INSTRUCTION": 1}),
        "GUARDRAIL": (1, {"BUILT_IN": 1, "DISABLED": 1}),
        "EVAL": (1, {}),
        "WORKFLOW": (1, {}),
        "WORKER": (2, {"ENABLED": 1, "DISABLED": 1}),
    }
    assert [row["cases"] for row in inventory if row["cases"]] == [2]
    [content] = agent("scout").values()
    assert (await folders.items("content version"))["scout"] == {
        "content": content,
        "version": sha256(content.encode()).hexdigest(),
    }


async def test_a_broken_file_is_an_item_and_a_problem_and_so_is_a_broken_settings_file(folders):
    await folders.sync({".claude/agents/mute.md": "---\nname: mute\n---\nHi", ".claude/settings.json": "{,}"})

    problems = await folders.health("problems { path message item { name status } }")
    assert [problem["path"] for problem in problems] == [".claude/agents/mute.md", ".claude/settings.json"]
    assert "description" in problems[0]["message"]
    assert problems[0]["item"] == {"name": "mute", "status": "BROKEN"}

    await folders.sync(agent("mute"))
    assert await folders.health("problems { path }") == []


async def test_every_version_is_kept_even_one_that_comes_back(folders):
    for body in "One", "Two", "Two", "One":
        await folders.sync(agent("scout", body))

    versions = (await folders.items("versions { nodes { version content } }"))["scout"]["versions"]["nodes"]
    assert [version["content"].split()[-1] for version in versions] == ["One", "Two", "One"]
    assert versions[0]["version"] == versions[2]["version"] != versions[1]["version"]


async def test_a_deleted_file_leaves_the_lists_and_comes_back_as_the_same_item(folders, cast):
    await folders.sync(agent("scout") | skill("pdf"))
    before = await folders.items()

    assert await folders.sync(agent("scout")) == (0, 0, 1)
    assert list(await folders.items()) == ["scout"]
    gone = await cast.workspace("healthItems(filter: {removed: true}) { nodes { name facts { usage } } }")
    assert gone["nodes"] == [{"name": "pdf", "facts": {"usage": "NO_DATA"}}]

    assert await folders.sync(agent("scout") | skill("pdf")) == (1, 0, 0)
    assert await folders.items() == before


async def test_a_file_that_moves_keeps_its_item(folders):
    await folders.sync(agent("scout"))
    before = await folders.items()
    [content] = agent("scout").values()

    assert await folders.sync({".claude/agents/team/scout.md": content}) == (0, 1, 0)
    assert await folders.items() == before


async def test_nothing_is_stored_while_an_unchanged_entry_is_not_held(folders, cast):
    await folders.sync(agent("scout"))
    upload = folders.upload(skill("pdf"), unchanged=["ab" * 16])

    assert await cast.sync.do("folderSync", "missing", **upload) == ["ab" * 16]
    assert list(await folders.items()) == ["scout"]


async def test_an_empty_folder_wipes_nothing_unless_it_is_forced(folders, cast):
    await folders.sync(agent("scout"))

    code, message = await cast.sync.refused("folderSync", name="repo")
    assert (code, "were kept" in message) == ("CONFLICT", True)
    assert list(await folders.items()) == ["scout"]
    assert await folders.sync({}, force=True) == (0, 0, 1)


async def test_another_folder_of_the_same_name_is_refused_but_a_moved_one_is_not(folders, cast):
    await folders.sync(agent("scout") | skill("pdf"), location="a" * 32)

    other = folders.upload(agent("other"), location="b" * 32)
    assert (await cast.sync.refused("folderSync", **other))[0] == "CONFLICT"
    assert await folders.sync(agent("scout", "Edited") | skill("pdf"), location="c" * 32) == (0, 1, 0)


async def test_folders_of_one_workspace_leave_each_other_alone(folders, cast):
    await folders.sync(agent("scout"), name="one")
    await folders.sync(skill("pdf") | {"AGENTS.md": "Be kind."}, name="two")
    await folders.sync({"AGENTS.md": "Be kind."}, name="three")
    ids = {folder["name"]: folder["id"] for folder in await cast.workspace("folders { id name }")}

    await cast.owner.do("folderRemove", id=ids["two"])

    items = await folders.items("content")
    assert (sorted(items), items["AGENTS.md"]) == (["AGENTS.md", "scout"], {"content": "Be kind."})


async def test_syncs_that_race_leave_one_whole_folder(folders):
    await asyncio.gather(*(folders.sync(agent(f"a{n}") | skill(f"s{n}")) for n in range(5)))

    first, second = await folders.items()
    assert (first[0], second[0], first[1]) == ("a", "s", second[1])


@pytest.mark.parametrize(
    "path", ["../x.md", "/etc/x.md", "a/../../x.md", "a\\..\\x.md", "C:/x.md", "a//x.md"]
)
async def test_a_path_outside_the_folder_is_refused_and_nothing_is_stored(folders, cast, path):
    upload = folders.upload(agent("scout") | skill("pdf"))
    upload["items"][1]["path"] = path

    code, message = await cast.sync.refused("folderSync", **upload)
    assert (code, "inside the folder" in message) == ("INVALID", True)
    assert await folders.items() == {}


async def test_a_key_sent_twice_is_refused(folders, cast):
    upload = folders.upload(agent("scout"))
    upload["items"] *= 2

    assert "twice" in (await cast.sync.refused("folderSync", **upload))[1]


async def test_the_server_redacts_again(folders, cast):
    upload = folders.upload(agent("scout"))
    finding = {"severity": "NOTE", "code": "x", "message": KEY, "line": 1}
    upload["items"][0] |= {"content": f"{KEY}\0", "description": KEY, "findings": [finding]}
    upload["items"][0]["traits"]["tools"] = [KEY]
    await cast.sync.do("folderSync", **upload)

    stored = str(await folders.items("content description findings { message } traits { tools }"))
    assert (KEY in stored, stored.count("[redacted:")) == (False, 4)


async def test_items_are_paged_by_name_and_filtered(folders, cast):
    await folders.sync(agent("b") | agent("a") | skill("c") | rule("Élan, 100%"))
    page = "{ nodes { name } pageInfo { endCursor } }"

    async def names(arguments):
        found = await cast.workspace(f"healthItems({arguments}) {page}")
        return [node["name"] for node in found["nodes"]], found["pageInfo"]["endCursor"]

    first, cursor = await names("first: 2")
    assert first + (await names(f'after: "{cursor}"'))[0] == ["a", "b", "c", "Élan, 100%"]
    assert (await names("kind: SKILL"))[0] == ["c"]
    assert (await names('filter: {search: "%"}'))[0] == ["Élan, 100%"]


async def test_a_list_of_items_with_their_facts_costs_no_query_a_row(folders, cast, statements):
    async def cost(count):
        await folders.sync({path: text for n in range(count) for path, text in agent(f"a{n}").items()})
        for n in range(count):
            await cast.key.start(agent=f"a{n}")
        statements.clear()
        await folders.items("content viewUrl facts { agent { id } runs { medianDurationMs } }")
        return len(statements)

    assert await cost(2) >= await cost(12)


async def test_an_agent_sees_no_definitions(folders, cast):
    await folders.sync(agent("scout"))
    for field in "healthItems { totalCount }", "health { secrets }", "folders { name }":
        code, _ = await cast.agent.error(f'{{ workspace(slug: "default") {{ {field} }} }}')
        assert code == "FORBIDDEN"


async def test_a_sync_key_may_name_its_own_workspace_and_no_other(cast, folders):
    await cast.owner.do("workspaceCreate", name="Other")
    await cast.sync.do("folderSync", **folders.upload(agent("scout"), workspace="default"))
    code, _ = await cast.sync.refused("folderSync", **folders.upload(agent("scout"), workspace="other"))
    assert code == "NOT_FOUND"


async def test_each_kind_counts_its_new_versions_by_day(folders, cast):
    await folders.sync(agent("scout") | agent("bare"))
    await folders.sync(agent("scout", "Edited") | agent("bare"))

    days = {each["kind"]: each["days"] for each in await cast.workspace("itemChanges { kind days }")}
    assert days.pop("AGENT") == [0] * 29 + [3]
    assert list(days.values()) == [[0] * 30] * 6
    code, _ = await cast.agent.error('{ workspace(slug: "default") { itemChanges { days } } }')
    assert code == "FORBIDDEN"
