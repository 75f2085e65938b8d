"""What a room's buttons do. One that is about a question names it, in case the class has moved on meanwhile."""

from explorer.base.errors import InputError
from explorer.base.keys import Number, Text
from explorer.classroom import data_boxes, following, pooling, question_form
from explorer.classroom.answer import answer_on
from explorer.classroom.download import as_csv
from explorer.classroom.naming import is_visible
from explorer.classroom.room import MOST_PARTS, Question, Stage, can_be_submitted
from explorer.classroom.seat import Seat
from explorer.classroom.state import ClassState
from explorer.classroom.store import Asking
from explorer.scenario import changes, fitting, link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EVERYTHING, EXPERTS, action
from explorer.scenario.actions.data import load
from explorer.scenario.actions.switching import ON_A_SCALE, switch_asked_scale
from explorer.scenario.family_keys import PRIOR
from explorer.scenario.given import names
from explorer.scenario.state import State
from explorer.views.elicit import ELICIT
from explorer.views.explore import CLASS

_NICKNAME = Text("nickname", "Nickname", "", 30)
_ID = Number("id", "Its number", 0, 0, 1e15, whole=True)
_STAGES: dict[str, Stage] = {"open": "open", "locked": "locked", "revealed": "revealed"}


def _named(seat: Seat, id: str) -> int:
    return int(_ID.read(id)) if id else seat.current_room.question.id


def _own_question(seat: Seat, id: str) -> Question:
    """Return the question as it now stands, to the room's owner only."""
    return seat.store.owned(*seat.as_host).existing_question(_named(seat, id))


def _afresh(question: Question) -> str:
    return link.write(changes.without_data(question.scenario))


def _open(state: State, questions: list[Asking]) -> None:
    seat = state.service(Seat)
    room = seat.store.open_room(seat.secrets[-1] or seat.secret, seat.client, questions, state.request_id)
    state.service(ClassState).room = room.code
    state.scenario = CLASS.opened(state.scenario)


@action("open_room", reads=PRIOR, changes=names(k.VIEW))
def open_room(state: State, shared: str) -> None:
    _open(state, [question_form.asking(state, shares_prior=bool(shared))])
    question_form.clear(state)


@action("reuse_room", changes=names(k.VIEW), replaces=True)
def reuse_room(state: State, _: str) -> None:
    seat = state.service(Seat)
    questions = seat.store.owned(*seat.as_host).first_rounds
    _open(state, [(each.text, _afresh(each)) for each in questions])


@action("add_question", reads=PRIOR)
def add_question(state: State, shared: str) -> None:
    seat = state.service(Seat)
    seat.room = seat.store.add_question(*seat.as_host, question_form.asking(state, shares_prior=bool(shared)))
    question_form.clear(state)


@action("begin_rewording")
def begin_rewording(state: State, id: str) -> None:
    question, own = _own_question(state.service(Seat), id), state.service(ClassState)
    own.rewording = question.id
    own.fill("wording", question.text)


@action("end_rewording")
def end_rewording(state: State, _: str) -> None:
    own = state.service(ClassState)
    own.rewording = 0
    own.forget("wording")


@action("reword")
def reword(state: State, id: str) -> None:
    seat, text = state.service(Seat), question_form.worded(state.service(ClassState).text("wording"))
    seat.room = seat.store.reword(*seat.as_host, _named(seat, id), text)
    end_rewording.run(state, "")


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
    question = _own_question(seat, id)
    if question.stage != "revealed":
        raise InputError("Reveal this round before the next.")
    seat.room = seat.store.ask_again(*seat.as_host, question.id, _afresh(question))


@action("join", changes=EVERYTHING, replaces=True)
def join(state: State, code: str) -> None:
    own = state.service(ClassState)
    code = code or own.text("code")
    if not code.strip():
        raise InputError("Type the room's code.")
    following.enter(state.service(Seat), state, code, joining=True)
    own.forget("code")


@action("rejoin", changes=EVERYTHING, replaces=True)
def rejoin(state: State, _: str) -> None:
    seat = state.service(Seat)
    following.go_with_the_class(seat, state, seat.current_room)


@action("leave", replaces=True)
def leave(state: State, _: str) -> None:
    own = state.service(ClassState)
    own.fill("code", own.room)
    following.leave(state.service(Seat), state)


