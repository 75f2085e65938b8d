"""The lesson beside the explorer, and moving through it."""

from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markupsafe import Markup

from explorer.base.errors import InputError
from explorer.lessons.lesson import Lesson, Step, filled, parse_lesson
from explorer.lessons.library import at_step, find, read_link
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.web.action import EVERYTHING, Action
from explorer.web.page.protocol import Belongings
from explorer.web.page.templating import macro
from explorer.web.state import State
from explorer.web.switching import switch_app

OWN_FILE = "file"
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(["image", "heading", "lheading"])


class LessonCard:
    def __init__(self, lessons: Mapping[str, Lesson]) -> None:
        self._served = lessons
        self.menu = macro("lesson", "menu")(lessons)
        scenes = {"lesson": self._begin, "step": self._go_to_step, "answer": self._answer, "solve": self._solve}
        self.actions = {name: Action(run, changes=EVERYTHING, replaces=True) for name, run in scenes.items()}

    def read(self, text: str, state: State) -> link.Reading:
        reading = read_link(text, lambda: self._available(state.belongings, link.pairs(text).get(k.LESSON.name, "")))
        if reading.scenario[k.LESSON] and state.memory.opened is None:
            state.memory.opened = list(self._step(reading.scenario, state.belongings).open) or None
        return reading

    def card(self, state: State) -> str:
        scenario = state.scenario
        name, place, chosen = scenario[k.LESSON], int(scenario[k.STEP]), int(scenario[k.ANSWER])
        if not name:
            return ""
        try:
            lesson = self._lesson(state.belongings, name, place)
            step = lesson.step[place - 1]
            start = _start(step.scene)
            on_scene = scenario.family is start.family
            say, ask = (filled(text, start, scenario if on_scene else None) for text in (step.say, step.ask))
            done = bool(chosen) if step.choices else on_scene and step.is_done(scenario)
            explained = filled(step.explain, step.solved() if step.choices else scenario) if done else ""
        except InputError:
            return ""  # reading the link has already said what is wrong
        names = list(self._served)
        following = names[names.index(name) + 1 :] if name in names else []
        return macro("lesson", "card")(
            lesson=lesson,
            step=step,
            place=place,
            say=_prose(say),
            ask=_prose(ask),
            explain=_prose(explained),
            done=done,
            chosen=step.choices[chosen - 1] if 0 < chosen <= len(step.choices) else "",
            following=following[0] if following else "",
        )

    def _available(self, belongings: Belongings, wanted: str) -> Mapping[str, Lesson]:
        if wanted != OWN_FILE or OWN_FILE in self._served:
            return self._served
        if not belongings.lesson_file:
            raise InputError("This lesson came from a file. Open it again under Lessons.")
        return {OWN_FILE: _parsed(belongings.lesson_file)}

    def _lesson(self, belongings: Belongings, name: str, place: float) -> Lesson:
        return find(self._available(belongings, name), name, place)

    def _step(self, scenario: Scenario, belongings: Belongings) -> Step:
        return self._lesson(belongings, scenario[k.LESSON], scenario[k.STEP]).step[int(scenario[k.STEP]) - 1]

    def _begin(self, state: State, name: str) -> None:
        if name:
            self._set_scene(state, unquote(name), 1)
        else:
            state.scenario = at_step(state.scenario, "", 1)

    def _go_to_step(self, state: State, place: str) -> None:
        self._set_scene(state, state.scenario[k.LESSON], k.STEP.read(place))

    def _set_scene(self, state: State, name: str, place: float) -> None:
        step = self._lesson(state.belongings, name, place).step[int(place) - 1]
        scene = step.start()
        switch_app(state, scene.family.name)  # which keeps the work in another app
        state.scenario = at_step(scene, name, place)
        state.memory.refused, state.memory.opened = {}, list(step.open)
        for form in scene.family.stated_forms:
            state.set_aside(form.name, {})

    def _answer(self, state: State, choice: str) -> None:
        scenario = state.scenario
        solved = self._step(scenario, state.belongings).solved()
        state.scenario = at_step(solved, scenario[k.LESSON], scenario[k.STEP], k.ANSWER.read(choice))

    def _solve(self, state: State, _: str) -> None:
        self._answer(state, "0")


_parsed = lru_cache(maxsize=32)(parse_lesson)
_start = lru_cache(maxsize=256)(link.parse)


@lru_cache(maxsize=512)
def _prose(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))
