"""A real websocket client that speaks as the page does."""

import json
from typing import Any

from websockets.asyncio.client import ClientConnection, connect


class Client:
    def __init__(self, line: ClientConnection, link: str) -> None:
        self.line, self.link = line, link
        self.memory: dict[str, Any] = {}
        self.fragments: dict[str, str] = {}
        self.seq = 0

    @classmethod
    async def open(cls, url: str, link: str = "", secret: str = "", **options: Any) -> "Client":
        client = cls(await connect(url, proxy=None, open_timeout=60, max_size=None, **options), link)
        await client.line.send(json.dumps({"method": "init", "data": {"class-identity": {"secret": secret}}}))
        await client.ask()
        return client

    async def send(self, *edits: tuple[str, str], **more: Any) -> None:
        self.seq += 1
        request = {"seq": self.seq, "link": self.link, "memory": self.memory, "edits": edits, **more}
        await self.line.send(json.dumps({"method": "update", "data": {"explorer-edits": request}}))

    async def reply(self) -> dict[str, Any]:
        while not (reply := json.loads(await self.line.recv()).get("values", {}).get("explorer-picture")):
            pass
        return reply

    async def refreshed(self) -> None:
        """Wait until the server says that the page is out of date."""
        while "prior-explorer-refresh" not in str(await self.line.recv()):
            pass

    async def ask_for_all(self, *edits: tuple[str, str], **more: Any) -> None:
        """Go on asking for as long as the server has more to show."""
        reply = await self.ask(*edits, **more)
        while reply.get("more"):
            reply = await self.ask(**more)

    async def ask(self, *edits: tuple[str, str], **more: Any) -> dict[str, Any]:
        await self.send(*edits, **more)
        while True:
            reply = await self.reply()
            self.fragments |= reply["fragments"]
            if reply["seq"] == self.seq:
                self.link, self.memory = reply.get("link", self.link), reply.get("memory", self.memory)
                return reply
