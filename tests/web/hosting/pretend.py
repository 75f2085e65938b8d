"""Serves the app as if on another machine: `python -m tests.web.hosting.pretend NAME --port N`."""

import mimetypes
import resource
import sys

import uvicorn
from shiny import reactive
from starlette.responses import Response
from starlette.routing import Route

from explorer import cli


def macos():
    """256 open files, under a hard limit that is called infinite and is not."""
    get, put = resource.getrlimit, resource.setrlimit
    hard = get(resource.RLIMIT_NOFILE)[1]

    def setrlimit(kind, limits):
        if not 0 < limits[0] <= 10240:
            raise ValueError("current limit exceeds maximum limit")
        put(kind, (limits[0], hard))

    put(resource.RLIMIT_NOFILE, (256, hard))
    resource.getrlimit, resource.setrlimit = lambda kind: (get(kind)[0], resource.RLIM_INFINITY), setrlimit


def few_files():
    resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))


def bad_registry():
    for suffix in (".js", ".css", ".svg"):
        mimetypes.add_type("application/x-editor", suffix)


def busy():
    """POST /hold takes the lock that Shiny's visitors share, until POST /release."""
    from app import app

    async def hold(request):
        await reactive.lock().acquire()
        return Response()

    async def release(request):
        reactive.lock().release()
        return Response()

    app.starlette_app.routes[:0] = [Route(f"/{step.__name__}", step, methods=["POST"]) for step in (hold, release)]
    uvicorn.run(app, port=int(sys.argv[-1]), log_level="warning")


if __name__ == "__main__":
    globals()[sys.argv[1]]()
    sys.argv[1] = "--no-browser"
    cli.main()
