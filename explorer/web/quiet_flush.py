"""The one place that touches Shiny's internals.

After any page's message, Shiny 1.8 sends every connected page its queued outputs, even when there
are none, so the cost of a class grows with its size squared. There is no public way to opt out.
pyproject.toml bounds the version, and tests/web/test_quiet_flush.py fails when the code changes.
"""

from collections.abc import Callable
from functools import cache
from types import MethodType
from typing import Any

from shiny import reactive
from shiny.session import _session, get_current_session

_sessions: dict[Any, None] = {}


@cache
def install() -> None:
    """Sessions register with this module, which flushes only the acting one and those with something to do."""
    _session.reactive_on_flushed = _register  # type: ignore[attr-defined,assignment]
    reactive.on_flushed(_flush_those_with_work)


def _register(flush: MethodType) -> Callable[[], None]:
    _sessions[flush.__self__] = None
    return lambda: _sessions.pop(flush.__self__)


async def _flush_those_with_work() -> None:
    acting = get_current_session()
    for session in list(_sessions):
        queues = session._outbound_message_queues
        if (
            session is acting
            or queues.values
            or queues.errors
            or queues.input_messages
            or session._flush_callbacks._callbacks
            or session._flushed_callbacks._callbacks
        ):
            await session._flush()
