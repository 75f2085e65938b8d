"""Where long work lets a server put it aside or drop it. With no server, these do nothing."""

import threading
from contextvars import ContextVar

_WAKE_SECONDS = 0.5  # how soon a waiting job notices that it has been dropped


class Pacer:
    def checkpoint(self) -> None:
        """Called in every long loop. It may wait, or raise to end the work."""

    def step_aside(self) -> None:
        """Called before waiting for something other than the processor."""

    def end_if_dropped(self) -> None:
        """Called now and then during such a wait. It may raise to end the work."""


PACER: ContextVar[Pacer] = ContextVar("pacer", default=Pacer())  # noqa: B039


def checkpoint() -> None:
    PACER.get().checkpoint()


def step_aside() -> None:
    PACER.get().step_aside()


class PolitelyWaiting(threading.Condition):
    """A job that waits for another gives up its turn first, since the other may need that turn to finish."""

    def wait(self, timeout: float | None = None) -> bool:
        PACER.get().end_if_dropped()
        step_aside()
        return super().wait(timeout or _WAKE_SECONDS)
