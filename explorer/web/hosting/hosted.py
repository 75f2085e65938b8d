"""A Shiny app with our routes and guards."""

from collections.abc import Callable

from htmltools import Tag
from shiny import App, Inputs, Outputs, Session
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from explorer.web.hosting.file_routes import ROUTES
from explorer.web.hosting.sockets import GuardSockets
from explorer.web.hosting.static import CacheStatic


def hosted_app(page: Tag, server: Callable[[Inputs, Outputs, Session], None]) -> App:
    def guarded(input: Inputs, output: Outputs, session: Session) -> None:
        session.set_message_handler("uploadInit", None)  # Shiny's own uploads have no size limit
        server(input, output, session)

    app = App(page, guarded)
    app.sanitize_errors = True
    no_session_files = Route("/session/{rest:path}", PlainTextResponse("Not found", 404))
    app.starlette_app.routes[:0] = [*ROUTES, no_session_files]
    app.starlette_app.user_middleware[:0] = [Middleware(GuardSockets), Middleware(CacheStatic)]
    return app
