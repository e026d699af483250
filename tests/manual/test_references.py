"""What the manual names exists, and what a user can set is in the manual."""

import re
from functools import cache
from os.path import normpath
from pathlib import Path

import pytest
from graphql import DocumentNode, parse, validate
from typer.main import get_command

from nightdesk.api.graphql.schema import schema
from nightdesk.cli.commands import app
from nightdesk.settings import Settings
from tests.manual.pages import PAGES, ROOT, anchors, blocks, found, links
from tests.support.commands import nightdesk

OPTION = r"(?<![\w-])--[a-z][a-z-]*"
COMMANDS = get_command(app).commands


@cache
def options_of(command):
    if command == "run":  # It reads its own arguments.
        return set(re.findall(OPTION, nightdesk("run", "--help", env={}).stdout.decode()))
    return {name for each in COMMANDS[command].params for name in each.opts if name.startswith("--")}


@cache
def words_of_the_source():
    return set(re.findall(r"\w+", "\n".join(file.read_text() for file in ROOT.glob("backend/**/*.py"))))


def unknown(matches, known):
    return sorted((page, match) for page, match in matches if match not in known)


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for link in links(page):
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            target = normpath(Path(page).parent / path) if path else page
            assert (ROOT / target).exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert {f"docs/{file.name}" for file in ROOT.glob("docs/*.md")} <= set(links("README.md"))


def test_every_command_takes_the_options_that_it_is_shown_with():
    for page, (command, rest) in found(r"(?<![\w.-])nightdesk ([a-z][a-z-]*)\b((?:(?! -- )[^#|&\n])*)"):
        assert command in COMMANDS, page
        assert set(re.findall(OPTION, rest)) <= options_of(command) | {"--help"}, (page, command, rest)


def test_every_option_that_stands_alone_is_some_commands():
    of_others = {"--output-format", "--several", "--writes", "--help"}
    assert unknown(found(rf"\A{OPTION}"), of_others.union(*map(options_of, COMMANDS))) == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_option_is_in_the_manual(command):
    assert command in {match for _, match in found(r"nightdesk ([a-z-]+)")}
    assert options_of(command) - {match for _, match in found(OPTION)} == set()


def test_the_variables_are_those_that_are_read():
    settings = {f"NIGHTDESK_{name.upper()}" for name in Settings.model_fields}
    named = found(r"NIGHTDESK_[A-Z0-9_]*[A-Z0-9]\b")
    of_examples = {"NIGHTDESK_SOURCE", "NIGHTDESK_SKIP_WEB_BUILD", "NIGHTDESK_LLAMA_SERVER"}
    assert unknown(named, settings | words_of_the_source() | of_examples) == []
    assert settings - {name for _, name in named} == set()


def test_every_graphql_operation_is_valid():
    documents = [block for page in PAGES for block in blocks(page, "graphql")]
    assert documents
    for operation in parse("\n".join(documents)).definitions:
        assert validate(schema._schema, DocumentNode(definitions=(operation,))) == []


def test_every_name_of_a_field_tool_or_metric_is_real():
    known = words_of_the_source() | set(re.findall(r"\w+", schema.as_str()))
    known |= {word.lower() for word in known}  # An enum's values, in a webhook or a tool.
    known |= {f"nightdesk_{word}" for word in known} | {"partialSuccess"}  # Metrics, and OTLP's own field.
    names = found(r"\A(?:[a-z]+(?:[A-Z][a-z]+)+|[a-z]+(?:_[a-z]+)+)(?=\Z|\()")
    assert unknown(names, known) == []


def test_every_path_and_module_of_the_project_exists():
    for page, module in found(r"python -m ([\w.]+)"):
        path = module.replace(".", "/")
        candidates = [
            ROOT / base / f"{path}{end}" for base in ("", "backend") for end in (".py", "/__main__.py")
        ]
        assert any(each.exists() for each in candidates), (page, module)
    for page, path in found(r"(?<![\w/.-])(?:tests|docs|web|api|domain|infra)/[\w/.*-]+"):
        assert any([*(ROOT / base).glob(path.rstrip("/"))] for base in ("", "backend/nightdesk")), (
            page,
            path,
        )
