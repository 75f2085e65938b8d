"""Exports and data files. The work runs in other processes, so no visitor waits for it."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

import anyio
from anyio import to_process
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from explorer import jobs
from explorer.datafiles import limits
from explorer.datafiles.choices import Choices
from explorer.errors import InputError
from explorer.exports import FORMATS
from explorer.link import LONGEST_LINK
from explorer.web.sockets import is_same_origin
from explorer.web.templating import macro

T = TypeVar("T")

_WORKERS = anyio.CapacityLimiter(2)
_LARGE_UPLOADS = anyio.Semaphore(2)  # each is held in memory
_SMALL_UPLOAD = 500_000
_MOST_WAITING = 300
_WORK_SECONDS, _UPLOAD_SECONDS = 120, 300
_log = logging.getLogger(__name__)


async def export(request: Request) -> Response:
    format = FORMATS.get(request.path_params["format"])
    if not format:
        return PlainTextResponse(f"The format must be one of {', '.join(FORMATS)}.", 404)
    try:
        text = await _body(request, LONGEST_LINK + 1000, "The link is too long.")
        app, contents = await _in_worker(jobs.export, text.decode(errors="replace"), request.path_params["format"])
    except InputError as error:
        return PlainTextResponse(str(error), 400)
    name = f"prior-{'justification' if format.suffix == 'html' else app}.{format.suffix}"
    return Response(
        contents, media_type=format.media_type, headers={"content-disposition": f'attachment; filename="{name}"'}
    )


async def data(request: Request) -> Response:
    asked = request.query_params
    texts: dict[str, Any] = {
        name: asked.get(name, "") for name in ("sheet", "exposure", "event", "censored", "header", "totals")
    }
    decimal = asked.get("decimal", "") if asked.get("decimal") in ("point", "comma") else ""
    choices = Choices(
        columns=tuple(asked.getlist("columns")), decimal=decimal, draws=asked.get("draws") == "1", **texts
    )
    try:
        length = _declared_length(request, limits.MOST_BYTES, limits.TOO_LARGE)
        async with _LARGE_UPLOADS if length > _SMALL_UPLOAD else anyio.Semaphore(1):
            raw = await _body(request, limits.MOST_BYTES, limits.TOO_LARGE)
            preview = await _in_worker(jobs.preview, raw, asked.get("link", ""), choices, asked.get("known", ""))
    except InputError as error:
        return JSONResponse({"html": macro("preview", "problem")(str(error))}, 400)
    html = macro("preview", "preview")(preview, choices)
    return JSONResponse({"html": html, "link": preview.link, "rows": preview.rows, "said": preview.said})


def _declared_length(request: Request, most: int, too_large: str) -> int:
    length = request.headers.get("content-length", "")
    if not is_same_origin(request.headers) or not length.isdecimal():
        raise InputError("The request must come from this app's own page, and state its length.")
    if int(length) > most:
        raise InputError(too_large)
    return int(length)


async def _body(request: Request, most: int, too_large: str) -> bytes:
    _declared_length(request, most, too_large)
    try:
        with anyio.fail_after(_UPLOAD_SECONDS):
            return await request.body()
    except (TimeoutError, ClientDisconnect):
        raise InputError("The upload did not finish.") from None


async def _in_worker(job: Callable[..., T], *arguments: Any) -> T:
    if _WORKERS.statistics().tasks_waiting > _MOST_WAITING:
        raise InputError("The server is busy with other files. Try again in a minute.")
    try:
        async with _WORKERS:
            with anyio.fail_after(_WORK_SECONDS):
                return await to_process.run_sync(job, *arguments, cancellable=True)
    except InputError:
        raise
    except TimeoutError:
        raise InputError(f"That took more than the limit of {_WORK_SECONDS} seconds.") from None
    except Exception:
        _log.exception("%s failed", job.__name__)
        raise InputError("Something went wrong with that file. Your scenario is unchanged.") from None


ROUTES = [Route("/export/{format}", export, methods=["POST"]), Route("/data", data, methods=["POST"])]
