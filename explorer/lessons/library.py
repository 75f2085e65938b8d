"""The lessons that a server offers, and links to their steps."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path

from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted
from explorer.lessons.calibration import exercise
from explorer.lessons.lesson import Lesson, lesser_slips, parse_lesson
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario

BUILT_IN = Path(__file__).parent / "builtin"
_NO_PART = "More lessons"
_log = logging.getLogger(__name__)


def load_lessons(folder: Path | None = None) -> dict[str, Lesson]:
    """In the order of the course. One of your own replaces a built-in one of the same name, and takes its place."""
    lessons = _in_folder(BUILT_IN)
    for name, lesson in (_in_folder(folder) if folder else {}).items():
        part = lesson.part.strip() or (lessons[name].part if name in lessons else _NO_PART)
        lessons[name] = lesson.model_copy(update={"part": part})
    return {name: lesson for part in parts(lessons).values() for name, lesson in part.items()}


def parts(lessons: Mapping[str, Lesson]) -> dict[str, dict[str, Lesson]]:
    """By their titles, in the order in which they first come up."""
    titles: dict[str, str] = {}
    found: dict[str, dict[str, Lesson]] = {}
    for name, lesson in lessons.items():
        title = titles.setdefault(lesson.part.casefold(), lesson.part or _NO_PART)
        found.setdefault(title, {})[name] = lesson
    return found


def _in_folder(folder: Path) -> dict[str, Lesson]:
    """By file name, less any leading number; but of those that would then share a name, only the last loses it."""
    # Not the ._coin.toml that macOS leaves beside coin.toml on a shared drive.
    paths = [path for path in sorted(folder.glob("*.toml")) if not path.name.startswith(".")]
    last, lessons = {_short_name(path): path for path in paths}, {}
    for path in paths:
        if (other := last[name := _short_name(path)]) is not path:
            name = path.stem.lower()[: k.LESSON.longest]
            name = f"0-{name}"[: k.LESSON.longest] if name in last else name
            _log.warning("%s and %s share a name, so the first is ?lesson=%s.", path.name, other.name, name)
        try:
            lessons[name] = parse_lesson(path.read_text(encoding="utf-8", errors="replace"))
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from None
        for slip in lesser_slips(lessons[name]) if folder != BUILT_IN else ():
            _log.warning("%s: %s", path.name, slip)
    return lessons


def _short_name(path: Path) -> str:
    return (path.stem.lstrip("0123456789-_ ") or path.stem).lower()[: k.LESSON.longest]


def find(lessons: Mapping[str, Lesson], name: str, step: float) -> Lesson:
    lesson = lessons.get(name.lower())
    if not lesson:
        raise InputError(f"There is no lesson {quoted(name)} here. The lessons are {listed(lessons, 'and')}.")
    if step > len(lesson.step):
        raise InputError(f"step must be from 1 to {len(lesson.step)} in this lesson.")
    return lesson


def at_step(scenario: Scenario, name: str, step: float, answer: tuple[float, ...] = ()) -> Scenario:
    """The scene's defaults are written out. They are the lesson's own, and a link with nothing else opens it afresh."""

    def written_out(each: Scenario) -> Scenario:
        prior = () if each.group.follows else each.group.form.keys
        return each.changed({key: each[key] for key in (*prior, *each.family.data.with_units)})

    scene = scenario.with_each_group(written_out) if name else scenario
    return scene.changed({k.LESSON: name, k.STEP: step if step > 1 else None, k.ANSWER: answer or None})


def is_calibration(name: str, lessons: Mapping[str, Lesson]) -> bool:
    """A lecturer's own lesson of that name comes first."""
    return name.lower() == exercise.NAME and exercise.NAME not in lessons


def read_link(text: str, lessons: Callable[[], Mapping[str, Lesson]]) -> link.Reading:
    """A link that names only a lesson and a step opens that step's scene."""
    reading = link.read(text)
    name, place, answer = (reading.scenario[k.LESSON], reading.scenario[k.STEP], reading.scenario[k.ANSWER])
    if not name:
        return reading
    try:
        offered = lessons()
        if is_calibration(name, offered):
            exercise.Round.of(reading.scenario)
            return reading
        step = find(offered, name, place).step[int(place) - 1]
    except InputError as error:
        reading.problems.append(error)
        reading.scenario = at_step(reading.scenario, "", 1)
    else:
        if reading.scenario.values.keys() <= {k.LESSON.name, k.STEP.name}:
            reading.scenario = at_step(step.start(), name, place)
        elif reading.scenario.values.keys() <= {k.LESSON.name, k.STEP.name, k.ANSWER.name}:
            scene = step.solved() if step.outcome(reading.scenario) else step.start()
            reading.scenario = at_step(scene, name, place, answer)
    return reading
