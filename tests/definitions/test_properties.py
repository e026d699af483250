import json
import re
from dataclasses import asdict, replace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from nightdesk.definitions import scan
from nightdesk.definitions.parsing.json_text import parse_json, parse_jsonc
from nightdesk.definitions.parsing.yaml_text import parse_yaml
from tests.definitions.folders import EVERY_FORMAT, write

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)

TEXTS = {
    path: json.dumps(content, indent=2) if isinstance(content, dict) else content
    for path, content in EVERY_FORMAT.items()
}
PIECES = [*"\n\r\t\"'[]{}:,-#&*!|\\/@\ud800\x1b", "", "null", "true", "1e999", "[[1]]", "---\n", "..", "a: b"]
PIECES += ['{"a": {}}', '"\\u0000"', '"\\ud800"', '"/"', '""', "9" * 5000]

documents = st.dictionaries(
    st.text(),
    st.recursive(
        st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.text(),
        lambda values: st.lists(values, max_size=3) | st.dictionaries(st.text(), values, max_size=3),
        max_leaves=8,
    ),
    max_size=4,
)


@pytest.fixture(scope="module")
def sound_folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("sound"), EVERY_FORMAT)


def damaged(text, chance):
    tokens = re.findall(r'"[^"\n]*"|\w+|.', text, re.DOTALL)
    for _ in range(chance.randint(1, 3)):
        tokens[chance.randrange(len(tokens))] = chance.choice(PIECES)
    return "".join(tokens)


@quick
@given(st.randoms(use_true_random=True))
def test_no_damage_crashes_the_scan_or_gives_a_result_that_cannot_be_stored(sound_folder, chance):
    edits = {path: damaged(text, chance) for path, text in TEXTS.items()}
    result = scan(sound_folder, edits=edits, loose=True)

    stored = json.dumps(asdict(result), ensure_ascii=False).encode()
    assert not re.search(rb"(?<!\\)\\u0000", stored)
    assert len({item.key for item in result.items}) == len(result.items)
    for path, finding in result.findings:
        assert 1 <= finding.line <= len(edits[path].splitlines()) + 2


def test_windows_line_ends_are_noted_and_change_nothing_else(sound_folder):
    edits = {path: text.replace("\n", "\r\n") for path, text in TEXTS.items()}
    plain = scan(sound_folder)
    noted = tuple(replace(item, crlf="\n" in TEXTS[item.path]) for item in plain.items)
    assert scan(sound_folder, edits=edits) == replace(plain, items=noted)


def test_a_byte_order_mark_changes_only_the_findings(sound_folder):
    marked = scan(sound_folder, edits={path: "\ufeff" + text for path, text in TEXTS.items()})
    assert {finding.code for _, finding in marked.findings} == {"byte-order-mark", "legacy"}
    assert [(item.version, item.facts) for item in marked.items] == [
        (item.version, item.facts) for item in scan(sound_folder).items
    ]


@quick
@given(documents)
def test_json_reads_back_with_the_line_of_each_key(document):
    text = json.dumps(document, indent=1)
    fields = parse_json(text)
    assert fields == document == parse_jsonc(f"/* a */ {text} // b")
    for key in document:
        assert text.split("\n")[fields.line(key) - 1].startswith(f" {json.dumps(key)}:")


@quick
@given(documents.filter(lambda document: "<<" not in repr(document)))
def test_yaml_reads_back_what_pyyaml_writes(document):
    assert parse_yaml(yaml.safe_dump(document)) == document
