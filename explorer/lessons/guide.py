"""The lessons that one page can open, and the actions that move through them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from urllib.parse import unquote

from explorer.base.errors import InputError
from explorer.lessons.answers import typed_number
from explorer.lessons.calibration import exercise, score
from explorer.lessons.lesson import Lesson, Step, lesser_slips, parse_lesson
from explorer.lessons.library import at_step, find, is_calibration, read_link
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EVERYTHING, action
from explorer.scenario.actions.switching import switch_app
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State

OWN_FILE = "file"
_parsed = lru_cache(maxsize=32)(parse_lesson)


@dataclass
class Guide:
    served: Mapping[str, Lesson]
    own_file: str = ""  # the text of a lesson that the user has opened

    def read(self, text: str) -> link.Reading:
        return read_link(text, lambda: self._available(link.pairs(text).get(k.LESSON.name, "")))

    def lesson(self, name: str, place: float) -> Lesson:
        return find(self._available(name), name, place)

    def step(self, name: str, place: float) -> Step:
        return self.lesson(name, place).step[int(place) - 1]

    def after(self, name: str) -> str:
        """The next lesson, if there is one."""
        return dict(pairwise(self.served)).get(name.lower(), "")

    def is_calibrating(self, scenario: Scenario) -> bool:
        return is_calibration(scenario[k.LESSON], self.served)

    def opening_scene(self, scenario: Scenario) -> Scenario:
        """Return the scenario's step as anyone would first see it, with nothing of this page's own."""
        name, place = scenario[k.LESSON], scenario[k.STEP]
        if self.is_calibrating(scenario):
            return exercise.begun(link.start(), place)
        return at_step(self.step(name, place).start(), name, place)

    def described(self, scenario: Scenario) -> tuple[str, tuple[str, ...]]:
        """Return a phrase that names the scenario's step, and the ways in which that can be answered."""
        name, place = scenario[k.LESSON], int(scenario[k.STEP])
        if self.is_calibrating(scenario):
            return f"set {place} of “{exercise.TITLE}”", score.OUTCOMES
        return f"step {place} of “{self.lesson(name, place).title}”", self.step(name, place).outcomes

    def progress(self, scenario: Scenario) -> tuple[bool, int]:
        """Whether it is done, and in which of those ways, counted from 1."""
        if self.is_calibrating(scenario):
            found = exercise.Round.of(scenario).score
            return bool(found), found.outcome if found else 0
        step = self.step(scenario[k.LESSON], scenario[k.STEP])
        return step.is_done(scenario), step.outcome(scenario)

    def _available(self, wanted: str) -> Mapping[str, Lesson]:
        if wanted != OWN_FILE or OWN_FILE in self.served:
            return self.served
        if not self.own_file:
            raise InputError("This lesson came from a file. Open it again under Lessons.")
        return {OWN_FILE: _parsed(self.own_file)}


@action("lesson", changes=EVERYTHING, replaces=True)
def open_lesson(state: State, name: str) -> None:
    """With no name, closes it."""
    if is_calibration(name, state.service(Guide).served):
        state.scenario = exercise.begun(state.scenario, None)
    elif name:
        _set_scene(state, unquote(name), 1)
        if name == OWN_FILE:  # so its author is probably the one looking
            state.problems = [*state.problems, *map(InputError, lesser_slips(state.service(Guide).lesson(name, 1)))]
    else:
        state.scenario = at_step(state.scenario, "", 1)


@action("step", changes=EVERYTHING, replaces=True)
def go_to_step(state: State, text: str) -> None:
    scenario, guide, place = state.scenario, state.service(Guide), k.STEP.read(text)
    if guide.is_calibrating(scenario):
        state.scenario = exercise.begun(scenario, place)
        return
    # Half-done work would spoil the next step, and the same step is asked for in order to start afresh.
    is_whole = guide.progress(scenario)[0] or guide.step(scenario[k.LESSON], scenario[k.STEP]).is_prediction
    keeps = place < scenario[k.STEP] or (place > scenario[k.STEP] and is_whole)
    _set_scene(state, scenario[k.LESSON], place, keeps=keeps)


@action("answer", changes=EVERYTHING, replaces=True)
def answer(state: State, text: str) -> None:
    """A choice's place, or a number as it was typed."""
    step = _own_step(state)
    is_share = step.asks_percent or (step.asks_number and step.start().model.support == (0, 1))
    given = typed_number(text, step.box, is_share=is_share)
    _reveal(state, step, (given,))


@action("solve", changes=EVERYTHING, replaces=True)
def solve(state: State, _: str) -> None:
    step = _own_step(state)
    plain = state.service(Guide).step(state.scenario[k.LESSON], state.scenario[k.STEP])
    _reveal(state, step if step.is_done(step.solved()) else plain, ())


@action("interval", changes=EVERYTHING, replaces=True)
def give_interval(state: State, lines: str) -> None:
    """How many came before it, and then its ends as they were typed."""
    if not state.service(Guide).is_calibrating(state.scenario):
        raise InputError("The calibration exercise is not open. It is under Lessons.")
    place, *ends = lines.split("\n")
    state.scenario = exercise.with_interval(state.scenario, place, ends)


def _own_step(state: State) -> Step:
    return state.service(Guide).step(state.scenario[k.LESSON], state.scenario[k.STEP]).keeping(state.scenario)


def _reveal(state: State, step: Step, given: tuple[float, ...]) -> None:
    state.scenario = at_step(step.solved(), state.scenario[k.LESSON], state.scenario[k.STEP], given)


def _set_scene(state: State, name: str, place: float, *, keeps: bool = False) -> None:
    step = state.service(Guide).step(name, place)
    scene = (step.keeping(state.scenario) if keeps else step).start()
    switch_app.run(state, scene.family.name)  # which keeps the work in another app
    state.scenario = at_step(scene, name, place)
    state.memory.refused, state.memory.opened = {}, step.sections
    state.forget_forms()
