"""Whether an item must be judged again. One more ordinary run is no reason."""

from typing import Any

from nightdesk.domain.health.facts import ItemUsage
from nightdesk.domain.model_keys.models import Model
from nightdesk.domain.verdicts.dossiers import Dossier
from nightdesk.domain.verdicts.fact_lines import missing_files
from nightdesk.domain.verdicts.models import Verdict
from nightdesk.domain.verdicts.rubrics import RUBRICS

# From this many, one more cannot move a rate by its step.
_ENOUGH = 5
_NEAR_COPY = 0.6
# How far a figure must move from what its verdict saw. Any other measure counts when it differs.
_STEPS = {"success_rate": 0.2, "pass_rate": 0.1, "average_grade": 1}


def measures_of(dossier: Dossier) -> dict[str, Any]:
    """What a verdict keeps of its evidence, to compare with later."""
    facts = dossier.facts
    runs, reviews, evals = facts.runs, facts.reviews, facts.evals
    return {
        "failing": bool(runs and runs.failing),
        "unused": facts.usage is ItemUsage.UNUSED,
        "has_issues": dossier.has_filed_issues,
        "evals": sorted(each.item.version[:12] for each in dossier.evals),
        "missing_files": len(missing_files(dossier)),
        "near_copies": sum(sibling.likeness >= _NEAR_COPY for sibling in dossier.siblings),
        "success_rate": runs.success_rate if runs else None,
        "pass_rate": evals.pass_rate if evals else None,
        "average_grade": reviews.average_grade if reviews else None,
        "signals": facts.signals.total,
    }


def is_due(dossier: Dossier, verdict: Verdict | None, model: Model) -> bool:
    item = dossier.item
    if verdict is None or verdict.version != item.version:
        return True
    if (verdict.rubric_version, verdict.model_identity) != (RUBRICS[item.kind].version, model.identity):
        return True
    now = measures_of(dossier)
    if not dossier.facts.runs or dossier.facts.runs.ended < _ENOUGH:
        del now["success_rate"]
    return any(_moved(name, verdict.measures.get(name), value) for name, value in now.items())


def _moved(name: str, then: Any, now: Any) -> bool:
    if name == "signals":
        return bool(now >= 10 * (then or 0) + _ENOUGH)
    if name not in _STEPS:
        return bool(then != now)
    # A figure that has only aged out of the 30 days says nothing new.
    return now is not None and (then is None or round(abs(now - then), 6) >= _STEPS[name])
