from enum import StrEnum, auto

from sqlalchemy import Index
from sqlalchemy.orm import Mapped

from nightdesk.infra.models import ModelProvider
from nightdesk.infra.secrets import digest
from nightdesk.infra.tables import Entity, belongs_to, refers_to


class Model(Entity):
    __tablename__ = "models"
    __table_args__ = (
        Index("models_one_default", "organisation_id", unique=True, postgresql_where="is_default"),
    )

    organisation_id: Mapped[str] = belongs_to("organisations", index=True)
    provider: Mapped[ModelProvider]
    name: Mapped[str]
    base_url: Mapped[str | None]
    sealed_key: Mapped[bytes | None]
    # Both or neither.
    input_usd_per_million: Mapped[float | None]
    output_usd_per_million: Mapped[float | None]
    parallel_calls: Mapped[int]
    is_default: Mapped[bool]

    @property
    def has_key(self) -> bool:
        return self.sealed_key is not None

    @property
    def identity(self) -> str:
        """Which model answers. A new key or a new price leaves it the same."""
        return digest(f"{self.provider} {self.base_url} {self.name}").hex()[:16]


class SpendingPurpose(StrEnum):
    """What a model was called for. CALIBRATION includes a model's test."""

    JUDGE = auto()
    COACH = auto()
    CALIBRATION = auto()


class ModelCall(Entity):
    """The ledger: a row for each answer, whether or not it was of use."""

    __tablename__ = "model_calls"
    __table_args__ = (Index(None, "workspace_id", "created_at"), Index(None, "organisation_id", "created_at"))

    organisation_id: Mapped[str] = belongs_to("organisations")
    # Null for a call that was made for no workspace.
    workspace_id: Mapped[str | None] = refers_to("workspaces")
    model_id: Mapped[str | None] = refers_to("models")
    model_name: Mapped[str]
    purpose: Mapped[SpendingPurpose]
    input_tokens: Mapped[int | None]
    output_tokens: Mapped[int | None]
    cost_usd: Mapped[float | None]
