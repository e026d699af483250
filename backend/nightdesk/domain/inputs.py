"""What operations take. An input states its limits once, for every door."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import CoreSchema, ErrorDetails, core_schema

from nightdesk.domain.refusals import Invalid, InvalidFields, Refusal
from nightdesk.infra import clock
from nightdesk.infra.redaction import redact

MAX_JSON_CHARACTERS = 65_536
MAX_JSON_DEPTH = 8
_TOO_DEEP = f"must be nested at most {MAX_JSON_DEPTH} levels deep"
# Of a key, which is searched again with each value under it.
_LONGEST_LABEL = 100
_CLOCK_SKEW = timedelta(minutes=5)

# Marks an id, so that GraphQL shows it as one.
IS_ID = object()


class Input(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        validate_by_name=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InvalidFields([_refusal(details) for details in error.errors()[:20]]) from None


def _refusal(details: ErrorDetails) -> Refusal:
    field = ".".join(str(part)[:80] for part in details["loc"]) or None
    rule = {"missing": "is required", "extra_forbidden": "is not a known field"}.get(details["type"])
    if details["type"] == "too_long":
        rule = "must have at most {max_length} entries, and has {actual_length}".format(**details["ctx"])
    rule = rule or details["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return Invalid(f"{field} {rule}" if field else rule, field=field)


def encodable(text: Any) -> Any:
    """JSON can carry half a surrogate pair, which UTF-8 cannot."""
    if isinstance(text, str) and not text.isascii():
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def storable(text: str) -> str:
    """PostgreSQL's text cannot hold NUL."""
    return text.replace("\0", "\ufffd")


@dataclass(frozen=True)
class Text:
    """Marks a string of at most `limit` characters. Its credentials are replaced as it comes in."""

    limit: int
    blank: bool = False
    redacted: bool = True

    def __get_pydantic_core_schema__(self, *_: object) -> CoreSchema:
        return core_schema.no_info_before_validator_function(
            encodable, core_schema.no_info_after_validator_function(self._clean, core_schema.str_schema())
        )

    def __get_pydantic_json_schema__(self, *_: object) -> dict[str, Any]:
        return {"type": "string", "maxLength": self.limit} | ({} if self.blank else {"minLength": 1})

    def _clean(self, text: str) -> str:
        if len(text) > self.limit:
            raise ValueError(f"must be at most {self.limit} characters, and has {len(text)}")
        if not self.blank and not text.strip():
            raise ValueError("is required, and must not be blank")
        return storable(redact(text) if self.redacted else text)


def _clean_object(value: dict[str, Any]) -> Any:
    # Measured first, so that nothing larger is searched for credentials.
    try:
        size = len(json.dumps(value, ensure_ascii=False))
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    if size > MAX_JSON_CHARACTERS:
        raise ValueError(f"must be at most {MAX_JSON_CHARACTERS} characters as JSON")
    return _clean_json(value, "", MAX_JSON_DEPTH)


def _clean_json(value: Any, key: str, depth: int) -> Any:
    match value:
        case dict() | list() if depth == 0:
            raise ValueError(_TOO_DEEP)
        case dict():
            return {_clean_json(k, "", 0): _clean_json(v, encodable(k), depth - 1) for k, v in value.items()}
        case list():
            return [_clean_json(item, key, depth - 1) for item in value]
        case str():
            # Some credentials are known only by their key, as in `"password": "…"`.
            label = f'{redact(key[-_LONGEST_LABEL:])}: "'
            return storable(redact(f'{label}{encodable(value)}"').removeprefix(label).removesuffix('"'))
        case float() if not math.isfinite(value):
            raise ValueError("must hold finite numbers only")
    return value


def _recent(time: datetime) -> datetime:
    if time.year < 2000:
        raise ValueError("must be in the year 2000 or later")
    # A clock that is a little ahead is believed, so that a retry is the same input as the first try.
    return (time if time < clock.now() + _CLOCK_SKEW else clock.now()).astimezone(UTC)


JsonObject = Annotated[dict[str, Any], AfterValidator(_clean_object)]
Time = Annotated[datetime, AwareDatetime, AfterValidator(_recent)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Dollars = Annotated[float, Field(ge=0, le=1e9)]
Name = Annotated[str, Text(120), AfterValidator(lambda name: " ".join(name.split()))]
Id = Annotated[str, Text(100, blank=True, redacted=False), IS_ID]


class ById(Input):
    id: Id
