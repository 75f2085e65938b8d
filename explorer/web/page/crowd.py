"""How often a page that draws its own drag should ask for the figures, given how many others are dragging."""

import threading
import time
from collections import OrderedDict

_LEAST_PAUSE_MS = 50
_MS_FOR_EACH = 16  # so all of them together ask about 60 times a second
_REMEMBERED_SECONDS = 3
_last_seen: OrderedDict[int, float] = OrderedDict()
_lock = threading.Lock()


def pause_for(page: object) -> int:
    """In milliseconds. Asking counts the page in."""
    now = time.monotonic()
    with _lock:
        _last_seen[id(page)] = now
        _last_seen.move_to_end(id(page))
        while next(iter(_last_seen.values())) < now - _REMEMBERED_SECONDS:
            _last_seen.popitem(last=False)
        return max(_LEAST_PAUSE_MS, _MS_FOR_EACH * len(_last_seen))
