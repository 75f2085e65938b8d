"""What macOS and Windows do differently, imitated."""

import asyncio
import shutil
import socket
import time
from contextlib import ExitStack
from functools import partial

import pytest

from explorer.lessons.library import BUILT_IN, load_lessons
from explorer.web import assets
from explorer.web.hosting import launch, open_files
from tests.clients import Client
from tests.servers import free_port, serving
from tests.web.hosting.test_server import asynchronous, fetch


def crowd(stack, port, size):
    open_files.raise_limit()
    for _ in range(size):
        stack.enter_context(socket.create_connection(("127.0.0.1", port)))


@pytest.mark.slow
@asynchronous
async def test_a_class_gets_in_under_the_limit_that_macos_starts_with(tmp_path):
    with serving(tmp_path, "tests.web.hosting.pretend", "macos") as server, ExitStack() as stack:
        crowd(stack, server.port, 400)
        assert all(await asyncio.gather(*(Client.open(server.socket_url) for _ in range(5))))
        assert "Out of open files" not in server.log.read_text()


@pytest.mark.slow
def test_too_few_files_are_reported_with_the_remedy(tmp_path):
    with serving(tmp_path, "tests.web.hosting.pretend", "few_files") as server, ExitStack() as stack:
        assert "Only 100 files may be open, enough for about 14 visitors" in server.log.read_text()
        assert "Out of open files" not in server.log.read_text()
        crowd(stack, server.port, 120)
        deadline = time.monotonic() + 30
        while "Out of open files" not in server.log.read_text() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert "turned away. Raise the limit (`ulimit -n" in server.log.read_text()


@pytest.mark.slow
def test_the_registrys_types_are_ignored(tmp_path):
    with serving(tmp_path, "tests.web.hosting.pretend", "bad_registry") as server:
        for name, wanted in {"app.js": "text/javascript", "app.css": "text/css", "icon.svg": "image/svg+xml"}.items():
            assert fetch(server.port, f"/{assets.address(name)}")[1].get_content_type() == wanted


def test_a_port_is_not_shared_even_where_the_system_allows_it(monkeypatch):
    monkeypatch.setattr(socket, "create_server", partial(socket.create_server, reuse_port=True))
    port = free_port()
    with launch._listen("127.0.0.1", port) as first, launch._listen("127.0.0.1", port) as second:
        assert first.getsockname()[1] == port != second.getsockname()[1]


@pytest.mark.parametrize("hidden", ["._coin.toml", ".#coin.toml"])
def test_hidden_files_are_not_lessons(tmp_path, hidden):
    shutil.copy(next(BUILT_IN.glob("*.toml")), tmp_path / "coin.toml")
    (tmp_path / hidden).write_bytes(b"\0\5\x16\7\0\2\0\0Mac OS X")
    assert load_lessons(tmp_path).keys() - load_lessons().keys() == {"coin"}
