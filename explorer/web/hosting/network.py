"""This machine's addresses on the networks that it is connected to just now."""

import socket
from contextlib import suppress

import psutil

_ELSEWHERE = ("192.0.2.1", 9)  # kept for examples, and so on no real network


def own_addresses() -> list[str]:
    """That of the default route first: a virtual adapter cannot be told by its name."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        address.address
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == socket.AF_INET and not address.address.startswith(("127.", "169.254."))
    ]
    return sorted(found, key=_default_route().__ne__)


def _default_route() -> str:
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_ELSEWHERE)  # which only picks the route, and sends nothing
        return probe.getsockname()[0]
    return ""
