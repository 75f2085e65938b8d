"""The lessons that one page can open, and the actions that move through them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from urllib.parse import unquote

from explorer.base.errors import InputError
from explorer.lessons.lesson import Lesson, Step, parse_lesson
from explorer.lessons.library import at_step, find, read_link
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
        return dict(pairwise(self.served)).get(name, "")

    def _available(self, wanted: str) -> Mapping[str, Lesson]:
        if wanted != OWN_FILE or OWN_FILE in self.served:
            return self.served
        if not self.own_file:
            raise InputError("This lesson came from a file. Open it again under Lessons.")
        return {OWN_FILE: _parsed(self.own_file)}


@action("lesson", changes=EVERYTHING, replaces=True)
def open_lesson(state: State, name: str) -> None:
    """With no name, closes it."""
    if name:
        _set_scene(state, unquote(name), 1)
    else:
        state.scenario = at_step(state.scenario, "", 1)


@action("step", changes=EVERYTHING, replaces=True)
def go_to_step(state: State, place: str) -> None:
    _set_scene(state, state.scenario[k.LESSON], k.STEP.read(place))


@action("answer", changes=EVERYTHING, replaces=True)
def answer(state: State, choice: str) -> None:
    name, place = state.scenario[k.LESSON], state.scenario[k.STEP]
    _show(state, at_step(state.service(Guide).step(name, place).solved(), name, place, k.ANSWER.read(choice)))


@action("solve", changes=EVERYTHING, replaces=True)
def solve(state: State, _: str) -> None:
    answer.run(state, "0")


def _set_scene(state: State, name: str, place: float) -> None:
    step = state.service(Guide).step(name, place)
    scene = step.start()
    switch_app.run(state, scene.family.name)  # which keeps the work in another app
    _show(state, at_step(scene, name, place))
    state.memory.refused, state.memory.opened = {}, step.sections
    for form in scene.family.priors.offered_forms:
        state.set_aside(form.name, {})


def _show(state: State, scene: Scenario) -> None:
    """A student stays in their room."""
    state.scenario = link.changed(scene, {k.ROOM.name: state.scenario[k.ROOM]})
