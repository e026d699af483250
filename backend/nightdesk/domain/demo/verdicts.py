"""Gives the demo verdicts. They are made up, and say so: no model is called."""

from dataclasses import replace
from datetime import timedelta

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.checks.lifecycle import add_check, end_check
from nightdesk.domain.checks.planning import Plan
from nightdesk.domain.desk import Uow
from nightdesk.domain.model_keys.models import Model
from nightdesk.domain.verdicts.dossiers import read_dossiers
from nightdesk.domain.verdicts.judging import Opinion, RubricScore
from nightdesk.domain.verdicts.models import Verdict
from nightdesk.domain.verdicts.particulars import read_particulars
from nightdesk.domain.verdicts.prompts import Question
from nightdesk.domain.verdicts.recording import record_verdict
from nightdesk.domain.verdicts.scores import scores_of

# Each check's judge, and how many days ago it was.
_CHECKS = [("made-up-judge-1", 26), ("made-up-judge-1", 18), ("made-up-judge-2", 9), ("made-up-judge-2", 1)]
_USUAL = "4444", "It does its job, and leaves little to guess.", None
# By item: its first line's score in each check, and the last reason and fix.
_OPINIONS = {
    "sentinel": ("4455", "It says what to call, how often to try, and when to file an issue.", None),
    "market-researcher": (
        "3344",
        "The job is clear, but not which competitors count.",
        "List the competitors.",
    ),
    "backup-verifier": (
        "4443",
        "It never says how far counts may differ.",
        "State the difference that fails.",
    ),
    "dependency-auditor": (
        "2211",
        "Three words, with no steps and no form for the report.",
        "Name the lock files, the command to run, and the severity that is worth an issue.",
    ),
    "newsletter-writer": (
        "3322",
        "It gives a length and no subject.",
        "Say where the week's news comes from.",
    ),
    "support-triage": ("3335", "The steps are numbered, and say when a ticket is urgent.", None),
    "export-orders": ("3333", "It says when, but not which orders.", "Add scripts/export.py, which it runs."),
    "sourced-claims": ("5555", "Any figure either links to a source or does not.", None),
    "outage-calls": ("3333", "Two cases, and neither is a slow service.", "Add a case for a slow answer."),
    "newsletter": ("2222", "If sending fails, nobody hears.", "Retry `send` once, then file an issue."),
    "research-brief": ("3333", "No step has a time limit.", "Give `search` a time limit and one retry."),
    "audit": ("2222", "It sets no permissions, so it has them all.", "Allow it only to read the lock files."),
}


async def fill_verdicts(uow: Uow, workspace: Workspace) -> None:
    today, everything = uow.now, await read_dossiers(uow, workspace.id)
    dossiers = [
        replace(each, particulars=await read_particulars(uow, each.facts))
        for each in everything
        if each.can_be_judged
    ]
    verdicts: dict[str, Verdict] = {}
    for place, (name, days_ago) in enumerate(_CHECKS):
        uow.now, model = today - timedelta(days=days_ago), Model(name=name)
        before = scores_of([each.facts for each in everything], verdicts)
        check = add_check(uow, workspace, Plan(model, [each.item for each in dossiers], 0, 0, 0, before))
        check.judged = check.total
        end_check(uow, check)
        for dossier in dossiers:
            opinion = _opinion(Question.of(dossier), dossier.item.name, place)
            verdict = record_verdict(uow, dossier, opinion, model, 0, verdicts.get(dossier.item.id))
            verdict.made_up, verdicts[dossier.item.id] = True, verdict
    uow.now = today


def _opinion(question: Question, name: str, place: int) -> Opinion:
    history, reason, fix = _OPINIONS.get(name, _USUAL)
    score = int(history[place])
    first, *others = question.lines
    rest = min(5, score + 1)
    return Opinion(
        [RubricScore(first.key, first.title, score, reason)]
        + [RubricScore(line.key, line.title, rest, line.high if rest > 3 else line.low) for line in others],
        [fix] if fix else [],
    )
