"""Many real websocket clients on loopback, beside the baseline: python -m benchmarks.load"""

import asyncio
import json
import random
import re
import sqlite3
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing, suppress

import numpy as np
import psutil
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.common import FULL_BETA, app, baseline, heading, megabytes, row
from tests.clients import Client
from tests.servers import Server

Move = Callable[[], Awaitable[object]]
_PLOT = {"hidden": False, "width": 1000, "height": 400}


async def our_student(server: Server) -> Move:
    client = await Client.open(server.socket_url, FULL_BETA)
    return lambda: client.ask(("mode", f"{random.random():.4f}"), dragging=True)


async def stock_student(server: Server) -> Move:
    line: ClientConnection = await connect(
        server.socket_url, proxy=None, max_size=None, ping_interval=None, open_timeout=120
    )
    start = {f".clientdata_output_{name}_{key}": value for name in ("chart", "table") for key, value in _PLOT.items()}

    async def ask(method: str, data: dict[str, object]) -> None:
        await line.send(json.dumps({"method": method, "data": data}))
        while '"chart": {"src"' not in str(await line.recv()):
            pass

    await ask("init", {"mode": 0.2, ".clientdata_pixelratio": 1, **start})
    return lambda: ask("update", {"mode": random.random()})


async def rate(students: Sequence[Move], seconds: float) -> float:
    """Updates a second, with everyone asking again as soon as they are answered."""
    start = time.perf_counter()

    async def drag(move: Move) -> int:
        count = 0
        while time.perf_counter() < start + seconds:
            await move()
            count += 1
        return count

    return sum(await asyncio.gather(*map(drag, students))) / (time.perf_counter() - start)


async def p95(students: Sequence[Move], seconds: float, pause: float = 0.5) -> float:
    """In milliseconds. Each student moves every `pause` seconds, or once answered if that is later."""
    lags: list[float] = []
    start = time.perf_counter()

    async def drag(move: Move) -> None:
        due = start + random.uniform(0, pause)
        while due < start + seconds:
            await asyncio.sleep(due - time.perf_counter())
            asked = time.perf_counter()
            await move()
            lags.append(1000 * (time.perf_counter() - asked))
            due = max(due + pause * random.uniform(0.8, 1.2), time.perf_counter())

    await asyncio.gather(*map(drag, students))
    return float(np.quantile(lags, 0.95))


async def cost(server: Server, student: Move) -> float:
    """The server's processor time for one update, in milliseconds."""
    process = psutil.Process(server.process.pid)
    before = sum(process.cpu_times()[:2])
    for _ in range(1500):
        await student()
    return (sum(process.cpu_times()[:2]) - before) / 1.5


async def fetch(server: Server, paths: Sequence[str], method: str = "GET", body: bytes = b"") -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    for path in paths:
        head = f"{method} /{path} HTTP/1.1\r\nHost: x\r\nAccept-Encoding: gzip\r\nContent-Length: {len(body)}\r\n\r\n"
        writer.write(head.encode() + body)
        reply = await reader.readuntil(b"\r\n\r\n")
        assert b" 200 " in reply, reply
        await reader.readexactly(int(re.findall(rb"content-length: (\d+)", reply)[0]))
    writer.close()


async def page_files(server: Server) -> list[str]:
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(b"GET / HTTP/1.0\r\n\r\n")
    return ["", *dict.fromkeys(re.findall(r'(?:src|href)="(lib/[^"]+)"', (await reader.read()).decode()))]


async def arrive(server: Server, paths: Sequence[str]) -> Client:
    await fetch(server, paths)
    return await Client.open(server.socket_url, FULL_BETA)


