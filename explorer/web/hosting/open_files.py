"""Every connection is an open file, and macOS starts a process with room for only 256."""

import logging
import os
import sys
import threading
import time
from contextlib import suppress

_FOR_A_VISITOR = 7  # a browser's six connections while the page loads, and its websocket
_ENOUGH, _MOST = 4096, 1 << 20
_SPARE = 16
_REMEDY = f"Raise the limit (`ulimit -n {_ENOUGH}` or more, as root if need be; LimitNOFILE under systemd) and restart."
_log = logging.getLogger(__name__)


def allow_many() -> None:
    limit = raise_limit()
    if limit < _ENOUGH:
        _log.warning(
            "Only %d files may be open, enough for about %d visitors arriving together. %s",
            limit,
            limit // _FOR_A_VISITOR,
            _REMEDY,
        )
    if limit < _MOST:
        threading.Thread(target=_watch, args=[limit], daemon=True).start()


def raise_limit() -> int:
    if sys.platform == "win32":
        return _MOST  # its sockets are not counted as files
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed, beyond = (_MOST if limit == resource.RLIM_INFINITY else min(limit, _MOST) for limit in (soft, hard))
    beyond += 1
    while beyond - allowed > 1:  # macOS calls its hard limit infinite, and then refuses large numbers
        wanted = (allowed + beyond) // 2
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            allowed = wanted
        except (ValueError, OSError):
            beyond = wanted
    return allowed


def _watch(limit: int) -> None:
    """The event loop drops the connections that it has no room for, without a word."""
    while True:
        time.sleep(0.5)
        if _lowest_free(limit) > limit - _SPARE:
            _log.error("Out of open files (the limit is %d), so visitors are being turned away. %s", limit, _REMEDY)
            time.sleep(60)


def _lowest_free(limit: int) -> int:
    with suppress(OSError), open(os.devnull, "rb") as file:
        return file.fileno()
    return limit
