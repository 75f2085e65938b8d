"""Puts the app together."""

import mimetypes
import sys
from importlib.util import find_spec
from pathlib import Path

from shiny import App, Inputs, Outputs, Session, ui
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from explorer.classroom.store import Store, default_path
from explorer.datafiles.limits import MOST_BYTES
from explorer.exports import FORMATS
from explorer.lessons.library import load_lessons
from explorer.web.hosting import quiet_flush
from explorer.web.hosting.file_routes import ROUTES
from explorer.web.hosting.sockets import GuardSockets
from explorer.web.hosting.static import CacheStatic
from explorer.web.page.templating import macro
from explorer.web.room_watcher import RoomWatcher
from explorer.web.server import explorer_server
from explorer.web.services import Services

_PACKAGE = Path(__file__).resolve().parent.parent
WWW = _PACKAGE / "www" if (_PACKAGE / "www").is_dir() else _PACKAGE.parent / "www"  # a wheel, or a checkout


def create_app(lessons: Path | None = None, shared_address: str = "") -> App:
    quiet_flush.install()
    sys.setswitchinterval(0.0005)  # how long a working thread can keep the loop waiting, each time
    if not find_spec("opentelemetry.sdk"):
        # Shiny tries this import three times for every message; None makes it fail without searching the disk.
        sys.modules["opentelemetry.sdk.trace"] = None  # type: ignore[assignment]
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    store = Store(default_path())
    services = Services(load_lessons(lessons), store, RoomWatcher(store), shared_address)

    def server(input: Inputs, output: Outputs, session: Session) -> None:
        session.allow_reconnect("force")
        session.set_message_handler("uploadInit", None)  # Shiny's own uploads have no size limit
        client = session.http_conn.client  # type: ignore[attr-defined]
        explorer_server("page", services, client.host if client else "")

    modules = sorted(path.name for path in WWW.glob("*.js"))
    app = App(ui.page_html(macro("shell", "shell")(FORMATS, modules, MOST_BYTES)), server, static_assets={"/www": WWW})
    app.sanitize_errors = True
    no_session_files = Route("/session/{rest:path}", PlainTextResponse("Not found", 404))
    app.starlette_app.routes[:0] = [*ROUTES, no_session_files]
    app.starlette_app.user_middleware[:0] = [Middleware(GuardSockets), Middleware(CacheStatic)]
    return app
