"""Exports and data files. The work runs in other processes, so no visitor waits for it."""

import asyncio
import json
import logging
import secrets
import sys
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import quote

import anyio
from anyio import to_process, to_thread
from cachetools import LRUCache
from pydantic import TypeAdapter
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from explorer.base.errors import InputError
from explorer.datafiles import limits
from explorer.datafiles.choices import Choices
from explorer.exports import FORMATS
from explorer.jobs.answers import answered
from explorer.jobs.exporting import exported
from explorer.jobs.options import split
from explorer.jobs.preview import preview
from explorer.scenario.link import LONGEST_LINK
from explorer.web.hosting.origins import is_same_origin
from explorer.web.page.templating import macro

T = TypeVar("T")

_CHOICES = TypeAdapter(Choices)
_WORKERS = anyio.CapacityLimiter(2)
_LARGE_UPLOADS = anyio.Semaphore(2)  # each is held in memory
_SMALL_UPLOAD = 500_000
# The files whose dialogs are open. Each counts as a small upload at least, which bounds their number too.
_UPLOADS = LRUCache[str, bytes](2 * limits.MOST_BYTES, getsizeof=lambda raw: max(len(raw), _SMALL_UPLOAD))
_HELD_SECONDS = 300
_MOST_WAITING = 300
_WORK_SECONDS, _UPLOAD_SECONDS = 120, 300
_log = logging.getLogger(__name__)


async def export(request: Request) -> Response:
    format = FORMATS.get(request.path_params["format"])
    if not format:
        return PlainTextResponse(f"The format must be one of {', '.join(FORMATS)}.", 404)
    try:
        text = await _body(request, LONGEST_LINK + 1000, "The link is too long.")
        app, contents, notice = await _in_worker(exported, text.decode(errors="replace"), request.path_params["format"])
    except InputError as error:
        return PlainTextResponse(str(error), 400, {"x-refused": "1"})  # so the page can tell it from a proxy's
    name = f"prior-{'justification' if format.suffix == 'html' else app}.{format.suffix}"
    headers = {"content-disposition": f'attachment; filename="{name}"', "x-notice": quote(notice)}
    return Response(contents, media_type=format.media_type, headers=headers)


async def data(request: Request) -> Response:
    """Read a file for the dialog. Its first request brings the file, and later ones only the key to it."""
    asked = request.query_params
    key = asked.get("key", "")
    try:
        choices = _choices(asked)
        length = _declared_length(request, limits.MOST_BYTES, limits.TOO_LARGE)
        async with _LARGE_UPLOADS if max(length, len(_UPLOADS.get(key, b""))) > _SMALL_UPLOAD else anyio.Semaphore(1):
            raw = _UPLOADS.get(key) if key else await _body(request, limits.MOST_BYTES, limits.TOO_LARGE)
            if raw is None:
                return Response(status_code=HTTPStatus.GONE)  # The page then sends the file again.
            key = key or _hold(raw)
            name, query, known = (asked.get(part, "") for part in ("name", "link", "known"))
            shown = await _in_worker(preview, raw, name, query, choices, known)
    except InputError as error:
        return JSONResponse({"html": macro("preview", "problem")(str(error))}, 400)
    html = await to_thread.run_sync(macro("preview", "preview"), shown)
    reading = {"link": shown.link, "orders": shown.orders, "steps": shown.steps, "summary": shown.summary}
    return JSONResponse({"html": html, "key": key, "choices": asdict(shown.choices), **reading})


async def forget(request: Request) -> Response:
    _UPLOADS.pop(request.query_params.get("key", ""), None)
    return Response(status_code=HTTPStatus.NO_CONTENT)


def _hold(raw: bytes) -> str:
    """Keep a file in memory for a few minutes, under a key that only its sender is told."""
    key = secrets.token_urlsafe()
    _UPLOADS[key] = raw
    asyncio.get_running_loop().call_later(_HELD_SECONDS, _UPLOADS.pop, key, None)
    return key


def _choices(asked: Mapping[str, str]) -> Choices:
    """Return the choices made so far, with the answers since then, and with any texts that have just been typed."""
    lists = [name for name in ("columns", "where", "missing") if name in asked]
    typed: dict[str, Any] = {name: split(asked[name]) if asked[name].strip() else () for name in lists}
    try:
        choices = _CHOICES.validate_json(asked.get("choices", "{}"))
        for answer in json.loads(asked.get("answers", "[]")):
            choices = _CHOICES.validate_python(asdict(answered(choices, answer)))
    except (ValueError, TypeError, LookupError, AttributeError):
        raise InputError("The choices could not be read. Choose the file again.") from None
    return replace(choices, rows=asked.get("rows", choices.rows), **typed)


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
        raise InputError("The upload did not finish. Check your connection, and try again.") from None


async def _in_worker(job: Callable[..., T], *arguments: Any) -> T:
    if _WORKERS.statistics().tasks_waiting > _MOST_WAITING:
        raise InputError("The server is busy with other files. Try again in a minute.")
    # A worker would run the main script again, which `python -m shiny` and Shiny Server's adapter cannot bear.
    vars(sys.modules["__main__"]).pop("__file__", None)
    try:
        async with _WORKERS:
            with anyio.fail_after(_WORK_SECONDS):
                return await to_process.run_sync(job, *arguments, cancellable=True)
    except InputError:
        raise
    except TimeoutError:
        raise InputError(
            f"That took more than the server's limit of {_WORK_SECONDS} seconds. "
            "Try again, or use the command “prior-explorer export”, which has no limit."
        ) from None
    except (anyio.BrokenWorkerProcess, MemoryError):
        _log.error("%s lost its worker process", job.__name__)
        raise InputError(
            "The server's work on that file was cut short, perhaps for lack of memory. Try again."
        ) from None
    except Exception:
        _log.exception("%s failed", job.__name__)
        raise InputError(
            "A fault in Prior Explorer stopped that file. Your scenario is unchanged; the server's log says more."
        ) from None


ROUTES = [
    Route("/export/{format}", export, methods=["POST"]),
    Route("/data", data, methods=["POST"]),
    Route("/data", forget, methods=["DELETE"]),
]
