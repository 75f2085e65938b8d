"""One page's place in a room. Nothing here writes to a room."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.base.errors import InputError
from explorer.classroom.room import Progress, Room, fingerprint
from explorer.classroom.store import Store

_LONGEST_CODE = 40  # as typed, with any spaces


@dataclass(eq=False)
class Seat:
    store: Store
    client: str  # its network address
    known_secret: str = ""
    keys: Sequence[str] = ()  # other browsers' secrets, from key files, the newest last
    code: str = ""
    room: Room | None = None  # None again once it has been deleted
    progress: Progress | None = None
    recorded: Progress | None = None

    @property
    def secret(self) -> str:
        if not self.known_secret:
            raise InputError("This browser has not identified itself yet. Reload the page.")
        return self.known_secret

    @property
    def owner(self) -> str:
        """Of this browser's entries."""
        return fingerprint(self.known_secret)

    @property
    def secrets(self) -> list[str]:
        """New rooms go to the last, so that a key file that she has opened covers them too."""
        return [self.known_secret, *self.keys]

    @property
    def host_secret(self) -> str:
        """The one that owns this room, if any does."""
        return next((key for key in self.keys if self.room and fingerprint(key) == self.room.owner), self.secret)

    @property
    def is_host(self) -> bool:
        return self.room is not None and self.room.owner in map(fingerprint, self.secrets)

    @property
    def current_room(self) -> Room:
        if not self.room:
            raise InputError("You are not in a room.")
        return self.room

    @property
    def as_host(self) -> tuple[str, str]:
        """What the store asks of whoever would change the room."""
        return self.current_room.code, self.host_secret

    def enter(self, code: str) -> Room:
        room = self.store.enter(code[:_LONGEST_CODE], self.secret, self.client)
        self.code, self.room = room.code, room
        return room

    def leave(self) -> None:
        self.code, self.room, self.progress, self.recorded = "", None, None, None

    def sight_of(self, room: Room) -> object:
        return room.seen_by(self.owner, is_host=self.is_host), room.owner

    def report(self, progress: Progress) -> None:
        """It is recorded a moment later, with everyone else's."""
        before = self.progress if self.progress and self.progress.turn == progress.turn else progress
        self.progress = Progress(progress.turn, before.is_done or progress.is_done, before.answer or progress.answer)
