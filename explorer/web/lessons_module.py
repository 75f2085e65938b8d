"""Lessons as a Shiny module: their menu, and a card beside an explorer."""

from collections.abc import Mapping

from htmltools import TagList
from shiny import Inputs, Outputs, Session, module, ui

from explorer.lessons.calibration import exercise
from explorer.lessons.guide import Guide
from explorer.lessons.lesson import Lesson
from explorer.lessons.library import is_calibration, parts
from explorer.web.explorer_module import Explorer
from explorer.web.held import follow_held, input_held
from explorer.web.page.lesson_card import LessonCard
from explorer.web.page.protocol import LessonFile
from explorer.web.page.templating import macro


@module.ui
def lessons_ui(lessons: Mapping[str, Lesson]) -> TagList:
    calibration = exercise if is_calibration(exercise.NAME, lessons) else None
    return TagList(ui.HTML(macro("lesson", "menu")(parts(lessons), calibration)), input_held("lesson_file"))


@module.server
def lessons_server(
    input: Inputs, output: Outputs, session: Session, explorer: Explorer, lessons: Mapping[str, Lesson]
) -> None:
    guide = Guide(lessons)
    explorer.attach(LessonCard(guide))

    def take(file: LessonFile) -> None:
        guide.own_file = file.text or "\n" * ("text" in file.model_fields_set)  # an empty file is still a file

    follow_held(input.lesson_file, LessonFile, take)
