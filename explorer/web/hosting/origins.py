"""Tells our own page from another site's, behind a proxy too."""

import logging
import math
import os
import time

from starlette.datastructures import Headers

SETTING = "PRIOR_EXPLORER_ORIGIN"
_SECONDS_BETWEEN_WARNINGS = 10
_log = logging.getLogger(__name__)
_last_warning = -math.inf


def is_same_origin(headers: Headers) -> bool:
    """Browsers always send Origin here, so a request without one is not another site's page.

    Nor can such a page forge X-Forwarded-Host: a websocket takes no headers, and we grant no preflight.
    """
    origin = headers.get("origin")
    if origin is None:
        return True
    hosts = [headers.get("host", ""), *headers.get("x-forwarded-host", "").split(",")]
    host = origin.lower().partition("://")[2]
    if (host and host in (name.strip().lower() for name in hosts)) or origin.lower() in _listed():
        return True
    _warn(origin, hosts[0])
    return False


def _listed() -> list[str]:
    """A path is dropped, since people will paste the app's whole address."""
    return [
        "/".join(address.split("/")[:3]) for address in os.environ.get(SETTING, "").lower().replace(",", " ").split()
    ]


def _warn(origin: str, host: str) -> None:
    global _last_warning
    if time.monotonic() - _last_warning > _SECONDS_BETWEEN_WARNINGS:
        _last_warning = time.monotonic()
        _log.warning(
            "Refused a page at %.100r, because its request was addressed to %.100r. If that page is this app behind a "
            "proxy, have the proxy pass on the Host header, port included, or set %s to the page's address.",
            origin,
            host,
            SETTING,
        )
