"""Where an alert may not go: link-local addresses, at which clouds hand a machine its credentials."""

import socket
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit

# Link-local, and the two such services that lie outside it: AWS over IPv6, and Alibaba Cloud.
REFUSED = [ip_network(it) for it in ("169.254.0.0/16", "fe80::/10", "fd00:ec2::/32", "100.100.100.200")]


class Undeliverable(Exception):
    """The message is for an admin, and holds no part of a URL's credentials."""


def check_url(url: str) -> None:
    """Looks up no name: a name is checked when it is connected to."""
    with suppress(ValueError):
        check_address(urlsplit(url).hostname or "")


def check_address(host: str) -> None:
    try:
        # Numeric only, but in every spelling that a socket takes, such as one decimal number.
        found = socket.getaddrinfo(host.partition("%")[0], None, flags=socket.AI_NUMERICHOST)
    except (OSError, ValueError):
        return
    address = ip_address(found[0][4][0])
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if any(address in network for network in REFUSED):
        raise Undeliverable(f"{address} is a link-local or metadata address, to which no alert is sent")


def check_socket(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook: Python calls it before any socket connects or sends."""
    if event in ("socket.connect", "socket.sendto") and isinstance(target := arguments[1], tuple):
        for *_, address in socket.getaddrinfo(target[0], None):
            check_address(str(address[0]))
