"""Where long work lets a server put it aside or drop it. With no server, these do nothing."""

from contextvars import ContextVar


class Pacer:
    def checkpoint(self) -> None:
        """Called in every long loop. It may wait, or raise to end the work."""

    def step_aside(self) -> None:
        """Called before waiting for something other than the processor."""


PACER: ContextVar[Pacer] = ContextVar("pacer", default=Pacer())  # noqa: B039


def checkpoint() -> None:
    PACER.get().checkpoint()


def step_aside() -> None:
    PACER.get().step_aside()
