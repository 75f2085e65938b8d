"""Serves the page and its scripts from memory, compressed once.

Starlette's GZipMiddleware would compress Shiny's scripts again for each of a hall of students, on the one loop.
"""

import asyncio
import gzip
import hashlib
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Nothing may load from, or be sent to, any other site.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:"
_KINDS = ".js", ".css", ".svg", ".woff2"
_MOST_FILES = 100


@dataclass(frozen=True)
class _File:
    body: bytes
    packed: bytes | None
    headers: dict[str, str]


class CacheStatic:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._files: dict[str, _File] = {}
        self._first_fetch = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_get = scope["type"] == "http" and scope["method"] == "GET"
        path = scope["path"].removeprefix(scope.get("root_path", "")) if is_get else ""
        file = self._files.get(path)
        if not file and (path == "/" or path.endswith(_KINDS)) and len(self._files) < _MOST_FILES:
            async with self._first_fetch:  # a crowd arriving together must not each compress it
                file = self._files.get(path) or await self._fetch(path, scope, receive)
        if not file:
            await self.app(scope, receive, send)
            return
        asked = Headers(scope=scope)
        if asked.get("if-none-match") == file.headers["etag"]:
            response = Response(status_code=304, headers=file.headers)
        elif file.packed and "gzip" in asked.get("accept-encoding", ""):
            response = Response(file.packed, headers=file.headers | {"content-encoding": "gzip"})
        else:
            response = Response(file.body, headers=file.headers)
        await response(scope, receive, send)

    async def _fetch(self, path: str, scope: Scope, receive: Receive) -> _File | None:
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        # Without the query, which Shiny would read as a bookmark, or headers that ask for part of a file.
        bare = {**scope, "query_string": b"", "headers": []}
        bare["path"] = scope["path"].replace("/shiny.js", "/shiny.min.js")  # Shiny ships both, and asks for the larger
        await self.app(bare, receive, keep)
        if messages[0]["status"] != 200:
            return None
        body = b"".join(message.get("body", b"") for message in messages[1:])
        headers = {
            "content-type": Headers(raw=messages[0]["headers"])["content-type"],
            "etag": f'W/"{hashlib.sha256(body).hexdigest()[:20]}"',
            "cache-control": "max-age=31536000, immutable" if path.startswith("/lib/") else "no-cache",
            "vary": "accept-encoding",
            "content-security-policy": _POLICY,
            "x-content-type-options": "nosniff",
            "referrer-policy": "same-origin",
        }
        # Shiny Server adds its scripts to the page's head, which it could not find in a compressed page.
        self._files[path] = _File(body, None if path == "/" else gzip.compress(body), headers)
        return self._files[path]
