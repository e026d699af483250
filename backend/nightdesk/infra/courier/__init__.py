"""Carries alerts out, each in a short-lived process of its own.

That keeps Apprise's two hundred plugins out of the server's memory, lets a receiver that hangs be cut off,
and puts one guard on every socket, whichever plugin, parameter or DNS answer chose its address.
"""

from nightdesk.infra.courier.addresses import Undeliverable
from nightdesk.infra.courier.errands import new_signing_secret, notify, post_signed, service_of, webhook_host

__all__ = ["Undeliverable", "new_signing_secret", "notify", "post_signed", "service_of", "webhook_host"]
