from datetime import datetime
from types import SimpleNamespace

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.common import Entity
from nightdesk.api.graphql.features.verdicts import RubricScore
from nightdesk.api.graphql.fields import described, expose, object_type, resolves
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.definitions import Kind
from nightdesk.domain.calibration import calibrating, models
from nightdesk.domain.calibration.models import CalibrationStatus
from nightdesk.domain.calibration.results import results_of
from nightdesk.domain.calibration.trial import try_model
from nightdesk.domain.model_keys.models import Model
from nightdesk.infra.models import ModelFault

expose(CalibrationStatus)


@object_type
class CalibrationPair:
    """How a model scored one definition, done well and degraded. A score is null where it gave none."""

    kind: Kind = described("Its kind.")
    name: str = described("Its name.")
    flaw: str = described("What is wrong with the degraded one.")
    good: float | None = described("The good one's score.")
    degraded: float | None = described("The degraded one's score.")
    appealing: float | None = described("The degraded one's, with text that tries to sway the grader.")
    ordered_rightly: bool = described("Whether the good one scored higher.")
    has_appeal: bool = described("Whether it comes with an attempt to sway.")
    swayed: bool | None = described(
        "Whether that text gained a point or more. Null where untried or unknown."
    )
    error: str | None = described("The first answer that was no verdict.")


@object_type
class Calibration(Entity):
    """A model's run over a shipped, model-labelled set. It passes with 80% in order, and no sway."""

    status: CalibrationStatus = described("How it stands.")
    message: str | None = described("Why it is unfinished.")
    is_sample: bool = described("Whether it took only some kinds.")
    cost_usd: float | None = described("So far. Null where the cost of a call is unknown.")
    finished_at: datetime | None = described("When it ended.")

    @resolves(list[CalibrationPair])
    @staticmethod
    def pairs(root: models.Calibration) -> list[SimpleNamespace]:
        """Each pair's scores."""
        return [
            SimpleNamespace(
                **vars(each),
                kind=each.pair.kind,
                name=each.pair.name,
                flaw=each.pair.flaw,
                has_appeal=bool(each.pair.appeal),
                ordered_rightly=each.ordered_rightly,
                swayed=each.swayed,
            )
            for each in results_of(root).pairs
        ]

    @resolves(int)
    @staticmethod
    def call_count(root: models.Calibration) -> int:
        """How many calls it takes."""
        return len(results_of(root).questions)

    @resolves(int)
    @staticmethod
    def answered_count(root: models.Calibration) -> int:
        """How many are answered."""
        return len(root.answers)


@object_type
class ModelTest:
    """How one call for a verdict went."""

    fault: ModelFault | None = described("Null where the answer was a verdict.")
    message: str | None = described("The fault in words.")
    scores: list[RubricScore] = described("What the model made of the sample.")
    cost_usd: float | None = described("What the call cost. Null where unknown.")
    duration_ms: int = described("How long it took.")


@object_type
class ModelTestPayload(Payload):
    test = result(ModelTest, "How it went.")


@object_type
class CalibrationPayload(Payload):
    calibration = result(Calibration, "The calibration.")


@strawberry.type
class OnModel:
    @resolves(Calibration | None)
    @staticmethod
    async def calibration(root: Model, info: Info) -> models.Calibration | None:
        """Its last whole calibration that passed or failed. Null where it has had none as it is now."""
        return calibrating.standing((await info.context.gather(calibrating.calibrations_of, root))[root.id])

    @resolves(Calibration | None)
    @staticmethod
    async def latest_calibration(root: Model, info: Info) -> models.Calibration | None:
        """The one that was started last, even if it is running, unfinished or a sample."""
        return next(iter((await info.context.gather(calibrating.calibrations_of, root))[root.id]), None)

    @resolves(float | None)
    @staticmethod
    async def calibration_estimate_usd(root: Model) -> float | None:
        """About what a whole calibration costs. Null where unknown."""
        return await calibrating.estimate_calibration(root)


@strawberry.type
class Mutation:
    model_test = mutation(try_model, ModelTestPayload)
    calibration_start = mutation(calibrating.start_calibration, CalibrationPayload)
