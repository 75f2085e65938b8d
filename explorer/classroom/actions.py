"""What a room's buttons do. One that is about a question names it, in case the class has moved on meanwhile."""

import math

from explorer.base.errors import InputError
from explorer.base.keys import Number, Text
from explorer.classroom import following
from explorer.classroom.download import as_csv
from explorer.classroom.room import Question, Room, Stage, as_entry
from explorer.classroom.seat import Seat
from explorer.classroom.store import Asking
from explorer.scenario import changes, fitting, judgements, link, ranges, records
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
_ID = Number("id", "Its number", 0, 0, 1e15, whole=True)
_STAGES: dict[str, Stage] = {"open": "open", "locked": "locked", "revealed": "revealed"}
_MOST_PARTS = 6
_LONGEST_SAID = 600  # characters, so that a panel's judgements fit in a link
_OF_ONE_QUESTION = names(k.LOWEST, k.HIGHEST, k.NAME)
_SETTING = names(k.NAME, k.RESULTS, k.SIZES, k.ASK, k.LIMIT, k.LOWEST, k.HIGHEST)


def can_start_from(scenario: Scenario) -> bool:
    """Whether the lecturer has set a prior of the kind that students submit."""
    return _can_be_submitted(scenario.prior) and scenario.prior != link.start(scenario.family.name).prior


def can_answer(scenario: Scenario, question: Question) -> bool:
    return scenario.family is question.scenario.family and not (scenario.b_form or scenario[k.LESSON])


def _can_be_submitted(prior: Distribution) -> bool:
    return prior.proper and len(Mixture.of([(1, prior)]).components) <= _MOST_PARTS


def _named(seat: Seat, id: str) -> int:
    return int(_ID.read(id)) if id else seat.current_room.question.id


def _worded(typed: str) -> str:
    if not (text := " ".join(_QUESTION.read(typed).split())):
        raise InputError("Type the question that the class will answer.")
    return text


def known_for_next(state: State, key: Number) -> str:
    """In a room the page's own is the current question's, and so is not handed on."""
    scenario = state.scenario
    own = key.write(scenario[key]) if key in scenario and not scenario[k.ROOM] else ""
    return state.memory.known.get(key.name, own)


def _asking(state: State, shared: str) -> Asking:
    scenario, text = state.scenario, _worded(state.memory.question)
    if (k.LOWEST in scenario) != (k.HIGHEST in scenario):
        raise InputError("Give both the lowest and the highest plausible value, or neither.")
    is_own = bool(shared) and can_start_from(scenario)
    kept = {name: value for name, value in scenario.values.items() if name in _SETTING or (is_own and name in PRIOR)}
    if (known := scenario.family.data.known) and (typed := known_for_next(state, known).strip()):
        kept[known.name] = known.read(typed)
    start = Scenario(scenario.family, (scenario if is_own else link.start(scenario.family.name)).form, kept)
    if is_own and start.prior != scenario.prior:  # it rests on the known SD
        start = changes.with_prior(start, scenario.prior, also={k.ROBUST.name: None})
    broad = ranges.starting_broadly(start) if judgements.has_extremes(start) else start
    (floor, ceiling), (low, high) = start.model.support, judgements.extremes(start)
    is_narrow = math.isfinite(ceiling) and high - low < (ceiling - floor) / 4
    return text, link.write(link.changed(start if is_own else broad, {k.ZOOM.name: "prior" if is_narrow else None}))


def _clear_form(state: State) -> None:
    """The question has them now, and the next must not inherit them; unless they are part of her own elicitation."""
    state.memory.question, state.memory.known = "", {}
    if not fitting.methods_begun(state.scenario):
        state.scenario = link.changed(state.scenario, dict.fromkeys(_OF_ONE_QUESTION))


def _afresh(question: Question) -> str:
    return link.write(changes.without_data(question.scenario))


def _open(state: State, questions: list[Asking]) -> Room:
    seat = state.service(Seat)
    room = seat.store.open_room(seat.secrets[-1] or seat.secret, seat.client, questions)
    state.scenario = CLASS.opened(link.changed(state.scenario, {k.ROOM.name: room.code}))
    return room


