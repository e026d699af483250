from collections.abc import Sequence

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.calibration import OnModel
from nightdesk.api.graphql.features.common import Entity
from nightdesk.api.graphql.fields import described, expose, object_type, resolves
from nightdesk.api.graphql.mutations import DeletePayload, Payload, mutation, result
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.model_keys import keys, models, spending
from nightdesk.domain.model_keys.choosing import list_models
from nightdesk.domain.model_keys.models import SpendingPurpose
from nightdesk.domain.periods import Period
from nightdesk.infra.models import ModelFault, ModelProvider

expose(ModelProvider, ModelFault, SpendingPurpose)


@object_type
class Model(OnModel, Entity):
    """A model that the organisation may call. Its key is never returned."""

    provider: ModelProvider = described("Whose API it speaks.")
    name: str = described("As its provider spells it.")
    has_key: bool = described("Whether a key is stored for it.")
    is_default: bool = described("Whether workspaces use it unless they choose another.")
    input_usd_per_million: float | None = described("The price that an admin set for a million input tokens.")
    output_usd_per_million: float | None = described("The same for output tokens.")
    parallel_calls: int = described("How many calls a check makes at a time.")

    @resolves(str | None)
    @staticmethod
    async def base_url(root: models.Model, info: Info) -> str | None:
        """Null for the provider's own, and for anyone but the organisation's admins."""
        return root.base_url if (await info.context.actor()).is_organisation_admin else None

    @resolves(bool)
    @staticmethod
    async def is_priced(root: models.Model) -> bool:
        """Whether its calls have a known cost: by the prices that were set, else by its list prices."""
        return await spending.is_priced(root)


@object_type
class Spending:
    """Nightdesk's own model calls for one purpose."""

    purpose: SpendingPurpose = described("What they were for.")
    calls: int = described("How many were answered.")
    unpriced_calls: int = described("How many of those have no known cost.")
    cost_usd: float | None = described("The cost of the others. Null where none is known.")


@object_type
class ModelPayload(Payload):
    model = result(Model, "The model.")


@strawberry.type
class OnWorkspace:
    @resolves(list[Spending])
    @staticmethod
    async def model_spending(
        root: Workspace, info: Info, period: Period = Period.MONTH
    ) -> Sequence[spending.Spending]:
        """What the judge and the coach spent for it. For people only."""
        return await info.context.read(spending.workspace_spending, root.id, period)


@strawberry.type
class Query:
    @resolves(list[Model])
    @staticmethod
    async def models(info: Info) -> Sequence[models.Model]:
        """The current organisation's models, oldest first. For people only."""
        return await info.context.read(list_models)

    @resolves(list[Spending])
    @staticmethod
    async def model_spending(info: Info, period: Period = Period.MONTH) -> Sequence[spending.Spending]:
        """What the whole organisation spent on its models. Empty for anyone but its admins."""
        return await info.context.read(spending.organisation_spending, period)


@strawberry.type
class Mutation:
    model_add = mutation(keys.add_model, ModelPayload)
    model_update = mutation(keys.update_model, ModelPayload)
    model_make_default = mutation(keys.make_default, ModelPayload)
    model_remove = mutation(keys.remove_model, DeletePayload)
