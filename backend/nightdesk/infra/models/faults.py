from enum import StrEnum, auto


class ModelFault(StrEnum):
    """Why a model call gave nothing of use."""

    KEY_REJECTED = auto()
    KEY_UNREADABLE = auto()
    NO_CREDIT = auto()
    MODEL_NOT_FOUND = auto()
    ADDRESS_REFUSED = auto()
    UNREACHABLE = auto()
    RATE_LIMITED = auto()
    UNAVAILABLE = auto()
    TIMED_OUT = auto()
    REQUEST_REJECTED = auto()
    TOO_LONG = auto()
    EMPTY = auto()
    CUT_OFF = auto()
    REFUSED = auto()
    MALFORMED = auto()
    OUT_OF_RANGE = auto()


_MEANINGS = {
    ModelFault.KEY_REJECTED: "The provider rejected the API key",
    ModelFault.KEY_UNREADABLE: "The stored API key cannot be read",
    ModelFault.NO_CREDIT: "The provider's quota or credit is used up",
    ModelFault.MODEL_NOT_FOUND: "The provider has no such model, or the base URL is wrong",
    ModelFault.ADDRESS_REFUSED: "The base URL leads to a link-local or metadata address",
    ModelFault.UNREACHABLE: "The provider cannot be reached",
    ModelFault.RATE_LIMITED: "The provider's rate limit did not lift",
    ModelFault.UNAVAILABLE: "The provider had a fault",
    ModelFault.TIMED_OUT: "The model did not answer in time",
    ModelFault.REQUEST_REJECTED: "The provider rejected the request",
    ModelFault.TOO_LONG: "The request is too long for this model",
    ModelFault.EMPTY: "The model's answer was empty",
    ModelFault.CUT_OFF: "The model's answer was cut off",
    ModelFault.REFUSED: "The model refused to answer",
    ModelFault.MALFORMED: "The model's answer was not in the form asked for",
    ModelFault.OUT_OF_RANGE: "The model gave a score outside 1 to 5",
}
_OF_THE_ENDPOINT = {
    ModelFault.KEY_REJECTED,
    ModelFault.KEY_UNREADABLE,
    ModelFault.NO_CREDIT,
    ModelFault.MODEL_NOT_FOUND,
    ModelFault.ADDRESS_REFUSED,
    ModelFault.UNREACHABLE,
    ModelFault.RATE_LIMITED,
}


class ModelError(Exception):
    """Its message is for people, and holds no key."""

    def __init__(self, fault: ModelFault, detail: str = "", retry_after: float | None = None) -> None:
        self.message = f"{_MEANINGS[fault]}: {detail.rstrip('.')}." if detail else f"{_MEANINGS[fault]}."
        super().__init__(self.message)
        self.fault, self.detail, self.retry_after = fault, detail, retry_after

    @property
    def fatal(self) -> bool:
        """Whether any other call to this endpoint would end the same way."""
        return self.fault in _OF_THE_ENDPOINT