@action("open_room", reads=PRIOR | _SETTING, changes=names(k.ROOM, k.VIEW) | _OF_ONE_QUESTION | KNOWN)
def open_room(state: State, shared: str) -> None:
    before, (text, start) = state.scenario, _asking(state, shared)
    state.scenario = changes.follow_up(before, link.changed(before, following.given(link.parse(start), KNOWN)))
    _open(state, [(text, start)])
    _clear_form(state)


@action("reuse_room", changes=names(k.ROOM, k.VIEW) | DATA, replaces=True)
def reuse_room(state: State, _: str) -> None:
    seat = state.service(Seat)
    questions = seat.store.owned(*seat.as_host).first_rounds
    following.show_question(state, _open(state, [(each.text, _afresh(each)) for each in questions]))


@action("add_question", reads=PRIOR | _SETTING, changes=_OF_ONE_QUESTION)
def add_question(state: State, shared: str) -> None:
    seat = state.service(Seat)
    seat.room = seat.store.add_question(*seat.as_host, _asking(state, shared))
    _clear_form(state)


@action("begin_rewording")
def begin_rewording(state: State, id: str) -> None:
    """Without a question, it is given up."""
    seat = state.service(Seat)
    question = seat.current_room.question_numbered(int(_ID.read(id))) if id else None
    state.memory.rewording, state.memory.wording = (question.id, question.text) if question else (0, "")


@action("reword")
def reword(state: State, id: str) -> None:
    seat = state.service(Seat)
    seat.room = seat.store.reword(*seat.as_host, _named(seat, id), _worded(state.memory.wording))
    state.memory.rewording, state.memory.wording = 0, ""


@action("drop_question")
def drop_question(state: State, id: str) -> None:
    seat = state.service(Seat)
    seat.room = seat.store.drop_question(*seat.as_host, _named(seat, id))


@action("turn_to")
def turn_to(state: State, id: str) -> None:
    seat = state.service(Seat)
    seat.room = seat.store.ask(*seat.as_host, _named(seat, id))


@action("next_round")
def next_round(state: State, id: str) -> None:
    seat = state.service(Seat)
    question = seat.current_room.question_numbered(_named(seat, id))
    if not question or question.stage != "revealed":
        raise InputError("Reveal this round before the next.")
    seat.room = seat.store.ask_again(*seat.as_host, question.id, _afresh(question))


@action("send", reads=EVERYTHING)
def send(state: State, _: str) -> None:
    seat, scenario = state.service(Seat), state.scenario
    if CLASS.is_open(scenario):
        raise InputError("Open the view or the lesson step that everyone should see, and send them from there.")
    sent = link.write(scenario, leave_out=names(k.ROOM, k.ANSWER))
    seat.room = seat.store.send(*seat.as_host, sent, " ".join(set(state.memory.opened or ()) - {"report"}))


@action("join", changes=EVERYTHING, replaces=True)
def join(state: State, code: str) -> None:
    code = code or state.memory.code
    if not code.strip():
        raise InputError("Type the room's code.")
    following.enter(state.service(Seat), state, code[:40], joining=True)
    state.memory.code = ""


@action("rejoin", changes=EVERYTHING, replaces=True)
def rejoin(state: State, _: str) -> None:
    seat = state.service(Seat)
    following.go_with_the_class(seat, state, seat.current_room)


@action("leave", changes=names(k.ROOM), replaces=True)
def leave(state: State, _: str) -> None:
    state.memory.code = state.scenario[k.ROOM]
    following.leave(state.service(Seat), state)


