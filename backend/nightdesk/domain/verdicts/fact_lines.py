"""The rubric lines that are plain facts. Each gives a score and its reason, or None for want of evidence."""

from nightdesk.definitions import Kind, SkillType
from nightdesk.domain.health.facts import ItemUsage
from nightdesk.domain.verdicts.dossiers import Dossier
from nightdesk.domain.verdicts.evidence import counted

Scored = tuple[int, str] | None

_FEWEST_RESULTS = 3


def runs_succeed(dossier: Dossier) -> Scored:
    runs = dossier.facts.runs
    if not runs or runs.success_rate is None:
        return None
    score = _by_rate(runs.success_rate)
    reason = f"{runs.succeeded:,} of {counted(runs.ended, 'run')} succeeded in 30 days."
    # A good month must not hide that it fails now.
    return (2, f"{reason} It is failing now.") if runs.failing and score > 2 else (score, reason)


def scripts_work(dossier: Dossier) -> Scored:
    if missing := missing_files(dossier):
        return 1, f"It {missing[0]}."
    if ended := dossier.particulars.signalled_runs:
        return _by_rate(
            sum(ended) / len(ended)
        ), f"{sum(ended)} of {counted(len(ended), 'run')} that used it succeeded."
    if dossier.item.traits.get("skill_type") == SkillType.SCRIPTS:
        return 5, "Every script that it names exists."
    return None


def is_used(dossier: Dossier) -> Scored:
    facts = dossier.facts
    namers = [item for item in facts.referenced_by if item.kind is not Kind.EVAL]
    if facts.usage is ItemUsage.USED:
        uses = facts.signals.uses
        return (
            (5, f"It was used {counted(uses, 'time')} in 30 days.") if uses else (3, "Not used in 30 days.")
        )
    if facts.usage is ItemUsage.UNUSED:
        return (
            (2, "It is named, but no run has used it.") if namers else (1, "Nothing names it or has used it.")
        )
    return (5, f"The {namers[0].kind} {namers[0].name} names it.") if namers else None


def tells_apart(dossier: Dossier) -> Scored:
    rates = dossier.particulars.pass_rates
    if len(rates) < _FEWEST_RESULTS:
        return None
    if max(rates) == 0:
        return 1, f"Every case failed in each of its last {len(rates)} runs."
    if min(rates) == 1:
        return 3, f"Every case passed in each of its last {len(rates)} runs, so it may be too easy."
    return 5, f"Its last {len(rates)} runs passed between {min(rates):.0%} and {max(rates):.0%}."


def missing_files(dossier: Dossier) -> list[str]:
    return [finding["message"] for finding in dossier.item.findings if finding["code"] == "missing-file"]


def _by_rate(rate: float) -> int:
    return 1 + sum(rate >= least for least in (0.5, 0.8, 0.9, 0.95))
