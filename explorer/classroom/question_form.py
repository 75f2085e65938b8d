"""The form in which a lecturer writes a question. Its boxes are its own, and start from her page where that helps."""

import math
from collections.abc import Iterator
from contextlib import suppress

from explorer.base.errors import InputError
from explorer.base.keys import Choice, Number, Text
from explorer.classroom.naming import is_visible
from explorer.classroom.room import can_be_submitted
from explorer.classroom.seat import Seat
from explorer.classroom.state import OWN_BOX, ClassState
from explorer.classroom.store import Asking
from explorer.families import FAMILIES
from explorer.scenario import boxes, changes, link, ranges
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import Action
from explorer.scenario.family_keys import KNOWN, PRIOR
from explorer.scenario.given import among, names
from explorer.scenario.group import Group
from explorer.scenario.prior_scale import in_terms_of
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import Memory, State
from explorer.views.widgets import Box, Button, Hint, Pick, Widget, row

_QUESTION = Text("question", "Question", "", 200)
_NAMES = (k.NAME, k.RESULTS, k.SIZES)
_BOXES = names(_QUESTION, link.APP, k.ASK, k.LOWEST, k.HIGHEST, *_NAMES) | KNOWN
_APPS = tuple((name, f"{family.title}: {family.words.parameter}") for name, family in FAMILIES.items())
_NARROW = 0.25  # A range that is under this share of a bounded one is too small to watch without zooming.


def widgets(state: State, action: Action, label: str, short_label: str) -> Iterator[Widget]:
    """Yield the form, with a button that runs `action`. The `short_label` begins the offer of her own prior."""
    page = _borrowed(state)
    texts, data = _texts(state, page), page.family.data

    def box(key: Number | Text) -> Box:
        label = page.keys[key.name].label
        if isinstance(key, Text):
            return Box(OWN_BOX + key.name, label, texts[key.name], "text")
        return Box(OWN_BOX + key.name, label, texts[key.name], signed=key.low < 0)

    question = state.service(ClassState).text(_QUESTION.name)
    example = "What share of this class is left-handed?"
    yield Box(OWN_BOX + _QUESTION.name, _QUESTION.label, question, "lines", hint=example)
    yield Pick(OWN_BOX + link.APP.name, "What it is about", _APPS, page.family.name, "menu")
    if len(scales := page.options(k.ASK)) > 1:
        yield Pick(OWN_BOX + k.ASK.name, k.ASK.label, tuple(scales.items()), texts[k.ASK.name])
    yield row(box(k.LOWEST), box(k.HIGHEST))
    yield Hint("Students' sliders and Elicit start from this range, if you give one.")
    if data.known:
        yield box(data.known)
    yield from (box(key) for key in _NAMES if key.name in texts)
    yield Button(label, action.order(), "primary")
    if _has_own_prior(page):
        yield Button(
            f"{short_label} with everyone starting at {page.subject.name_of(page.group.prior)}", action.order("shared")
        )


def asking(state: State, *, shares_prior: bool) -> Asking:
    """Return the question's text, and the link that students start from."""
    page, text = _borrowed(state), worded(state.service(ClassState).text(_QUESTION.name))
    shares_prior = shares_prior and _has_own_prior(page)
    start = _setting(state, page)
    if (k.LOWEST in start) != (k.HIGHEST in start):
        raise InputError("Give both the lowest and the highest plausible value, or neither.")
    # This also refuses a range that the app cannot have.
    broad = ranges.starting_broadly(start) if start.group.draft.has_extremes else start
    start = _with_prior_of(page, start) if shares_prior else broad
    floor, ceiling = start.model.support
    low, high = start.group.draft.extremes
    if math.isfinite(ceiling) and high - low < _NARROW * (ceiling - floor):
        start = start.changed({k.ZOOM: "prior"})
    return text, link.write(start)


def worded(typed: str) -> str:
    text = " ".join(_QUESTION.read(typed).split())
    if not is_visible(text):
        raise InputError("Type the question that the class will answer.")
    return text


def clear(state: State) -> None:
    state.service(ClassState).forget(*_BOXES)


def _borrowed(state: State) -> Scenario:
    """Return her own work in the app that the question is for. A lesson's scene is not hers."""
    scenario = state.scenario
    family = FAMILIES.get(state.service(ClassState).text(link.APP.name), scenario.family)
    if family is scenario.family and not scenario[k.LESSON]:
        return scenario
    return link.start(family.name)


def _has_own_prior(page: Scenario) -> bool:
    return can_be_submitted(page.group.prior) and not _is_the_opening_one(page.group)


def _is_the_opening_one(group: Group) -> bool:
    return group.has_opening_prior or group.prior == link.start(group.family.name).group.prior


def _texts(state: State, page: Scenario) -> dict[str, str]:
    """Return the text in each box but the first two, by link key.

    A range, a known value and the parameter's name belong to one question, so hers are not offered to a second.
    """
    own, room = state.service(ClassState), state.service(Seat).room
    borrowed = names(*_NAMES) if room else _BOXES
    if room and any(question.scenario[k.NAME] == page[k.NAME] for question in room.questions):
        borrowed -= names(k.NAME)
    offered = {name: page.keys[name].write(value) for name, value in page.values.items() if name in borrowed}
    shown = names(k.LOWEST, k.HIGHEST, page.family.data.known) | (names(*_NAMES) & offered.keys())
    texts = {name: own.text(name, offered.get(name, "")) for name in sorted(shown)}
    return texts | {k.ASK.name: _chosen(own, page, k.ASK)}


def _chosen(own: ClassState, page: Scenario, key: Choice) -> str:
    """A choice that was made for another app gives way to the page's."""
    choice = own.text(key.name)
    return choice if choice in page.options(key) else page[key]


def _setting(state: State, page: Scenario) -> Scenario:
    """Read the boxes, as Explore would, into the app's opening scenario."""
    texts = {name: text for name, text in _texts(state, page).items() if text.strip()}
    start = changes.with_choice(link.start(page.family.name), k.ASK, texts.pop(k.ASK.name))
    start = in_terms_of(start, start.subject.scale)
    form = State(start.changed({k.LIMIT: page.get(k.LIMIT)}), Memory())
    boxes.type_in(form, texts)
    if form.refusals:
        raise form.refusals[0]
    return form.scenario


def _with_prior_of(page: Scenario, setting: Scenario) -> Scenario:
    start = setting.with_values(among(page.group.values, PRIOR), page.group.form)
    with suppress(InputError):
        if start.checked().group.prior == page.group.prior:
            return in_terms_of(start, start.subject.scale)
    # Her prior rests on her own known SD, which is not the question's.
    return changes.with_prior(setting, page.group.prior, also={k.ROBUST: None})