@action(
    "submit",
    reads=lambda state: fitting.keys_read(state.scenario) if ELICIT.is_open(state.scenario) else PRIOR,
    changes=PRIOR,
    replaces=True,
)
def submit(state: State, id: str) -> None:
    """A fit becomes the page's prior too, so that Explore never offers to submit another in its place."""
    seat, scenario, said = state.service(Seat), state.scenario, ""
    room, question = seat.current_room, seat.current_room.question
    if _named(seat, id) != question.id or (room.sent and not seat.is_host):
        raise InputError("The class has moved on, so your prior was not submitted.")
    if not (can_answer(scenario, question) and (seat.is_host or following.is_answering(state, room))):
        raise InputError("That prior is not for this question. Go back to the question first.")
    if ELICIT.is_open(scenario):
        fit, said = changes.tidy_fit(scenario, fitting.fitted_prior(scenario)), records.written(scenario)
        scenario = changes.with_prior(scenario, fit, also={k.ROBUST.name: None})
    if not _can_be_submitted(scenario.prior):
        raise InputError(f"Submit a proper prior, with no parameter of 0 and at most {_MOST_PARTS} components.")
    prior, nickname = as_entry(scenario.family, scenario.prior), " ".join(_NICKNAME.read(state.memory.nickname).split())
    said = said or next(
        (entry.said for entry in room.entries_of(seat.owner) if entry.prior == prior), ""
    )  # they still stand
    seat.room = seat.store.submit(
        room.code, seat.secret, question.id, nickname, prior, said * (len(said) <= _LONGEST_SAID)
    )
    state.scenario = scenario


@action("stage")
def set_stage(state: State, order: str) -> None:
    seat, (stage, _, id) = state.service(Seat), order.partition(":")
    seat.room = seat.store.set_stage(*seat.as_host, _named(seat, id), _STAGES.get(stage, "locked"))


@action("publish", reads=DATA)
def publish(state: State, id: str) -> None:
    seat, scenario = state.service(Seat), state.scenario
    question = seat.store.owned(*seat.as_host).question
    if not CLASS.is_open(scenario) or question.stage != "revealed" or scenario.family is not question.scenario.family:
        raise InputError("Data are published from Class, in the question's app, once the priors are revealed.")
    totals = scenario.family.data.result, scenario.family.data.size, *scenario.lacking_data
    if scenario.observed and scenario.lacks_known:
        raise InputError("Nothing was published. Give the known SD of one measurement first.")
    if scenario.observed and (lacking := [key for key in totals if key not in scenario]):
        raise InputError(f"Nothing was published. Give the {lacking[0].label.lower()} first, even if it is 0.")
    published = link.write(changes.with_data(question.scenario, scenario.data))
    seat.room = seat.store.set_link(*seat.as_host, _named(seat, id), published)


@action("room_data", changes=DATA, replaces=True)
def return_to_data(state: State, keeps_own: str) -> None:
    seat = state.service(Seat)
    following.show_question(state, seat.store.owned(*seat.as_host), keeps_own=bool(keeps_own))


@action("remove_entry")
def remove_entry(state: State, entry: str) -> None:
    seat = state.service(Seat)
    seat.room = seat.store.remove_entry(*seat.as_host, int(_ID.read(entry)))


@action("address")
def choose_address(state: State, address: str) -> None:
    state.memory.address = address[:100]


@action("download_room")
def download_room(state: State, _: str) -> None:
    seat = state.service(Seat)
    room = seat.store.owned(*seat.as_host)
    state.download = (f"room-{room.code}.csv", "\ufeff" + as_csv(room))  # the mark tells Excel it is UTF-8


@action("delete_room", changes=names(k.ROOM))
def delete_room(state: State, _: str) -> None:
    seat = state.service(Seat)
    seat.store.delete(*seat.as_host)
    following.leave(seat, state)


@action("pool_room", reads=EXPERTS, changes=EXPERTS | names(k.ROOM, k.VIEW, k.RATIONALE))
def pool_room(state: State, _: str) -> None:
    seat, experts = state.service(Seat), state.scenario.experts
    room = seat.store.owned(*seat.as_host)
    question = room.question
    if state.scenario.family is not question.scenario.family:
        raise InputError(f"This question's priors are for {question.scenario.family.title}. Go there first.")
    listed = {(name, str(prior)) for name, _, prior in experts}
    pooled, said = [*experts], records.texts(state.scenario)
    for place, (name, entry) in enumerate(zip(room.names_in(question), question.entries, strict=True)):
        if (name, str(prior := question.prior_at(place))) not in listed:
            pooled.append((name, 1.0, prior))
            said.append(entry.said * (sum(map(bool, said)) < k.MOST_RECORDS))
    asked = {k.RATIONALE.name: state.scenario[k.RATIONALE] or f"The panel was asked: {question.title}"}
    state.scenario = ELICIT.opened(link.changed(changes.with_experts(state.scenario, pooled, said), asked))
    following.leave(seat, state)
    state.memory.opened = ["experts"]
