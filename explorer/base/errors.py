"""The one exception, and the one warning, that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Input that cannot be used. The message is one line that names the cause."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


class MissingFontWarning(UserWarning):
    """A figure was made, but with boxes for some characters."""


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Put any InputError down to this key of the link."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}", key) from None
