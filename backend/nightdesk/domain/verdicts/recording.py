"""A verdict is the model's opinion together with the lines that code scores."""

from dataclasses import asdict

from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.model_keys.models import Model
from nightdesk.domain.verdicts.changes import measures_of
from nightdesk.domain.verdicts.dossiers import Dossier
from nightdesk.domain.verdicts.judging import Opinion, RubricScore
from nightdesk.domain.verdicts.models import Verdict
from nightdesk.domain.verdicts.prompts import Question
from nightdesk.domain.verdicts.rubrics import RUBRICS
from nightdesk.infra.ids import new_id


def record_verdict(
    uow: Uow, dossier: Dossier, opinion: Opinion, model: Model, cost_usd: float | None, before: Verdict | None
) -> Verdict:
    item, question = dossier.item, Question.of(dossier)
    rubric, scores = RUBRICS[item.kind], {each.key: each for each in opinion.scores}
    for line in rubric.lines:
        if line.fact and (scored := line.fact(dossier)):
            scores[line.key] = RubricScore(line.key, line.title, *scored, by_code=True)
    whole = Opinion([scores[line.key] for line in rubric.lines if line.key in scores], opinion.fixes)
    judge = rubric.version, model.identity
    verdict = Verdict(
        id=new_id("vrd"),
        created_at=uow.now,
        workspace_id=item.workspace_id,
        item_id=item.id,
        version=item.version,
        rubric_version=rubric.version,
        model_identity=model.identity,
        measures=measures_of(dossier),
        model=model.name,
        overall=whole.overall,
        change=round(whole.overall - before.overall, 2) if before else None,
        judge_changed=before is not None and (before.rubric_version, before.model_identity) != judge,
        cost_usd=cost_usd,
        scores=[asdict(each) for each in whole.scores],
        fixes=whole.fixes,
        evidence=[asdict(piece) for piece in question.evidence],
        appeals=[asdict(appeal) for appeal in question.appeals],
    )
    uow.db.add(verdict)
    uow.changed(Subject.CHECKS, item.workspace_id)
    return verdict
