"""The one place that touches Shiny's internals.

Shiny 1.8 does three things on every update that this app does not need, with no public way to opt out:

- It sends every connected page its queued outputs, even when there are none, so the cost of a class grows with its
  size squared.
- It reports its progress, in five messages for each picture. The page shows its own, and www/app.js copes without.
- It prepares a span of telemetry for every calc, even when nothing can record one.

pyproject.toml bounds the version, and tests/web/hosting/test_quiet_flush.py fails when the code changes.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from importlib.util import find_spec
from types import MethodType
from typing import Any

from shiny import reactive
from shiny.reactive import _core, _reactives
from shiny.session import _session, get_current_session

_SWEEP_SECONDS = 0.05
_NO_NEWS: dict[str, object] = {"values": {}, "inputMessages": [], "errors": {}}
_send_message = _session.AppSession._send_message
_sessions: dict[Any, None] = {}
_last_sweep = 0.0
_next_sweep: asyncio.Task[None] | None = None


@cache
def install() -> None:
    """Have sessions register with this module, which flushes only the acting one and those with something to do."""
    _replace(_session, "reactive_on_flushed", _register)
    reactive.on_flushed(_flush)
    _replace(_session.AppSession, "_send_message", _send_if_needed)
    for report in ("_increment_busy_count", "_decrement_busy_count", "_send_progress"):
        _replace(_session.AppSession, report, lambda *_: None)
    if not find_spec("opentelemetry.sdk"):
        # Shiny would try to import the SDK afresh for each span and each value that is set.
        _replace(_reactives, "is_otel_tracing_enabled", lambda: False)
        for module in (_core, _reactives, _session):
            _replace(module, "shiny_otel_span", lambda *_, **__: nullcontext())


def _replace(owner: object, name: str, replacement: object) -> None:
    assert hasattr(owner, name), f"Shiny no longer has {name}."
    setattr(owner, name, replacement)


async def _send_if_needed(session: _session.AppSession, message: dict[str, object]) -> None:
    if "recalculating" not in message and message != _NO_NEWS:
        await _send_message(session, message)


def _register(flush: MethodType) -> Callable[[], None]:
    _sessions[flush.__self__] = None
    return lambda: _sessions.pop(flush.__self__)


async def _flush() -> None:
    """Even looking at every session costs a tenth of an update, so in a rush the others share one look."""
    global _next_sweep
    if (acting := get_current_session()) and acting.root_scope() in _sessions:
        await acting.root_scope()._flush()  # type: ignore[attr-defined]
    if time.monotonic() - _last_sweep > _SWEEP_SECONDS:
        await _sweep()
    elif _next_sweep is None or _next_sweep.done():
        _next_sweep = asyncio.create_task(_sweep_later())


async def _sweep_later() -> None:
    await asyncio.sleep(_SWEEP_SECONDS)
    async with reactive.lock():
        await _sweep()


async def _sweep() -> None:
    global _last_sweep
    _last_sweep = time.monotonic()
    for session in list(_sessions):
        queues = session._outbound_message_queues
        if (
            queues.values
            or queues.errors
            or queues.input_messages
            or session._flush_callbacks._callbacks
            or session._flushed_callbacks._callbacks
        ):
            await session._flush()
