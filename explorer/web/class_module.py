"""The class as a Shiny module: an explorer's seat in a room, kept up to date as the room changes."""

from htmltools import TagList
from shiny import Inputs, Outputs, Session, module, ui

from explorer.classroom.seat import Seat
from explorer.scenario import link_keys as k
from explorer.views.explore import CLASS
from explorer.web.explorer_module import Explorer
from explorer.web.held import follow_held, input_held
from explorer.web.page.protocol import Identity
from explorer.web.page.room_screen import RoomScreen
from explorer.web.room_watcher import RoomWatcher


@module.ui
def class_ui() -> TagList:
    return TagList(
        ui.a("Class", href=f"?{k.VIEW.name}={CLASS.tab}", data_do=CLASS.order),
        ui.HTML('<input id="key-file" type="file" hidden>'),
        input_held("identity"),
    )


@module.server
def class_server(input: Inputs, output: Outputs, session: Session, explorer: Explorer, rooms: RoomWatcher) -> None:
    client = session.root_scope().http_conn.client  # type: ignore[attr-defined]
    seat = Seat(rooms.store, client.host if client else "")
    screen = RoomScreen(seat, rooms.shared)
    explorer.attach(screen)
    follow_held(input.identity, Identity, screen.identify)
    rooms.follow(seat, explorer.refresh)
    session.on_ended(lambda: rooms.forget(seat))
