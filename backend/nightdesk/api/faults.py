"""A fault is logged whole, and shown to the caller only as its request id."""

import errno
import logging
from typing import NamedTuple

import asyncpg
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

log = logging.getLogger("nightdesk.api")

# PostgreSQL's classes for a lost connection, a deadlock, a lack of resources and a shutdown.
_PASSING_SQL_STATES = ("08", "40", "53", "57")


class Fault(NamedTuple):
    code: str
    message: str


def mask(error: BaseException, request_id: str) -> Fault:
    log.error("Request %s failed", request_id, exc_info=error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Fault("UNAVAILABLE", f"the server's disk is full; nothing was stored (request {request_id})")
    if _is_passing(error):
        return Fault("UNAVAILABLE", f"the database is unavailable; try again (request {request_id})")
    return Fault("INTERNAL", f"the server failed; its log has the cause (request {request_id})")


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, DBAPIError):
        return error.connection_invalidated or (error.orig is not None and _is_passing(error.orig))
    return isinstance(error, ConnectionError | TimeoutError | PoolTimeout | asyncpg.InterfaceError) or str(
        getattr(error, "sqlstate", "")
    ).startswith(_PASSING_SQL_STATES)
