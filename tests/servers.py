"""Real servers on loopback, and a slow line to one. The tests and the benchmarks share them."""

import asyncio
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Server:
    port: int
    process: subprocess.Popen[bytes]
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/"

    @property
    def socket_url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/websocket/"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(folder: Path, *command: str, port: int = 0) -> Iterator[Server]:
    """Runs `python -m COMMAND --port N`, by default the app, with its rooms in `folder`."""
    port, log = port or free_port(), folder / f"server-{time.monotonic_ns()}.log"
    arguments = [sys.executable, "-m", *(command or ("explorer", "--no-browser")), "--port", str(port)]
    environment = os.environ | {"PRIOR_EXPLORER_DATA": str(folder), "TMPDIR": str(folder)}
    with log.open("wb") as output:
        process = subprocess.Popen(arguments, cwd=ROOT, env=environment, stdout=output, stderr=output)
    try:
        _wait_for(port, process, log)
        yield Server(port, process, log)
    finally:
        process.kill()
        process.wait()


def _wait_for(port: int, process: subprocess.Popen[bytes], log: Path) -> None:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), 30) as line:
            line.sendall(b"GET / HTTP/1.0\r\n\r\n")
            if line.recv(1):
                return
        time.sleep(0.05)
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")


class SlowLine:
    """Forwards a port with a delay each way, and can drop every connection, go quiet, or refuse websockets."""

    def __init__(self, target: int, one_way_seconds: float = 0) -> None:
        self._target, self.delay = target, one_way_seconds
        self._writers: list[asyncio.StreamWriter] = []
        self._frozen: set[asyncio.StreamWriter] = set()
        self.refuses_sockets = False
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        opening = asyncio.start_server(self._connect, "127.0.0.1", 0)
        self._server = asyncio.run_coroutine_threadsafe(opening, self._loop).result()
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/"

    def drop(self) -> None:
        for writer in self._writers:
            self._loop.call_soon_threadsafe(writer.transport.abort)

    def freeze(self) -> None:
        """As when a phone leaves the network: nothing more arrives on today's connections, not even their end."""
        self._frozen = set(self._writers)

    def close(self) -> None:
        self.drop()
        self._loop.call_soon_threadsafe(self._server.close)

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target)
        self._writers += [writer, far_writer]
        await asyncio.gather(self._pump(reader, far_writer), self._pump(far_reader, writer), return_exceptions=True)

    async def _pump(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while chunk := await reader.read(1 << 16):
            if self.refuses_sockets and chunk.startswith(b"GET /websocket/"):
                break
            if writer not in self._frozen:
                self._loop.call_later(self.delay, writer.write, chunk)
        if writer not in self._frozen:
            self._loop.call_later(self.delay, writer.close)
