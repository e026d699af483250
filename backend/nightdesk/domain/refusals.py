"""How an operation says no. Every door shows a refusal's message as it is; anything else is masked."""

from enum import StrEnum, auto


class ErrorCode(StrEnum):
    """Why a call was refused."""

    INVALID = auto()
    NOT_FOUND = auto()
    FORBIDDEN = auto()
    CONFLICT = auto()
    LIMIT_REACHED = auto()
    UNAUTHENTICATED = auto()


class Refusal(Exception):
    code: ErrorCode

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field

    @property
    def causes(self) -> list["Refusal"]:
        return [self]


class Invalid(Refusal):
    code = ErrorCode.INVALID


class InvalidFields(Invalid):
    """Every rule that one input breaks, so that the caller can mend them all at once."""

    def __init__(self, causes: list[Refusal]) -> None:
        super().__init__("; ".join(cause.message for cause in causes))
        self._causes = causes

    @property
    def causes(self) -> list[Refusal]:
        return self._causes


class NotFound(Refusal):
    """Also the answer for what exists but the caller may not see."""

    code = ErrorCode.NOT_FOUND


class Forbidden(Refusal):
    code = ErrorCode.FORBIDDEN


class Conflict(Refusal):
    code = ErrorCode.CONFLICT


class LimitReached(Refusal):
    code = ErrorCode.LIMIT_REACHED


class Unauthenticated(Refusal):
    code = ErrorCode.UNAUTHENTICATED
