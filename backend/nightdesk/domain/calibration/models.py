from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import ARRAY, Index, Text, text
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.infra.tables import Entity, belongs_to


class CalibrationStatus(StrEnum):
    """FAILED is the judge's failing. UNFINISHED says nothing of it: the model could not be called."""

    RUNNING = auto()
    PASSED = auto()
    FAILED = auto()
    UNFINISHED = auto()


class Calibration(Entity):
    __tablename__ = "calibrations"
    __table_args__ = (
        Index(
            "calibrations_one_running", "model_id", unique=True, postgresql_where=text("status = 'RUNNING'")
        ),
    )

    model_id: Mapped[str] = belongs_to("models", index=True)
    # The model and the rubrics that it speaks for.
    judge: Mapped[str]
    status: Mapped[CalibrationStatus]
    message: Mapped[str | None]
    pair_names: Mapped[list[str]] = mapped_column(ARRAY(Text))
    is_sample: Mapped[bool]
    # By question: its overall score, or the message of its error.
    answers: Mapped[dict[str, Any]]
    cost_usd: Mapped[float | None]
    finished_at: Mapped[datetime | None]
