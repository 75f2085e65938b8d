"""Dragging in real Chromium, through a slow network and in a crowd: python -m benchmarks.lecture"""

import asyncio
import multiprocessing
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing.queues import Queue
from multiprocessing.synchronize import Event

import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.common import FULL_BETA, app, heading, row
from tests import chromium
from tests.clients import Client
from tests.servers import SlowLine

STUDENTS = 200
TWO_FRAMES_MS = 1000 / 30
SCENES = {
    "Beta": (FULL_BETA, "mode", "concentration", "trials"),
    "Gamma": ("app=gamma&count=10&units=6&posterior=1", "mode", "rate", "count"),
    "Normal": ("app=normal&n=8&sample_mean=2&posterior=1", "mean", "sd", "sample_mean"),
    "Difference": ("app=effect&mean=0&sd=3&estimate=2&se=1.5&posterior=1", "mean", "sd", "estimate"),
    "Ratio": ("app=ratio&median=1&log_sd=0.4&estimate=0.76&se=0.1&posterior=1", "median", "log_sd", "estimate"),
    "Precision": ("app=precision&n=10&sum_squares=14&posterior=1", "shape", "rate", "sum_squares"),
    "Exponential": ("app=exponential&events=6&time=20&posterior=1", "shape", "rate", "time"),
    "Unknown SD": ("app=normal-gamma&n=8&sample_mean=2&sample_sd=1.5&posterior=1", "mean", "mean_size", "sample_mean"),
    "A lesson": ("lesson=likelihood&step=4", "mode", "concentration", "trials"),
}
# A move counts if it changes the slider's value, and is redrawn if the curves change before the next one that does.
WATCH = """() => {
  const curves = () => [...document.querySelectorAll("#chart .line")].map((line) => line.getAttribute("d")).join();
  let [shown, movedAt, owed] = [curves(), 0, null];
  window.seen = { moves: 0, lags: [], releasedAt: 0, settled: null };
  addEventListener("pointermove", (event) => (movedAt = event.timeStamp), true);
  addEventListener("pointerup", (event) => ([seen.releasedAt, seen.settled] = [event.timeStamp, null]), true);
  new MutationObserver(() => {
    if (shown === (shown = curves()) || owed === null) return;
    seen.lags.push(performance.now() - owed);
    owed = null;
  }).observe(document.getElementById("chart"), { subtree: true, childList: true, attributes: true });
  new MutationObserver(() => {
    if ("idle" in document.body.dataset && seen.releasedAt) seen.settled ??= performance.now() - seen.releasedAt;
  }).observe(document.body, { attributes: true });
  const { get, set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
  for (const box of document.querySelectorAll(".slider [role=spinbutton]")) {
    Object.defineProperty(box, "value", { get, set(text) {
      const isMove = text !== get.call(this) && !seen.releasedAt && owed !== movedAt;
      if (isMove) [seen.moves, owed] = [seen.moves + 1, movedAt];
      set.call(this, text);
    } });
  }
}"""


@dataclass
class Drags:
    moves: int = 0
    lags: list[float] = field(default_factory=list)
    settling: list[float] = field(default_factory=list)
    received: int = 0
    seconds: float = 0

    def cells(self) -> tuple[str, ...]:
        redrawn = sum(lag <= TWO_FRAMES_MS for lag in self.lags) / self.moves
        settling = f"{np.median(self.settling):.0f}; {max(self.settling):.0f} ms"
        return f"{redrawn:.0%}", settling, f"{self.received / 1000 / self.seconds:.0f} KB"


