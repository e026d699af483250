"""Adding, changing and removing models. A key goes in, and comes out only to its provider."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field
from sqlalchemy import select, update

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById, Id, Input, Text
from nightdesk.domain.model_keys.choosing import fetch_model, list_models
from nightdesk.domain.model_keys.models import Model
from nightdesk.domain.refusals import Invalid, LimitReached
from nightdesk.domain.workspaces.lifecycle import lock_organisation
from nightdesk.infra.courier.addresses import Undeliverable, check_url
from nightdesk.infra.encryption import SecretKeyError
from nightdesk.infra.ids import new_id
from nightdesk.infra.models import ModelProvider

MAX_MODELS = 50
PARALLEL_CALLS = 8


def _one_word(text: str) -> str:
    if not re.fullmatch(r"[!-~]*", text := text.strip()):
        raise ValueError("must hold no spaces, and only ASCII characters")
    return text


def _base_url(url: str) -> str:
    if not url:
        return url
    try:
        parts = urlsplit(url)
        well_formed = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        well_formed = False
    if not well_formed:
        raise ValueError("must look like http://localhost:11434/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("must hold no credentials and no query: give the key as the API key")
    try:
        check_url(url)
    except Undeliverable:
        raise ValueError("must not be a link-local or metadata address") from None
    return url.rstrip("/")


ModelName = Annotated[str, Text(200), AfterValidator(_one_word)]
Secret = Annotated[str, Text(4000, blank=True, redacted=False), AfterValidator(_one_word)]
BaseUrl = Annotated[
    str, Text(500, blank=True, redacted=False), AfterValidator(_one_word), AfterValidator(_base_url)
]
Price = Annotated[float, Field(ge=0, le=1e6)]
Calls = Annotated[int, Field(ge=1, le=32)]


class ModelAddInput(Input):
    """The organisation's first model becomes its default."""

    provider: ModelProvider
    name: ModelName
    """As its provider spells it."""
    base_url: BaseUrl | None = None
    """Required for OPENAI_COMPATIBLE. For the others, a gateway in place of the provider's own."""
    api_key: Secret | None = Field(None, repr=False)
    """Required where there is no base URL. It is stored encrypted, and never returned."""
    input_usd_per_million: Price | None = None
    """Give both prices or neither. Without them, only a provider's own endpoint has list prices."""
    output_usd_per_million: Price | None = None
    parallel_calls: Calls = PARALLEL_CALLS
    """How many calls a check makes at a time, from 1 to 32. 8 by default."""


class ModelUpdateInput(Input):
    model_id: Id
    name: ModelName | None = None
    base_url: BaseUrl | None = None
    """Empty for the provider's own. Changing it takes the key again."""
    api_key: Secret | None = Field(None, repr=False)
    """Empty to remove the key."""
    input_usd_per_million: Price | None = None
    output_usd_per_million: Price | None = None
    clear_prices: bool = False
    """Forget the prices that were set."""
    parallel_calls: Calls | None = None


async def add_model(uow: Uow, actor: Actor, input: ModelAddInput) -> Model:
    """Adds a model that the judge and the coach may call. For the organisation's admins."""
    actor.require_organisation_admin()
    await lock_organisation(uow, actor.organisation_id)
    others = await list_models(uow, actor)
    if len(others) >= MAX_MODELS:
        raise LimitReached(f"this organisation already has {MAX_MODELS} models")
    model = Model(
        id=new_id("mdl"),
        created_at=uow.now,
        organisation_id=actor.organisation_id,
        base_url=input.base_url or None,
        sealed_key=_seal(uow, input.api_key),
        is_default=not others,
        **input.model_dump(exclude={"base_url", "api_key"}),
    )
    _check(model)
    uow.db.add(model)
    await announce_models(uow, actor.organisation_id)
    return model


async def update_model(uow: Uow, actor: Actor, input: ModelUpdateInput) -> Model:
    """Changes a model. What is left out stays as it is. For the organisation's admins."""
    model = await _take(uow, actor, input.model_id)
    if input.base_url is not None and (input.base_url or None) != model.base_url:
        # Else whoever may change the URL could have the key sent to themselves.
        if model.has_key and input.api_key is None:
            raise Invalid("api_key must be entered again when the base URL changes", field="api_key")
        model.base_url = input.base_url or None
    if input.api_key is not None:
        model.sealed_key = _seal(uow, input.api_key)
    if input.clear_prices:
        model.input_usd_per_million = model.output_usd_per_million = None
    plain = {"name", "input_usd_per_million", "output_usd_per_million", "parallel_calls"}
    for name, value in input.model_dump(include=plain, exclude_none=True).items():
        setattr(model, name, value)
    _check(model)
    await announce_models(uow, actor.organisation_id)
    return model


async def make_default(uow: Uow, actor: Actor, input: ById) -> Model:
    """Makes a model the one that workspaces use unless they choose another. For the organisation's admins."""
    model = await _take(uow, actor, input.id)
    await uow.db.execute(
        update(Model).filter_by(organisation_id=model.organisation_id).values(is_default=False)
    )
    model.is_default = True
    await announce_models(uow, actor.organisation_id)
    return model


async def remove_model(uow: Uow, actor: Actor, input: ById) -> str:
    """Removes a model and its key. If it was the default, the oldest that remains becomes that."""
    model = await _take(uow, actor, input.id)
    await uow.db.delete(model)
    await uow.db.flush()
    if model.is_default and (others := await list_models(uow, actor)):
        others[0].is_default = True
    await announce_models(uow, actor.organisation_id)
    return model.id


async def announce_models(uow: Uow, organisation_id: str) -> None:
    workspace_ids = await uow.db.scalars(select(Workspace.id).filter_by(organisation_id=organisation_id))
    uow.changed(Subject.MODELS, *workspace_ids)


async def _take(uow: Uow, actor: Actor, model_id: str) -> Model:
    actor.require_organisation_admin()
    await lock_organisation(uow, actor.organisation_id)
    return await fetch_model(uow, actor, model_id)


def _seal(uow: Uow, key: str | None) -> bytes | None:
    try:
        return uow.desk.vault.encrypt(key) if key else None
    except SecretKeyError as error:
        raise Invalid(str(error), field="api_key") from None


def _check(model: Model) -> None:
    if model.provider is ModelProvider.OPENAI_COMPATIBLE and not model.base_url:
        raise Invalid("base_url is required for an OpenAI-compatible model", field="base_url")
    if not model.base_url and not model.has_key:
        raise Invalid("api_key is required", field="api_key")
    if (model.input_usd_per_million is None) != (model.output_usd_per_million is None):
        missing = "input_usd_per_million" if model.input_usd_per_million is None else "output_usd_per_million"
        raise Invalid(f"{missing} is required where the other price is given", field=missing)
