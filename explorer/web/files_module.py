"""Files in and out as a Shiny module. It needs the routes in `hosting/file_routes.py`."""

from htmltools import TagList
from shiny import Inputs, Outputs, Session, module, ui

from explorer.datafiles.limits import MOST_BYTES
from explorer.exports import FORMATS
from explorer.scenario.file_rows import FileTotals
from explorer.web.explorer_module import Explorer
from explorer.web.held import follow_held, input_held
from explorer.web.page.file_dialogs import FileDialogs
from explorer.web.page.protocol import FileSteps
from explorer.web.page.templating import macro


@module.ui
def files_ui() -> TagList:
    return TagList(ui.HTML(macro("dialogs", "dialogs")(FORMATS, MOST_BYTES)), input_held("file_steps"))


@module.server
def files_server(input: Inputs, output: Outputs, session: Session, explorer: Explorer) -> None:
    dialogs = FileDialogs()
    explorer.attach(dialogs)

    def take(file: FileSteps) -> None:
        dialogs.service = FileTotals(file.app, file.steps)

    follow_held(input.file_steps, FileSteps, take)
