"""A fault is logged whole, and shown to the caller only as its request id."""

import errno
import logging
from typing import NamedTuple

from nightdesk.infra.database import is_outage
from nightdesk.infra.encryption import SecretKeyError
from nightdesk.infra.files import StoreUnavailable

log = logging.getLogger("nightdesk.api")


class Fault(NamedTuple):
    code: str
    message: str


def mask(error: BaseException, request_id: str) -> Fault:
    log.error("Request %s failed", request_id, exc_info=error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return Fault("UNAVAILABLE", f"the server's disk is full; nothing was stored (request {request_id})")
    if isinstance(error, StoreUnavailable):
        return Fault("UNAVAILABLE", f"the file store is unavailable; try again (request {request_id})")
    if isinstance(error, SecretKeyError):
        return Fault("UNAVAILABLE", f"{error} (request {request_id})")
    if is_outage(error):
        return Fault("UNAVAILABLE", f"the database is unavailable; try again (request {request_id})")
    return Fault("INTERNAL", f"the server failed; its log has the cause (request {request_id})")
