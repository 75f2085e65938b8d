"""Starting the server on a laptop: find a port, say where it is, open the browser."""

import errno
import gc
import ipaddress
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from explorer.base.errors import InputError
from explorer.web.app import create_app
from explorer.web.hosting.network import own_addresses
from explorer.web.hosting.process import tune_process
from explorer.web.hosting.sockets import LONGEST_MESSAGE

_PORTS_TRIED = 50


def launch(app: str, host: str, port: int, open_browser: bool, lessons: Path | None) -> None:
    listener = _listen(host, port)
    bound, used = listener.getsockname()[:2]
    everywhere = ipaddress.ip_address(bound).is_unspecified
    own = "127.0.0.1" if bound == "0.0.0.0" else "[::1]" if everywhere else f"[{host}]" if ":" in host else host

    def shared() -> list[str]:
        return [f"http://{address}:{used}/" for address in (own_addresses() if everywhere else [])]

    tune_process()
    server = create_app(lessons, shared)

    url = f"http://{own}:{used}/?app={app}"
    if port not in (0, used):
        print(f"Port {port} is busy, so this is on {used}.")
    print(f"Prior Explorer is at {url}  (Ctrl+C stops it)", flush=True)
    if everywhere:
        print(f"Students can open {' or '.join(shared())}" if shared() else "No local network was found.", flush=True)
    if open_browser:  # the socket is already listening, so the browser waits for the server
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    gc.freeze()  # or each full collection would walk every imported module, and drop a frame
    # With the usual thresholds a crowd's frames outlive the young collections, and so bring on many full ones.
    # With much higher ones, closed pages would linger in memory.
    gc.set_threshold(10_000, 4, 4)
    config = uvicorn.Config(
        server,
        log_level="warning",
        ws_max_size=4 * LONGEST_MESSAGE,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [*range(port, min(port + _PORTS_TRIED, 65536)), 0]:
        if candidate and _answers(family, candidate):
            continue
        try:
            listener = socket.create_server((host, candidate), family=family, backlog=2048)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise InputError(f"--host must be an address of this machine, not {host}.") from None
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise InputError(f"No port is free on {host}.")


def _answers(family: socket.AddressFamily, port: int) -> bool:
    """macOS and Windows let one program listen on 127.0.0.1 and another on 0.0.0.0, at the same port."""
    with suppress(OSError), socket.socket(family) as probe:
        probe.settimeout(0.2)  # Windows is slow to refuse
        probe.connect(("::1" if family == socket.AF_INET6 else "127.0.0.1", port))
        return True
    return False
