import pytest

from tests.definitions.folders import TOKEN, found, hook, named

AGENT = ".claude/agents/porter.md"


def test_a_pasted_credential_is_reported_on_its_line_and_redacted(one):
    item = one(AGENT, named("porter", body=f"Sign in.\nUse {TOKEN} for it.\n"))
    assert found(item) == [("warning", "credential", 6)]
    assert item.content.splitlines()[5] == "Use [redacted:github_token] for it."


def test_the_version_tells_nothing_of_the_credential(one):
    versions = {
        one(AGENT, named("porter", body=f"password: {word}\n")).version for word in ("hunter2", "sesame9")
    }
    assert len(versions) == 1


def test_a_password_in_prose_is_a_note_but_in_settings_a_warning(one):
    assert found(one(AGENT, named("porter", body="password: hunter2\n"))) == [("note", "credential", 5)]
    assert found(one(AGENT, named("porter", "password: hunter2"))) == [("warning", "credential", 4)]


def test_a_credential_belongs_to_the_part_that_holds_it(scanned):
    settings = {"env": {"KEY": TOKEN[:-1] + "x"}, **hook("Stop", command=f"notify {TOKEN}")}
    result = scanned({".claude/settings.json": settings})
    assert found(result.items[0]) == [("warning", "credential", 12)]
    assert found(result.support_files[0]) == [("warning", "credential", 3)]
    assert TOKEN[:-1] not in repr(result)


@pytest.mark.parametrize(
    "files",
    [
        {AGENT: named(TOKEN, f"model: {TOKEN}", f"tools: [{TOKEN}]", f"skills: [{TOKEN}]")},
        {AGENT: named("a", f'model: "\\x67{TOKEN[1:]}"').replace("---\nDo", "---\n")},
        {".claude/settings.json": hook("Stop", TOKEN)},
        {".claude/commands/a.md": "word " * 395 + TOKEN},
        {".mcp.json": {"mcpServers": {"a": {"args": [TOKEN]}}}},
        {".claude-plugin/plugin.json": {"name": TOKEN}, "agents/a.md": named("a")},
    ],
    ids=["fields", "escaped", "key", "cut", "mcp", "plugin"],
)
def test_no_field_of_the_result_holds_a_credential(scanned, files):
    assert TOKEN[:12] not in repr(scanned(files))


def test_secrets_are_listed_by_name_and_env_files_are_not_read(scanned):
    files = {
        AGENT: named("porter", "mcpServers: [{db: {env: {A: '${DB_KEY:-none}'}}}]", body="echo ${NOT_ONE}"),
        ".claude/settings.json": hook(
            "Stop", type="http", url="http://localhost", allowedEnvVars=["HOOK_KEY"]
        ),
        ".codex/config.toml": '[mcp_servers.a]\nbearer_token_env_var = "CODEX_KEY"',
        "opencode.json": {"mcp": {"a": {"headers": {"Key": "{env:OPEN_KEY}"}}}},
        ".env": f"IN_ENV={TOKEN}",
    }
    result = scanned(files)
    assert (result.secrets, result.findings) == (["CODEX_KEY", "DB_KEY", "HOOK_KEY", "OPEN_KEY"], [])
