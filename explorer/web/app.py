"""The app: one explorer, and the modules that add to it."""

from collections.abc import Callable
from pathlib import Path

from shiny import App, Inputs, Outputs, Session

from explorer.classroom.database import default_path
from explorer.classroom.store import Store
from explorer.lessons.library import load_lessons
from explorer.web.class_module import class_server, class_ui
from explorer.web.explorer_module import explorer_server, explorer_ui
from explorer.web.files_module import files_server, files_ui
from explorer.web.hosting.hosted import hosted_app
from explorer.web.lessons_module import lessons_server, lessons_ui
from explorer.web.room_watcher import RoomWatcher
from explorer.web.shell import page_shell


def create_app(own_lessons: Path | None = None, shared: Callable[[], list[str]] = list) -> App:
    """`shared` looks up where students can reach this server, if it was started for that."""
    lessons, rooms = load_lessons(own_lessons), RoomWatcher(Store(default_path()), shared)

    page = page_shell(
        explorer_ui("explorer", whole_page=True),
        files_ui("files"),
        navigation=[lessons_ui("lessons", lessons), class_ui("class")],
    )

    def server(input: Inputs, output: Outputs, session: Session) -> None:
        explorer = explorer_server("explorer")
        files_server("files", explorer)
        lessons_server("lessons", explorer, lessons)
        class_server("class", explorer, rooms)

    return hosted_app(page, server)
