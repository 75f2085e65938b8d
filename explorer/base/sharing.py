"""Slow work that many visitors ask for at once is done once, and its result is shared.

`functools.lru_cache` would not do, because every thread that misses it computes the value for itself.
"""

from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar

from cachetools import LRUCache, cached
from cachetools.keys import hashkey

from explorer.base.pacing import PolitelyWaiting

P = ParamSpec("P")
T = TypeVar("T")

CACHES: list[LRUCache[Any, Any]] = []


def shared(most: int, key: Callable[..., Hashable] = hashkey) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Keep a function's `most` latest results, and have a caller wait for one that is already being worked out.

    If that work fails or is dropped, the next caller takes it over. Nobody may change a result. Since a call
    can wait, it must not be made on the server's event loop.
    """
    cache = LRUCache[Any, Any](most)
    CACHES.append(cache)
    return cached(cache, key, condition=PolitelyWaiting())