def drags(page: Page, url: str, keys: list[str]) -> Drags:
    """Each is two seconds at 60 moves a second, and starts as a finger's does: with no hovering beforehand."""
    found = Drags()

    def count(frame: str | bytes) -> None:
        found.received += len(frame)

    page.once("websocket", lambda socket: socket.on("framereceived", count))
    page.goto(url)
    page.wait_for_selector("body[data-idle]")
    page.evaluate(WATCH)
    found.received = 0
    for key in keys * 2:
        area, phase = page.locator(f"#range-{key}").bounding_box(), random.randrange(90)
        assert area
        page.evaluate("seen.releasedAt = 0")
        start = time.perf_counter()
        for move in range(120):
            share = 0.15 + 0.8 * abs((move + phase) % 90 - 45) / 45
            page.mouse.move(area["x"] + area["width"] * share, area["y"] + area["height"] / 2)
            if not move:
                page.mouse.down()
            time.sleep(max(start + (move + 1) / 60 - time.perf_counter(), 0))
        page.mouse.up()
        found.seconds += time.perf_counter() - start
        page.mouse.move(0, 0)
        found.settling.append(page.wait_for_function("seen.settled", polling=50).json_value())
    found.moves, found.lags = page.evaluate("[seen.moves, seen.lags]")
    return found


async def student(url: str, ready: Event, stop: Event, settling: list[float]) -> None:
    """As www/channel.js: drags of 1 to 3 s, half a second to a second and a half apart, each with a new sweep."""
    client = await Client.open(url, FULL_BETA)
    size = random.choice([(360, 232), (390, 232), (412, 232), (959, 416)])
    await client.ask(size=size)
    while not ready.is_set():
        await asyncio.sleep(0.1)
    while not stop.is_set():
        await asyncio.sleep(random.uniform(0.5, 1.5))
        key, low, high, step = track = random.choice([("mode", 0, 1, 0.01), ("concentration", 2, 10, 0.1)])
        asked = time.perf_counter()
        let_go = asked + random.uniform(1, 3)
        pause = (await client.ask(size=size, dragging=True, only_pointer=True, sweep=[track]))["pause"] / 1000
        while True:
            await asyncio.sleep(min(asked + pause, let_go) - time.perf_counter())
            edit, asked = (key, f"{round(random.uniform(low, high) / step) * step:.2f}"), time.perf_counter()
            if asked >= let_go - 0.002:
                break
            pause = (await client.ask(edit, size=size, dragging=True, swept=True))["pause"] / 1000
        await client.ask(edit, size=size)
        settling.append(1000 * (time.perf_counter() - let_go))


def hall(url: str, ready: Event, stop: Event, results: "Queue[list[float]]") -> None:
    settling: list[float] = []

    async def everyone() -> None:
        asyncio.get_running_loop().call_later(STUDENTS * 0.03, ready.set)
        await asyncio.wait_for(asyncio.gather(*(student(url, ready, stop, settling) for _ in range(STUDENTS))), 400)

    asyncio.run(everyone())
    results.put(settling)


@contextmanager
def crowd(url: str, server: psutil.Process) -> Iterator[None]:
    context = multiprocessing.get_context("spawn")
    ready, stop, results = context.Event(), context.Event(), context.Queue()
    process = context.Process(target=hall, args=(url, ready, stop, results), daemon=True)
    process.start()
    ready.wait(60)
    server.cpu_percent()
    yield
    busy = server.cpu_percent()
    stop.set()
    middle, late, worst = np.quantile(settling := results.get(timeout=60), [0.5, 0.95, 1])
    print(
        f"\nIn their {len(settling):,} drags the {STUDENTS} had their figures {middle:.0f} ms after letting go", end=""
    )
    print(f" (p95 {late:.0f} ms, worst {worst:.0f} ms). The server used {busy:.0f}% of a core.")


def main() -> None:
    columns = "Redrawn within two frames", "Figures after letting go: median; worst", "Received each second"
    with sync_playwright() as playwright, app() as server:
        page = chromium.launch(playwright).new_page(viewport={"width": 1366, "height": 768})
        slow = SlowLine(server.port, 0.05)
        heading("On loopback", *columns)
        row("Beta", *drags(page, f"{server.url}?{FULL_BETA}", ["mode"]).cells())
        heading("With a 100 ms round trip", *columns)
        for name, (query, *keys) in SCENES.items():
            row(name, *drags(page, f"{slow.url}?{query}", keys).cells())
        with crowd(server.socket_url, psutil.Process(server.process.pid)):
            heading(f"The same, while {STUDENTS} drag", *columns)
            for name, (query, *keys) in SCENES.items():
                row(name, *drags(page, f"{slow.url}?{query}", keys).cells())


if __name__ == "__main__":
    main()
