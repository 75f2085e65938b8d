"""The real server, through real sockets on loopback."""

import asyncio
import functools
import gzip
import http.client
import json
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from explorer.web import assets
from tests.clients import Client
from tests.servers import ROOT, serving


def asynchronous(test):
    """In a thread, away from the event loop that Playwright leaves running. The timeout only ends a hang."""

    @functools.wraps(test)
    def run(*arguments, **named):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, asyncio.wait_for(test(*arguments, **named), 120)).result()

    return run


def fetch(port, path, method="GET", body=None, **headers):
    line = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    line.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    response = line.getresponse()
    return response.status, response.headers, response.read()


def test_it_listens_on_loopback_only(server):
    listening = [c.laddr.ip for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


@pytest.mark.slow
def test_a_busy_port_is_passed_over(server):
    command = [sys.executable, "-m", "explorer", "GAMMA", "--no-browser", "--port", str(server.port)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as second:
        try:
            assert "is busy" in second.stdout.readline()
            port = int(re.search(r":(\d+)/\?app=gamma", second.stdout.readline())[1])
            assert port != server.port and fetch(port, "/")[0] == 200
        finally:
            second.kill()


@pytest.mark.slow
@asynchronous
async def test_shiny_run_serves_the_app(tmp_path):
    with serving(tmp_path, "shiny", "run", "app.py") as running:
        assert fetch(running.port, f"/{assets.address('app.js')}")[0] == 200
        assert "Beta(1.6, 3.4)" in (await Client.open(running.socket_url)).fragments["block-0"]
        assert fetch(running.port, "/export/json", "POST", b"alpha=2&beta=3")[0] == 200  # from a worker process


def test_static_files_are_compressed_and_cached(server):
    path = f"/{assets.address('app.css')}"
    _, headers, packed = fetch(server.port, path, accept_encoding="gzip")
    assert gzip.decompress(packed) == (ROOT / "www/app.css").read_bytes()
    assert fetch(server.port, path, if_none_match=headers["etag"])[0] == 304
    assert fetch(server.port, path.replace("app.", "absent."))[0] == 404
    assert fetch(server.port, "/?_inputs_&x=%7B")[0] == 200


def test_a_large_upload_is_refused_before_it_is_sent(server):
    status, _, body = fetch(server.port, "/data", "POST", content_length="200000000")
    assert (status, b"limit of 100 MB" in body) == (400, True)
    assert fetch(server.port, "/session/x/upload/y", "POST", b"x")[0] == 404


def test_an_export_answers_with_a_file_or_the_cause(server):
    status, headers, body = fetch(server.port, "/export/json", "POST", b"app=gamma")
    assert (status, json.loads(body)["prior"]["mean"], headers.get_filename()) == (200, 3, "prior-gamma.json")
    assert fetch(server.port, "/export/json", "POST", b"mode=9")[::2] == (
        400,
        "Prior mode (mode) must be a number from 0 to 1, not “9”.".encode(),
    )
    assert fetch(server.port, "/export/json", "POST", b"app=beta", origin="http://other.example")[0] == 400


@asynchronous
async def test_another_sites_page_cannot_connect(server):
    with pytest.raises(InvalidStatus, match="403"):
        await Client.open(server.socket_url, origin="http://other.example")
    assert await Client.open(server.socket_url, origin=server.url.rstrip("/"))


@asynchronous
async def test_bad_messages_harm_only_their_sender(server):
    other, sender = await Client.open(server.socket_url), await Client.open(server.socket_url)
    await sender.line.send(json.dumps({"method": "update", "data": {"explorer-edits": {"seq": [], "size": 3}}}))
    assert "mode=0.4" in (await sender.ask(("mode", "0.4"), ("do", "nonsense"), ("nonsense", "")))["link"]
    await sender.line.send(json.dumps({"method": "update", "data": {"x": "x" * 500_000}}))
    with pytest.raises(ConnectionClosed, match="1009"):
        await sender.ask()
    assert "mode=0.7" in (await other.ask(("mode", "0.7")))["link"]


@pytest.mark.slow
@asynchronous
async def test_a_visitor_who_never_reads_stalls_nobody(server):
    line = socket.socket()
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    line.connect(("127.0.0.1", server.port))
    stalled = await Client.open(server.socket_url, "trials=5&posterior=1", sock=line, compression=None)
    other = await Client.open(server.socket_url)
    stalled.line.transport.pause_reading()
    for step in range(2500):  # far more than the sockets' buffers hold
        await stalled.send(("mode", str(step % 100 / 100)))
        if step % 5 == 0:
            assert (await other.ask(("mode", str(step / 1e4))))["link"].endswith(f"mode={step / 1e4:g}")
    stalled.line.transport.abort()


@asynchronous
async def test_an_idle_visitor_hears_nothing_of_the_others(server):
    idle, busy = await Client.open(server.socket_url), await Client.open(server.socket_url)
    await busy.ask(("mode", "0.5"))
    await idle.send()
    assert json.loads(await idle.line.recv())["values"]["explorer-picture"]["seq"] == 2


@asynchronous
async def test_outdated_requests_are_dropped(server):
    client = await Client.open(server.socket_url, "view=plan&curve=width&robust=0.2")
    for size in range(100, 140):
        await client.send(("future", str(size)))
    replies = []
    while client.seq not in replies:
        replies.append((await client.reply())["seq"])
    assert len(replies) < 20


@pytest.mark.slow
@asynchronous
async def test_acknowledged_submissions_survive_a_killed_server(tmp_path):
    with serving(tmp_path) as first:
        host = await Client.open(first.socket_url, "view=class", "f" * 32)
        await host.ask(("my_question", "Q"), ("do", "open_room"))
        room = re.search(r"room=\w+", host.link)[0]
        students = await asyncio.gather(*(Client.open(first.socket_url, room, f"{n:032x}") for n in range(200)))
        await asyncio.gather(*(student.ask(("do", "submit")) for student in students))
        assert all("Submitted" in student.fragments["section-student"] for student in students)
    with serving(tmp_path) as second:
        assert ">200<" in (await Client.open(second.socket_url, host.link, "f" * 32)).fragments["board"]
