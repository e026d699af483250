"""OTLP's two encodings, protobuf and JSON, to spans and back."""

import base64
import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1 import trace_pb2

from nightdesk.api.http.bodies import require_few_values
from nightdesk.api.otlp.counting import holds_more_spans_than
from nightdesk.domain.inputs import encodable
from nightdesk.domain.refusals import Invalid, LimitReached
from nightdesk.domain.traces.conventions import Span, read_resource, read_span
from nightdesk.domain.traces.intake import Rejections
from nightdesk.infra import clock

MAX_SPANS = 100_000
_TOO_MANY = f"an export may hold at most {MAX_SPANS} spans"
# A smaller body is parsed at once, whatever it holds.
_LARGE_BODY_BYTES = 2**20

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_HEX = re.compile(r"(?:[0-9a-fA-F]{2})*")
_IDS = {"traceId", "spanId", "parentSpanId", "trace_id", "span_id", "parent_span_id"}


def read_spans(body: bytes, rejections: Rejections, *, as_json: bool) -> list[Span]:
    scopes = [
        (resource, scope.spans)
        for group in _request(body, as_json).resource_spans
        for resource in [read_resource(_attributes(group.resource.attributes))]
        for scope in group.scope_spans
    ]
    if sum(len(spans) for _, spans in scopes) > MAX_SPANS:
        raise LimitReached(_TOO_MANY)
    now, read = clock.now(), []
    for resource, spans in scopes:
        for span in spans:
            if _has_valid_ids(span):
                read.append(read_span(_outline(span, now), _attributes(span.attributes), resource))
            else:
                rejections.add(
                    1, "a trace id must be 16 bytes and a span id 8, not all zero; in JSON, as hex"
                )
    return read


def success(rejections: Rejections, *, as_json: bool) -> bytes:
    response = ExportTraceServiceResponse()
    if rejections.count:
        response.partial_success.rejected_spans = rejections.count
        response.partial_success.error_message = "; ".join(list(rejections.reasons)[:5])
    return _encode(response, as_json)


def failure(message: str, *, as_json: bool) -> bytes:
    # With only its message set, this is a google.rpc.Status byte for byte, and spares a dependency.
    return _encode(trace_pb2.Status(message=message), as_json)


def _encode(message: Message, as_json: bool) -> bytes:
    return (
        json_format.MessageToJson(message, indent=None).encode() if as_json else message.SerializeToString()
    )


def _request(body: bytes, as_json: bool) -> ExportTraceServiceRequest:
    try:
        if not as_json:
            if len(body) > _LARGE_BODY_BYTES and holds_more_spans_than(MAX_SPANS, body):
                raise LimitReached(_TOO_MANY)
            return ExportTraceServiceRequest.FromString(body)
        require_few_values(body)
        values = json.loads(body.decode("utf-8-sig", "surrogatepass") or "{}", object_hook=_as_protobuf_json)
        if not isinstance(values, dict):
            raise ValueError("it is not an object")
        return json_format.ParseDict(values, ExportTraceServiceRequest(), ignore_unknown_fields=True)
    except (
        DecodeError,
        json_format.ParseError,
        ValueError,
        TypeError,
        OverflowError,
        RecursionError,
        SystemError,  # Protobuf's, for half a surrogate pair where a message belongs.
    ) as error:
        raise Invalid(f"the body is not an OTLP trace export: {encodable(str(error))[:300]}") from None


def _as_protobuf_json(values: dict[str, Any]) -> dict[str, Any]:
    """OTLP's JSON departs from protobuf's in writing ids as hex."""
    for key, value in values.items():
        if isinstance(value, str) and key in _IDS:
            # One that is not hex becomes one of the wrong length, which rejects that span alone.
            values[key] = base64.b64encode(bytes.fromhex(value) if _HEX.fullmatch(value) else b"?").decode()
        elif isinstance(value, str):
            values[key] = encodable(value)
    # No field's name goes beyond ASCII, and protobuf cannot look up one with half a surrogate pair.
    return values if all(map(str.isascii, values)) else {k: v for k, v in values.items() if k.isascii()}


def _has_valid_ids(span: trace_pb2.Span) -> bool:
    lengths = len(span.trace_id), len(span.span_id), len(span.parent_span_id) or 8
    return lengths == (16, 8, 8) and any(span.trace_id) and any(span.span_id)


def _outline(span: trace_pb2.Span, now: datetime) -> Span:
    start, end = (
        _EPOCH + timedelta(microseconds=nanos // 1000)
        for nanos in (span.start_time_unix_nano, span.end_time_unix_nano)
    )
    if start.year < 2000:  # It was left out.
        start = end = end if end.year >= 2000 else now
    # An end so far off that the start would be moved into the last century is in another unit.
    end = start if end < start or (now - (end - start)).year < 2000 else end
    # A sender's clock may run ahead of ours.
    ahead = max(end - now, timedelta(0))
    return Span(
        trace_id=span.trace_id.hex(),
        span_id=span.span_id.hex(),
        parent_id=span.parent_span_id.hex() if any(span.parent_span_id) else None,
        started_at=start - ahead,
        ended_at=end - ahead,
        name=span.name,
        error=_error(span) if span.status.code == trace_pb2.Status.STATUS_CODE_ERROR else None,
    )


def _error(span: trace_pb2.Span) -> str:
    raised = next((_attributes(e.attributes) for e in span.events if e.name == "exception"), {})
    described = ": ".join(
        str(raised[key]) for key in ("exception.type", "exception.message") if key in raised
    )
    return span.status.message or described or "It ended with an error."


def _attributes(pairs: Iterable[KeyValue]) -> dict[str, Any]:
    return {pair.key: _value(pair.value) for pair in pairs}


def _value(value: AnyValue) -> Any:
    match value.WhichOneof("value"):
        case "array_value":
            return [_value(item) for item in value.array_value.values]
        case "kvlist_value":
            return _attributes(value.kvlist_value.values)
        case None | "bytes_value":
            return None
        case scalar:
            return getattr(value, scalar)
