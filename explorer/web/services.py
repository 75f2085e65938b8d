"""What all the pages of one server process share."""

from collections.abc import Mapping
from dataclasses import dataclass

from explorer.classroom.store import Store
from explorer.lessons.lesson import Lesson
from explorer.web.room_watcher import RoomWatcher


@dataclass(frozen=True)
class Services:
    lessons: Mapping[str, Lesson]
    store: Store
    watcher: RoomWatcher
    shared_address: str  # where students can reach this server, if it was started for that
