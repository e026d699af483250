"""Errors outside GraphQL's execution. They have its shape, so that a client reads one format."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from nightdesk.api.faults import mask
from nightdesk.domain.inputs import encodable
from nightdesk.domain.refusals import ErrorCode, Refusal

STATUS_OF_REFUSAL = {
    ErrorCode.INVALID: 400,
    ErrorCode.UNAUTHENTICATED: 401,
    ErrorCode.FORBIDDEN: 403,
    ErrorCode.NOT_FOUND: 404,
    ErrorCode.CONFLICT: 409,
    ErrorCode.LIMIT_REACHED: 413,
}


def headers_for(status: int) -> dict[str, str] | None:
    return {401: {"www-authenticate": "Bearer"}, 503: {"retry-after": "2"}}.get(status)


def error_response(status: int, code: str, message: str) -> Response:
    return JSONResponse(
        {"errors": [{"message": message, "extensions": {"code": code.upper()}}]}, status, headers_for(status)
    )


def fault_response(error: Exception, request_id: str) -> Response:
    fault = mask(error, request_id)
    return error_response(503 if fault.code == "UNAVAILABLE" else 500, *fault)


async def refusal_response(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code = ErrorCode.NOT_FOUND if error.status_code == 404 else ErrorCode.INVALID
        return error_response(error.status_code, code, error.detail)
    assert isinstance(error, Refusal)
    return error_response(STATUS_OF_REFUSAL[error.code], error.code, encodable(error.message))
