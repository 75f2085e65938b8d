"""What a room's buttons do."""

from explorer.base.errors import InputError
from explorer.base.keys import Number, Text
from explorer.classroom import results
from explorer.classroom.room import Stage, as_entry
from explorer.classroom.seat import Seat
from explorer.scenario import changes, fitting, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import DATA, EVERYTHING, EXPERTS, KNOWN, PRIOR, action, names
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.views.elicit import ELICIT
from explorer.views.explore import CLASS

_QUESTION = Text("question", "Question", "", 200)
_NICKNAME = Text("nickname", "Nickname", "", 30)
_ENTRY = Number("entry", "Entry", 0, 0, 1e15, whole=True)
_STAGES: dict[str, Stage] = {"open": "open", "locked": "locked", "revealed": "revealed"}
_MOST_PARTS = 6
_NAMING = names(k.NAME, k.RESULTS, k.SIZES, k.ASK, k.LIMIT)


def can_start_from(scenario: Scenario) -> bool:
    """Whether the lecturer has set a prior of the kind that students submit."""
    return _can_be_submitted(scenario.prior) and scenario.prior != link.start(scenario.family.name).prior


def _can_be_submitted(prior: Distribution) -> bool:
    return prior.proper and len(Mixture.of([(1, prior)]).components) <= _MOST_PARTS


@action("open_room", reads=PRIOR | KNOWN | _NAMING, changes=names(k.ROOM, k.VIEW))
def open_room(state: State, shared: str) -> None:
    seat, scenario = state.service(Seat), state.scenario
    if not (question := " ".join(_QUESTION.read(state.memory.question).split())):
        raise InputError("Type the question that the class will answer.")
    start = scenario if shared and can_start_from(scenario) else link.start(scenario.family.name)
    given = {name: value for name, value in scenario.values.items() if name in KNOWN | _NAMING}
    prior = {name: value for name, value in start.values.items() if name in PRIOR}
    room_link = link.write(Scenario(start.family, start.form, given | prior))
    room = seat.store.open_room(seat.secret, seat.client, question, room_link)
    state.scenario = CLASS.opened(link.changed(scenario, {k.ROOM.name: room.code}))
    state.memory.question = ""


@action("join", changes=EVERYTHING, replaces=True)
def join(state: State, code: str) -> None:
    code = code or state.memory.code
    if not code.strip():
        raise InputError("Type the room's code.")
    state.service(Seat).enter(state, code[:40], joining=True)
    state.memory.code = ""


@action("leave", changes=names(k.ROOM))
def leave(state: State, _: str) -> None:
    state.service(Seat).leave(state)


@action("submit", reads=lambda state: fitting.keys_read(state.scenario) if ELICIT.is_open(state.scenario) else PRIOR)
def submit(state: State, _: str) -> None:
    seat, scenario = state.service(Seat), state.scenario
    code, prior = seat.current_code, fitting.fitted_prior(scenario) if ELICIT.is_open(scenario) else scenario.prior
    if not _can_be_submitted(prior):
        raise InputError(f"Submit a proper prior, with no parameter of 0 and at most {_MOST_PARTS} components.")
    nickname = " ".join(_NICKNAME.read(state.memory.nickname).split())
    seat.room = seat.store.submit(code, seat.secret, nickname, as_entry(scenario.family, prior))


@action("stage")
def set_stage(state: State, stage: str) -> None:
    seat = state.service(Seat)
    seat.room = seat.store.set_stage(seat.current_code, seat.secret, _STAGES.get(stage, "locked"))


@action("publish", reads=DATA)
def publish(state: State, _: str) -> None:
    seat, scenario = state.service(Seat), state.scenario
    room = seat.owned_room()
    if not CLASS.is_open(scenario) or room.stage != "revealed":
        raise InputError("Data are published from Class, once the priors are revealed.")
    totals = scenario.family.data.result, scenario.family.data.size, *scenario.lacking_data
    if scenario.observed and (lacking := [key for key in totals if key not in scenario]):
        raise InputError(f"Nothing was published. Give the {lacking[0].label.lower()} first, even if it is 0.")
    seat.room = seat.store.set_link(room.code, seat.secret, link.write(changes.with_data(room.scenario, scenario.data)))


@action("room_data", changes=DATA, replaces=True)
def return_to_published(state: State, _: str) -> None:
    state.scenario = changes.with_data(state.scenario, state.service(Seat).owned_room().scenario.data)


@action("remove_entry")
def remove_entry(state: State, entry: str) -> None:
    seat = state.service(Seat)
    seat.room = seat.store.remove_entry(seat.current_code, seat.secret, int(_ENTRY.read(entry)))


@action("download_room")
def download_room(state: State, _: str) -> None:
    room = state.service(Seat).owned_room()
    state.download = (f"room-{room.code}.csv", "\ufeff" + results.as_csv(room))  # the mark tells Excel it is UTF-8


@action("delete_room", changes=names(k.ROOM))
def delete_room(state: State, _: str) -> None:
    seat = state.service(Seat)
    seat.store.delete(seat.current_code, seat.secret)
    seat.leave(state)


@action("pool_room", reads=EXPERTS, changes=EXPERTS | names(k.ROOM, k.VIEW))
def pool_room(state: State, _: str) -> None:
    seat, experts = state.service(Seat), state.scenario.experts
    room = seat.owned_room()
    listed = {(name, str(prior)) for name, _, prior in experts}
    entries = [(name, 1.0, room.prior_at(place)) for place, name in enumerate(room.names)]
    added = [(name, weight, prior) for name, weight, prior in entries if (name, str(prior)) not in listed]
    state.scenario = ELICIT.opened(changes.with_experts(state.scenario, [*experts, *added]))
    seat.leave(state)
    state.memory.opened = ["experts"]
