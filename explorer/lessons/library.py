"""The lessons that a server offers, and links to their steps."""

from collections.abc import Callable, Mapping
from pathlib import Path

from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted
from explorer.lessons.lesson import Lesson, parse_lesson
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario

BUILT_IN = Path(__file__).parent / "builtin"


def load_lessons(folder: Path | None = None) -> dict[str, Lesson]:
    """By file name, less any leading number. One of your own replaces a built-in one of the same name."""
    lessons = {}
    for path in [*sorted(BUILT_IN.glob("*.toml")), *sorted(folder.glob("*.toml") if folder else ())]:
        if path.name.startswith("."):  # such as the ._coin.toml that macOS leaves beside coin.toml on a shared drive
            continue
        try:
            lesson = parse_lesson(path.read_text(encoding="utf-8", errors="replace"))
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from None
        lessons[(path.stem.lstrip("0123456789-_ ") or path.stem).lower()[: k.LESSON.longest]] = lesson
    return lessons


def find(lessons: Mapping[str, Lesson], name: str, step: float) -> Lesson:
    lesson = lessons.get(name.lower())
    if not lesson:
        raise InputError(f"There is no lesson {quoted(name)} here. The lessons are {listed(lessons, 'and')}.")
    if step > len(lesson.step):
        raise InputError(f"step must be from 1 to {len(lesson.step)} in this lesson.")
    return lesson


def at_step(scenario: Scenario, name: str, step: float, answer: float = 0) -> Scenario:
    """The prior is written out, since a link with nothing but a lesson opens the scene afresh."""
    prior = {key.name: scenario[key] for key in scenario.form.keys if name}
    place = {k.LESSON.name: name, k.STEP.name: step if step > 1 else None, k.ANSWER.name: answer or None}
    return link.changed(scenario, prior | place)


def read_link(text: str, lessons: Callable[[], Mapping[str, Lesson]]) -> link.Reading:
    """A link that names only a lesson and a step opens that step's scene."""
    reading = link.read(text)
    name, step = reading.scenario[k.LESSON], reading.scenario[k.STEP]
    if not name:
        return reading
    try:
        lesson = find(lessons(), name, step)
    except InputError as error:
        reading.problems.append(error)
        reading.scenario = at_step(reading.scenario, "", 1)
    else:
        if reading.scenario.values.keys() <= {k.LESSON.name, k.STEP.name}:
            reading.scenario = at_step(lesson.step[int(step) - 1].start(), name, step)
    return reading
