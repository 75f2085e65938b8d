"""One page's place in a room, and bringing the page into line with it. Nothing here writes to a room."""

from dataclasses import astuple, dataclass

from explorer.base.errors import InputError
from explorer.classroom.room import Room, Stage, fingerprint
from explorer.classroom.store import Store
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.switching import switch_app
from explorer.scenario.state import State
from explorer.views.explore import CLASS, EXPLORE


@dataclass(eq=False)
class Seat:
    store: Store
    client: str  # its network address
    known_secret: str = ""
    code: str = ""
    owner: str = ""
    room: Room | None = None  # None again once it has been deleted
    stage_seen: Stage | None = None

    @property
    def secret(self) -> str:
        if not self.known_secret:
            raise InputError("This browser has not identified itself yet. Reload the page.")
        return self.known_secret

    @property
    def current_code(self) -> str:
        if not self.code:
            raise InputError("You are not in a room.")
        return self.code

    @property
    def is_up_to_date(self) -> bool:
        """Whether the next request will not turn to the class's chart."""
        return self.room is None or self.room.stage == self.stage_seen

    def hosts(self, room: Room) -> bool:
        return room.owner == self.owner

    def owned_room(self) -> Room:
        return self.store.owned(self.current_code, self.secret)

    def follow_room(self, state: State) -> None:
        if not (code := state.scenario[k.ROOM]):
            self.code, self.room = "", None
            return
        try:
            if code != self.code:
                self.enter(state, code)
            if not (room := self.room):
                raise InputError("The room has been deleted.")
        except InputError:
            self.leave(state)
            raise
        if self.hosts(room):
            _follow_published(state, room)
        elif room.stage != self.stage_seen and "revealed" in (room.stage, self.stage_seen):
            state.scenario = (CLASS if room.stage == "revealed" else EXPLORE).opened(state.scenario)
        self.stage_seen = room.stage

    def enter(self, state: State, code: str, *, joining: bool = False) -> None:
        """A student who joins starts from the room. The lecturer, and a page already in it, keep their work."""
        room = self.store.enter(code, self.secret, self.client)
        self.code, self.owner, self.room, self.stage_seen = room.code, fingerprint(self.secret), room, None
        family, host, place = room.scenario.family, self.hosts(room), room.place_of(self.owner)
        if state.scenario.family is not family:
            state.scenario, joining = link.changed(state.scenario, {k.ROOM.name: None}), True
            switch_app.run(state, family.name)
        scenario = state.scenario
        is_blank = (joining or state.is_new) and scenario.values.keys() <= {k.ROOM.name, k.VIEW.name}
        tab = scenario[k.VIEW] if k.VIEW in scenario and not joining else (CLASS if host else EXPLORE).tab
        if is_blank or (joining and not host):
            scenario = room.scenario if host else changes.without_data(room.scenario)
            if place is not None:
                scenario = changes.with_prior(scenario, room.prior_at(place))
        elif joining and (key := family.data.known) and key in room.scenario and key not in scenario:
            scenario = link.changed(scenario, {key.name: room.scenario[key]})
        if is_blank or joining:
            scenario = changes.with_choice(scenario, k.VIEW, tab)
        if place is not None:
            state.memory.nickname = state.memory.nickname or room.entries[place].nickname
        state.scenario = link.changed(scenario, {k.ROOM.name: room.code})

    def leave(self, state: State) -> None:
        self.code, self.room = "", None
        state.scenario = link.changed(state.scenario, {k.ROOM.name: None})
        state.memory.published, state.memory.previewing = (), False


def _follow_published(state: State, room: Room) -> None:
    """Each of the lecturer's tabs takes up newly published data, unless it holds others of her own."""
    memory, published = state.memory, room.scenario.data
    if memory.published != astuple(published)[:3]:
        own = state.scenario.data
        if astuple(own)[:3] == memory.published or (room.scenario.observed and not state.scenario.observed):
            state.scenario = changes.with_data(state.scenario, published)
        memory.published, memory.previewing = astuple(published)[:3], False
    if not CLASS.is_open(state.scenario) or state.scenario.data == published:
        memory.previewing = False
