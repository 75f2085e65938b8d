"""The lesson beside the explorer."""

from contextlib import suppress
from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup

from explorer.base.errors import InputError
from explorer.lessons.guide import OWN_FILE, Guide
from explorer.lessons.lesson import filled
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State
from explorer.views.controls import Controls
from explorer.web.page.companion import Companion
from explorer.web.page.templating import macro
from explorer.web.page.widget_html import Fragments

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(["image", "heading", "lheading"])
_start = lru_cache(maxsize=256)(link.parse)


class LessonCard(Companion):
    def __init__(self, guide: Guide) -> None:
        self.service = self._guide = guide

    def read_link(self, text: str, state: State) -> link.Reading:
        reading = self._guide.read(text)
        if (name := reading.scenario[k.LESSON]) and state.memory.opened is None:
            state.memory.opened = self._guide.step(name, reading.scenario[k.STEP]).sections or None
        return reading

    def is_quick(self, scenario: Scenario) -> bool:
        return scenario[k.LESSON] != OWN_FILE

    def fill(self, controls: Controls, fragments: Fragments) -> None:
        if controls.scenario[k.LESSON]:
            with suppress(InputError):  # reading the link has already said what is wrong
                fragments["card"] = self._card(controls.scenario)

    def _card(self, scenario: Scenario) -> str:
        name, place, chosen = scenario[k.LESSON], int(scenario[k.STEP]), int(scenario[k.ANSWER])
        lesson = self._guide.lesson(name, place)
        step = lesson.step[place - 1]
        start = _start(step.scene)
        on_scene = scenario.family is start.family
        say, ask = (filled(text, start, scenario if on_scene else None) for text in (step.say, step.ask))
        done = step.is_done(scenario)
        explained = filled(step.explain, step.solved() if step.choices else scenario) if done else ""
        return macro("lesson", "card")(
            lesson=lesson,
            step=step,
            place=place,
            say=_prose(say),
            ask=_prose(ask),
            explain=_prose(explained),
            done=done,
            chosen=step.choices[chosen - 1] if 0 < chosen <= len(step.choices) else "",
            following=self._guide.after(name),
        )


@lru_cache(maxsize=512)
def _prose(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))
