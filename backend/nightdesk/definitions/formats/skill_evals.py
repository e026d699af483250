"""`evals/evals.json`, the cases that test a skill."""

from collections.abc import Iterator

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import Folder, join
from nightdesk.definitions.model import EvalFacts, Kind, Severity, Tool


def read(folder: Folder) -> Iterator[Draft]:
    for file in folder.find("evals/evals.json"):
        skill = file.above("evals")
        beside_skill = f"{skill}/SKILL.md" in folder.files
        if not beside_skill and not file.holds(b'"skill_name"'):
            continue
        draft = Draft(file, Kind.EVAL, Tool.AGENT_SKILLS, project=skill.rpartition("/")[0])
        fields = draft.read_json()
        draft.name = fields.text("skill_name") or skill.rpartition("/")[2]
        if beside_skill:
            draft.refer_to_file("SKILL.md", f"{skill}/SKILL.md", at=1)
        else:
            draft.refer(Kind.SKILL, fields.texts("skill_name"), "skill_name")

        listed = isinstance(fields.get("evals"), list)
        if draft.parsed and not listed:
            draft.problem("bad-cases", "`evals` must be a list of cases", "evals")
        for case in fields.sections("evals"):
            draft.require("prompt", within=case)
            if "expected_output" not in case and not (case.get("assertions") or case.get("expectations")):
                draft.require("expected_output", within=case, severity=Severity.WARNING)
            for path in case.texts("files"):
                draft.refer_to_file(path, join(skill, path), join(file.parent, path), at=case.line("files"))
        draft.facts = EvalFacts(len(fields.sections("evals")) if listed else None)
        yield draft
