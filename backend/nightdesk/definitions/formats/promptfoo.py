"""promptfoo configurations. A `file://` path is their only link to what they test."""

import re
from collections.abc import Iterator

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import Folder, join
from nightdesk.definitions.model import EvalFacts, Kind, Tool
from nightdesk.definitions.parsing.fields import Fields
from nightdesk.definitions.secret_names import variables

# Ends before `:function` or `#sheet`. A glob or a template names no one file.
_FILE = re.compile(r"file://([^*{$:#\n]++)(?:[:#].*)?")
_ENVIRONMENT = re.compile(r"\{\{ ?env\.\w+")


def read(folder: Folder) -> Iterator[Draft]:
    for file in folder.find("promptfooconfig*.yaml", "promptfooconfig*.yml", "promptfooconfig*.json"):
        variant = file.stem.removeprefix("promptfooconfig")
        draft = Draft(file, Kind.EVAL, Tool.PROMPTFOO, file.parent_name + variant, file.parent)
        fields = draft.read_json(comments=True) if file.name.endswith(".json") else draft.read_yaml()
        if draft.parsed and not fields.keys() & {"providers", "targets", "$ref"}:
            # A warning, since the command line or a second configuration can give them.
            draft.warn("missing-field", "has no `providers` or `targets`")
        for text, line in _texts(fields):
            if path := _FILE.fullmatch(text):
                draft.refer_to_file(path[1], join(file.parent, path[1]), at=line)
        draft.secrets = variables(_ENVIRONMENT.findall(draft.text))
        draft.facts = EvalFacts(_count_cases(fields))
        yield draft


def _count_cases(fields: Fields) -> int | None:
    tests = fields.get("tests")
    if not isinstance(tests, list) or fields.keys() & {"scenarios", "redteam"}:
        return None
    inline = all(isinstance(test, Fields) and not test.keys() & {"path", "$ref"} for test in tests)
    return len(tests) if inline else None


def _texts(fields: Fields) -> Iterator[tuple[str, int]]:
    pending: list[tuple[object, int]] = [(fields, 1)]
    while pending:
        value, line = pending.pop()
        if isinstance(value, Fields):
            pending += ((entry, value.line(key)) for key, entry in value.items())
        elif isinstance(value, list):
            pending += ((entry, line) for entry in value)
        elif isinstance(value, str):
            yield value, line