@action(
    "submit",
    reads=lambda state: fitting.keys_read(state.scenario.group.draft) if ELICIT.is_open(state.scenario) else PRIOR,
    changes=PRIOR,
    replaces=True,
)
def submit(state: State, id: str) -> None:
    """A fit becomes the page's prior too, so that Explore never offers to submit another in its place."""
    seat = state.service(Seat)
    room, question = seat.current_room, seat.current_room.question
    if _named(seat, id) != question.id or (room.sent and not seat.is_host):
        raise InputError("The class has moved on, so your prior was not submitted.")
    if not (question.can_be_answered_by(state.scenario) and (seat.is_host or following.is_answering(state, room))):
        raise InputError("That prior is not for this question. Go back to the question first.")
    answer = answer_on(state.scenario)
    if not answer.scenario.group.prior.proper:
        raise InputError("Submit a proper prior. This one has an infinite area, so it cannot predict the data.")
    if not can_be_submitted(answer.scenario.group.prior):
        raise InputError(f"Submit a prior with at most {MOST_PARTS} components.")
    nickname = " ".join(_NICKNAME.read(state.service(ClassState).text(_NICKNAME.name)).split())
    if nickname and not is_visible(nickname):
        raise InputError("Nobody could see that nickname. Type one with a letter, digit or symbol, or empty the box.")
    # The judgements behind an earlier entry still stand if its prior is submitted again from Explore.
    earlier = (entry.said for entry in room.entries_of(seat.owner) if entry.prior == answer.prior)
    said = answer.said or next(earlier, "")
    seat.room = seat.store.submit(room.code, seat.secret, question.id, nickname, answer.prior, said)
    state.scenario = answer.scenario


@action("stage")
def set_stage(state: State, order: str) -> None:
    seat, (stage, _, id) = state.service(Seat), order.partition(":")
    seat.room = seat.store.set_stage(*seat.as_host, _named(seat, id), _STAGES.get(stage, "locked"))


@action("publish")
def publish(state: State, id: str) -> None:
    seat, own = state.service(Seat), state.service(ClassState)
    question = _own_question(seat, id)
    if not CLASS.is_open(state.scenario) or question.stage != "revealed":
        raise InputError("Data are published from Class, once the priors are revealed.")
    seat.room = seat.store.set_link(*seat.as_host, question.id, data_boxes.to_publish(own, question))
    data_boxes.discard(own, question)


@action("revert_data", replaces=True)
def revert_data(state: State, id: str) -> None:
    data_boxes.discard(state.service(ClassState), _own_question(state.service(Seat), id))


@action("load_class_data", replaces=True)
def load_data(state: State, order: str) -> None:
    """The order holds a question's id, a colon, and the link that a file came to."""
    id, _, loaded = order.partition(":")
    question, own = _own_question(state.service(Seat), id), state.service(ClassState)
    page = data_boxes.entered(own, question)
    load.perform(page, loaded)
    data_boxes.keep(own, question, page)


@action("remove_entry")
def remove_entry(state: State, entry: str) -> None:
    seat = state.service(Seat)
    seat.room = seat.store.remove_entry(*seat.as_host, int(_ID.read(entry)))


@action("address")
def choose_address(state: State, address: str) -> None:
    state.service(ClassState).address = address[:100]


@action("download_room")
def download_room(state: State, _: str) -> None:
    seat = state.service(Seat)
    room = seat.store.owned(*seat.as_host)
    state.download = (f"room-{room.code}.csv", "\ufeff" + as_csv(room))  # the mark tells Excel it is UTF-8


@action("delete_room")
def delete_room(state: State, _: str) -> None:
    seat = state.service(Seat)
    seat.store.delete(*seat.as_host)
    following.leave(seat, state)


@action("pool_room", reads=EXPERTS, changes=pooling.CHANGED | ON_A_SCALE | names(k.VIEW, k.SOURCE), replaces=True)
def pool_room(state: State, _: str) -> None:
    seat = state.service(Seat)
    room = seat.store.owned(*seat.as_host)
    if room.question.stage != "revealed" or not room.question.entries:
        raise InputError("A pool can be taken once there are priors, and they are revealed.")
    following.open_app(state, room.question.scenario)
    switch_asked_scale.run(state, room.question.scenario[k.ASK])
    pooled = pooling.with_pool(state.scenario, room)
    state.scenario = ELICIT.opened(pooled.changed({k.SOURCE: None}))
    state.memory.opened = ["experts"]
    following.leave(seat, state)