async def meanwhile(student: Move, work: Awaitable[object]) -> str:
    """How long some work takes, and what one student sees in that time."""
    task, lags, start = asyncio.ensure_future(work), [], time.perf_counter()
    while not task.done():
        asked = time.perf_counter()
        await student()
        lags.append(1000 * (time.perf_counter() - asked))
        await asyncio.sleep(0.016)
    task.result()
    return f"{time.perf_counter() - start:.1f} s | {np.median(lags):.0f} ms | {max(lags):.0f} ms"


async def capacity() -> None:
    with baseline() as stock_server, app() as server:
        students = [await our_student(server)]
        await rate(students, 1)
        alone = await cost(server, students[0])
        students += [await our_student(server) for _ in range(9)]
        stock = [await stock_student(stock_server) for _ in range(10)]
        # In turns, so that both see the same machine.
        stock_rate, our_rate = np.mean([(await rate(stock, 2), await rate(students, 3)) for _ in range(5)], axis=0)
        stock += [await stock_student(stock_server) for _ in range(90)]
        stock_p95 = await p95(stock, 20)
        students += [await our_student(server) for _ in range(90)]
        at_100 = await p95(students, 20)
        students += [await our_student(server) for _ in range(100)]
        at_200, crowded = await p95(students, 20), await cost(server, students[0])
        heading("One process", "Baseline", "Prior Explorer", "Ratio")
        row("Updates a second", f"{stock_rate:.1f}", f"{our_rate:.0f}", f"{our_rate / stock_rate:.0f}×")
        row(
            "Cost of an update, 1 and 200 connected", "", f"{alone:.2f} and {crowded:.2f} ms", f"{crowded / alone:.2f}×"
        )
        row(
            "p95, 100 students at 2 a second", f"{stock_p95:,.0f} ms", f"{at_100:.0f} ms", f"1/{stock_p95 / at_100:.0f}"
        )
        row("p95, 200 students at 2 a second", "", f"{at_200:.0f} ms", "")
        row("Memory, 200 connected", "", f"{megabytes(server):.0f} MB", "")


async def neighbours() -> None:
    with app() as server:
        student = await our_student(server)
        paths = await page_files(server)

        async def come_and_go() -> None:
            for client in await asyncio.gather(*(arrive(server, paths) for _ in range(200))):
                await client.line.close()

        async def flood() -> None:
            client = await Client.open(server.socket_url, FULL_BETA)
            with suppress(TimeoutError):
                await asyncio.wait_for(_flood(client), 3)
            client.line.transport.abort()

        planner = await Client.open(server.socket_url, "view=plan&curve=width&future=100000&robust=0.2")
        report = b"view=plan&judged=0.5:0.3,0.9:0.5&suppose=0.5&threshold=0.3&future=30"
        rows = ("mass\n" + "".join(f"{random.gauss(9, 2):.4f}\n" for _ in range(1_000_000))).encode()
        heading("While others…", "That takes", "A student's median lag", "Worst lag")
        row("200 open the page at once", await meanwhile(student, come_and_go()))
        row("One floods the server", await meanwhile(student, flood()))
        row(
            "One plans a study of 100,000",
            await meanwhile(student, rate([lambda: planner.ask(("mode", f"{random.random():.3f}"))], 3)),
        )
        row("One exports a report", await meanwhile(student, fetch(server, ["export/html"], "POST", report)))
        row(
            "One loads a million rows",
            await meanwhile(student, fetch(server, ["data?link=app%3Dnormal"], "POST", rows)),
        )

        host = await Client.open(server.socket_url, "view=class", "f" * 32)
        await host.ask(("my_question", "Q"), ("do", "open_room"))
        room = re.findall(r"room=\w+", host.link)[0]
        members = [await Client.open(server.socket_url, room, f"{n:032x}") for n in range(200)]
        submissions = (member.ask(("mode", f"{random.random():.3f}"), ("do", "submit")) for member in members)
        row("200 submit priors at once", await meanwhile(student, asyncio.gather(*submissions)))
        await host.ask(("do", "stage:revealed"), ("data1_trials", "50"))
        frames = await rate([lambda: host.ask(("data1_successes", str(random.randrange(50))), dragging=True)], 3)
        await host.ask(("do", "publish"))
        row("200 are shown the class", await meanwhile(student, asyncio.gather(*(member.ask() for member in members))))
        for member in members:
            await member.line.close()
        print(f"\nThe lecturer's chart of 200 priors redraws {frames:.0f} times a second.")

        sizes = []
        for _ in range(12):
            await come_and_go()
            sizes.append(megabytes(server))
        print(f"Memory is {sizes[1]:.0f} MB before, and {sizes[-1]:.0f} MB after, 2,000 more visitors come and go.")


