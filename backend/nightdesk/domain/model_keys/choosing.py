"""Finding the model to call, and how to reach it."""

from collections.abc import Sequence

from sqlalchemy import select

from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Desk, Uow
from nightdesk.domain.model_keys.models import Model
from nightdesk.domain.refusals import Invalid, NotFound
from nightdesk.infra.encryption import SecretKeyError
from nightdesk.infra.models import Endpoint, ModelError, ModelFault


class NoModel(Invalid):
    def __init__(self) -> None:
        super().__init__("there is no model yet: an admin adds one in Settings, under Model keys")


async def list_models(uow: Uow, actor: Actor) -> Sequence[Model]:
    actor.require_member()
    query = select(Model).filter_by(organisation_id=actor.organisation_id)
    return (await uow.db.scalars(query.order_by(Model.id))).all()


async def fetch_model(uow: Uow, actor: Actor, model_id: str) -> Model:
    model = await uow.db.scalar(select(Model).filter_by(id=model_id, organisation_id=actor.organisation_id))
    if model is None:
        raise NotFound("model not found")
    return model


async def default_model(uow: Uow, organisation_id: str) -> Model | None:
    return await uow.db.scalar(select(Model).filter_by(organisation_id=organisation_id, is_default=True))


def endpoint_of(desk: Desk, model: Model) -> Endpoint:
    try:
        key = desk.vault.decrypt(model.sealed_key) if model.sealed_key else None
    except SecretKeyError as error:
        raise ModelError(ModelFault.KEY_UNREADABLE, str(error)) from None
    return Endpoint(model.provider, model.name, model.base_url, key)
