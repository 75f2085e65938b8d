"""Keeps one visitor's websocket from harming another's."""

import asyncio
import contextlib
import time

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from explorer.web.hosting.origins import is_same_origin

LONGEST_MESSAGE = 400_000
_MOST_UNSENT = 4_000_000
_MESSAGES_PER_SECOND = 500
_BURST = 100
_MOST_UNREAD = 8
_SECONDS_AT_THE_DOOR = 0.01
_POLICY, _TOO_BIG = 1008, 1009
_GONE: Message = {"type": "websocket.disconnect", "code": _POLICY}
_PING = '{"method":"ping"}'  # from www/lifeline.js
_PONG: Message = {"type": "websocket.send", "text": '{"pong":true}'}


class GuardSockets:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._door = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await self.app(scope, receive, send)
        elif is_same_origin(Headers(scope=scope)):
            async with self._door:  # one at a time, so that those already here get their turns in between
                await asyncio.sleep(_SECONDS_AT_THE_DOOR)
            await _Socket(receive, send).serve(self.app, scope)
        else:
            await send({"type": "websocket.close", "code": _POLICY})


class _Socket:
    """Shiny sends while it holds the lock that all visitors share, so here a send never waits.

    It does not read while it waits for that lock, so here a task reads ahead and answers pings.
    """

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._outbox: asyncio.Queue[Message] = asyncio.Queue()
        self._inbox: asyncio.Queue[Message] = asyncio.Queue(_MOST_UNREAD)
        self._unsent = 0
        self._allowance, self._checked = float(_BURST), time.monotonic()

    async def serve(self, app: ASGIApp, scope: Scope) -> None:
        reader, writer = asyncio.create_task(self._read()), asyncio.create_task(self._write())
        try:
            await app(scope, self._inbox.get, self.send)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._outbox.join(), 1)
        finally:
            reader.cancel()
            writer.cancel()

    async def _read(self) -> None:
        with contextlib.suppress(OSError, RuntimeError):
            while (message := await self._next())["type"] != "websocket.disconnect":
                if message.get("text") == _PING:
                    await self.send(_PONG)
                else:
                    await self._inbox.put(message)
        await self._inbox.put(_GONE)

    async def _write(self) -> None:
        while True:
            message = await self._outbox.get()
            with contextlib.suppress(OSError, RuntimeError):  # the visitor has gone; `_read` will say so
                await self._send(message)
            self._unsent -= len(message.get("text") or "")
            self._outbox.task_done()

    async def send(self, message: Message) -> None:
        self._unsent += len(message.get("text") or "")
        self._outbox.put_nowait(message)

    async def _next(self) -> Message:
        await self._pace()
        message = await self._receive()
        too_big = len(message.get("text") or message.get("bytes") or "") > LONGEST_MESSAGE
        if too_big or self._unsent > _MOST_UNSENT:
            await self.send({"type": "websocket.close", "code": _TOO_BIG if too_big else _POLICY})
            return _GONE
        self._allowance -= len(message.get("text") or "") / 4000
        return message

    async def _pace(self) -> None:
        now = time.monotonic()
        self._allowance = min(self._allowance + (now - self._checked) * _MESSAGES_PER_SECOND, _BURST) - 1
        self._checked = now
        if self._allowance < 0:
            await asyncio.sleep(-self._allowance / _MESSAGES_PER_SECOND)