HEAVY = {
    "A pool of 200, interval width": "view=plan&curve=width&future=300&mixture="
    + ",".join(f"1:{random.uniform(2, 30):.1f}:{random.uniform(5, 90):.1f}" for _ in range(200)),
    "Four rare-event betas": "mixture=1:2:40000,1:3:60000,1:1:30000,1:5:90000&view=plan",
    "Two groups, one logit-normal": "groups=2&view=plan&prior=logitnormal:0:1&future=2000",
}


async def light_work(server: Server, paths: Sequence[str]) -> list[float]:
    """The p95, in milliseconds, of each of: a move in Explore, one in Elicit, a lesson's button, and a page load."""
    explore = await our_student(server)
    elicit = await Client.open(server.socket_url, "view=elicit&lowest=0&highest=1&judged=0.25:0.05,0.5:0.3,0.75:0.9")
    lesson = await Client.open(server.socket_url, "lesson=likelihood")

    async def load() -> None:
        await (await arrive(server, paths)).line.close()

    moves: list[Move] = [
        explore,
        lambda: elicit.ask(("judged.1.1", f"{random.uniform(0.2, 0.6):.3f}"), dragging=True),
        lambda: lesson.ask(("do", f"step:{random.randint(1, 4)}")),
        load,
    ]
    return [await p95([move], 5, 0.06) for move in moves]


async def heavy_neighbours() -> None:
    with app() as server:
        paths = await page_files(server)
        host = await Client.open(server.socket_url, "view=class", "f" * 32)
        await host.ask(("my_question", "Q"), ("do", "open_room"))

        async def beside(name: str, link: str, edit: Callable[[], tuple[str, str]]) -> None:
            quiet = await light_work(server, paths)
            users = [await Client.open(server.socket_url, link, f"{n:032x}") for n in range(4)]
            busy = asyncio.gather(*(_keep_asking(user, edit) for user in users))
            loaded = await light_work(server, paths)
            busy.cancel()
            for user in users:
                await user.line.close()
            with suppress(asyncio.CancelledError):
                await busy
            await asyncio.sleep(0.3)
            process = psutil.Process(server.process.pid)
            cells = (f"{now:.0f} ms ({now / before:.1f}×)" for before, now in zip(quiet, loaded, strict=True))
            row(name, *cells, f"{process.cpu_percent(1):.0f}%")

        heading(
            "p95 against a quiet server, with four in", "Explore", "Elicit", "Lesson", "Page load", "Busy once they go"
        )
        for name, link in HEAVY.items():
            await beside(name, link, lambda: ("future", str(random.randint(200, 900))))
        with closing(sqlite3.connect(server.log.parent / "rooms.sqlite", isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            await beside("A room whose file is locked", re.findall(r"room=\w+", host.link)[0], lambda: ("do", "submit"))


async def _keep_asking(user: Client, edit: Callable[[], tuple[str, str]]) -> None:
    while True:
        await user.ask_for_all(edit())


async def _flood(client: Client) -> None:
    for _ in range(100_000):
        await client.send(("mode", f"{random.random():.4f}"))
        await asyncio.sleep(0.0002)


if __name__ == "__main__":
    asyncio.run(capacity())
    asyncio.run(neighbours())
    asyncio.run(heavy_neighbours())
