"""The one place that touches Shiny's internals.

After any page's message, Shiny 1.8 sends every connected page its queued outputs, even when there
are none, so the cost of a class grows with its size squared. There is no public way to opt out.
pyproject.toml bounds the version, and tests/web/test_quiet_flush.py fails when the code changes.
"""

from shiny.session import get_current_session
from shiny.session._session import AppSession

_flush = AppSession._flush


async def _flush_unless_idle(self: AppSession) -> None:
    queues = self._outbound_message_queues
    if (
        queues.values
        or queues.errors
        or queues.input_messages
        or self._flush_callbacks._callbacks
        or self._flushed_callbacks._callbacks
        or self is get_current_session()
    ):
        await _flush(self)


def install() -> None:
    AppSession._flush = _flush_unless_idle  # type: ignore[method-assign]
