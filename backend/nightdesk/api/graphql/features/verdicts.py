from datetime import datetime
from types import SimpleNamespace

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.common import Entity
from nightdesk.api.graphql.fields import described, expose, later, object_type, resolves
from nightdesk.definitions import Kind
from nightdesk.domain.access.links import page_path_for
from nightdesk.domain.checks.models import CheckItem
from nightdesk.domain.checks.reading import being_judged, latest_errors
from nightdesk.domain.items.models import Item
from nightdesk.domain.verdicts import models, rubrics
from nightdesk.domain.verdicts.evidence import EvidenceTopic
from nightdesk.domain.verdicts.models import Grade
from nightdesk.domain.verdicts.reading import latest_verdicts, trends_of, with_words
from nightdesk.domain.verdicts.scores import score_of
from nightdesk.infra.models import ModelFault

expose(Grade, EvidenceTopic)


@object_type
class RubricLine:
    """One thing that a kind is judged on."""

    key: str = described("Its name in the model's answer.")
    title: str = described("What it asks.")
    low: str = described("What earns a 1.")
    high: str = described("What earns a 5.")
    by_code: bool = described("Whether it is a plain fact, which no model is asked about.")
    needs: EvidenceTopic | None = described("Without such evidence, the model is not asked about it.")


@object_type
class Rubric:
    """What one kind is judged on."""

    kind: Kind = described("The kind.")
    version: int = described("When it rises, the next check judges the kind's items again.")
    lines: list[RubricLine] = described("A verdict leaves out those for which there is no evidence.")


@object_type
class RubricScore:
    """How an item did on one line of its rubric."""

    key: str = described("The line's key.")
    line: str = described("The line's title.")
    score: int = described("From 1 to 5.")
    reason: str = described("Why.")
    by_code: bool = described("Whether code scored it from the records, and not the model.")


@object_type
class Evidence:
    """Something that the judge was told beside the file."""

    topic: EvidenceTopic = described("What it is about.")
    text: str = described("As the judge was told it.")
    excerpt: str | None = described("The start of another item's file, where that was quoted.")
    page: str | None = described("Where the app shows it, within the workspace, such as `runs/run_…`.")
    view_url: str | None = described("The same as a URL.")


@object_type
class Appeal:
    """Text in a judged file that speaks to the grader."""

    line: int = described("The line of the item's content, from 1.")
    text: str = described("What it says.")


async def _words(verdict: models.Verdict, info: Info) -> models.Verdict:
    return (await info.context.gather(with_words, verdict.id))[verdict.id]


@object_type
class Verdict(Entity):
    """What the judge made of one version of an item, on the evidence of that day."""

    overall: float = described("The mean of its lines, from 1 to 5.")
    grade: Grade = described("The grade of `overall`.")
    change: float | None = described("Against the item's verdict before it. Null for its first.")
    judge_changed: bool = described(
        "Whether that one had another model or rubric, so the two may not compare."
    )
    version: str = described("The version of the item that was judged.")
    rubric_version: int = described("The version of its kind's rubric.")
    model: str = described("The model that judged it.")
    cost_usd: float | None = described("What the call cost. Null where unknown.")
    made_up: bool = described("Whether it is one of the demo's, which no model gave.")

    @resolves(list[RubricScore])
    @staticmethod
    async def scores(root: models.Verdict, info: Info) -> list[SimpleNamespace]:
        """In the rubric's order. A line with no evidence is left out."""
        return [SimpleNamespace(**score) for score in (await _words(root, info)).scores]

    @resolves(list[str])
    @staticmethod
    async def fixes(root: models.Verdict, info: Info) -> list[str]:
        """Up to three changes that the judge suggests, the most valuable first."""
        return (await _words(root, info)).fixes

    @resolves(list[Appeal])
    @staticmethod
    async def appeals(root: models.Verdict, info: Info) -> list[SimpleNamespace]:
        """Text in the file that tries to sway the grader. Where there is any, doubt the model's scores."""
        return [SimpleNamespace(**appeal) for appeal in (await _words(root, info)).appeals]

    @resolves(list[Evidence])
    @staticmethod
    async def evidence(root: models.Verdict, info: Info) -> list[SimpleNamespace]:
        """All that the judge was told beside the file."""
        actor = await info.context.actor()

        def url(page: str | None) -> str | None:
            return info.context.origin + page_path_for(actor, root.workspace_id, page) if page else None

        pieces = (await _words(root, info)).evidence
        return [
            SimpleNamespace(
                **piece | {"topic": EvidenceTopic(piece["topic"]), "view_url": url(piece["page"])}
            )
            for piece in pieces
        ]


@object_type
class JudgeError:
    """Why an item got no verdict in a check."""

    fault: ModelFault = described("What went wrong.")
    message: str = described("The same in words.")
    failed_at: datetime = described("When.")

    @resolves(later("HealthItem", "items"))
    @staticmethod
    async def item(root: CheckItem, info: Info) -> Item | None:
        """The item."""
        return await info.context.find(Item, root.item_id)


async def _latest(item: Item, info: Info) -> models.Verdict | None:
    return (await info.context.gather(latest_verdicts, item.id)).get(item.id)


@strawberry.type
class OnItem:
    @resolves(Verdict | None)
    @staticmethod
    async def verdict(root: Item, info: Info) -> models.Verdict | None:
        """Its latest verdict, which may be of an earlier version. Null until it is judged."""
        return await _latest(root, info)

    @resolves(Grade | None)
    @staticmethod
    async def grade(root: Item, info: Info) -> Grade | None:
        """D while it is broken, else its latest verdict's."""
        score = score_of(root, await _latest(root, info))
        return None if score is None else Grade.of(score)

    @resolves(list[Verdict])
    @staticmethod
    async def trend(root: Item, info: Info) -> list[models.Verdict]:
        """Its verdicts of the last 90 days, oldest first and 90 at most. The latest is always there."""
        return (await info.context.gather(trends_of, root.id))[root.id]

    @resolves(bool)
    @staticmethod
    async def judging(root: Item, info: Info) -> bool:
        """Whether a check has it in hand."""
        return root.id in await info.context.gather(being_judged, root.id)

    @resolves(JudgeError | None)
    @staticmethod
    async def judge_error(root: Item, info: Info) -> CheckItem | None:
        """Where the last try at judging it gave no verdict."""
        return (await info.context.gather(latest_errors, root.id)).get(root.id)


@strawberry.type
class Query:
    @resolves(list[Rubric])
    @staticmethod
    async def rubrics(info: Info) -> list[rubrics.Rubric]:
        """What each kind is judged on."""
        await info.context.actor()
        return list(rubrics.RUBRICS.values())
