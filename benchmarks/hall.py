"""A class of 200 from joining to the published result: python -m benchmarks.hall [words in a row's name]

Each time runs from the lecturer's press until the last student's page is whole. Each class has a new server.
"""

import asyncio
import random
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.common import app, heading, megabytes, row
from explorer.scenario import link
from tests.clients import Client
from tests.servers import Server

STUDENTS = 200
PHONES = ((360, 232), (390, 232), (412, 232))
_LECTURER = "f" * 32
_LONGEST_SECONDS = 300
Prior = Callable[[random.Random], str]


def conjugate(rng: random.Random) -> str:
    return f"alpha={rng.uniform(1, 9):.2f}&beta={rng.uniform(2, 30):.2f}"


def lognormal(rng: random.Random) -> str:
    return f"prior=lognormal:{rng.uniform(-2.5, -0.7):.2f}:{rng.uniform(0.2, 0.9):.2f}&truncate=0:1"


def logit_normal(rng: random.Random) -> str:
    return f"prior=logitnormal:{rng.uniform(-2, 1):.2f}:{rng.uniform(0.3, 1.5):.2f}"


def drawn(rng: random.Random) -> str:
    """Return a shaky hump, with a point at each of the places where a stroke leaves one."""
    peak, width, values = rng.uniform(0.1, 0.6), rng.uniform(0.05, 0.3), np.linspace(0, 1, 51)
    heights = np.exp(-(((values - peak) / width) ** 2))
    points = (f"{x:.2f}:{y * rng.uniform(0.9, 1.1):.2f}" for x, y in zip(values, heights, strict=True))
    return "drawn=" + ",".join(points)


def discrete(rng: random.Random) -> str:
    return "points=" + ",".join(f"{tenths / 10}:{rng.randint(1, 9)}" for tenths in range(11))


def mixture(rng: random.Random) -> str:
    return f"{rng.choice([conjugate, logit_normal])(rng)}&robust=0.2"


def truncated(rng: random.Random) -> str:
    return f"{conjugate(rng)}&truncate=0:{rng.uniform(0.4, 0.9):.2f}"


MIXES: dict[str, Sequence[Prior]] = {
    "Conjugate": [conjugate],
    "A tenth drawn": [drawn, *[conjugate] * 9],
    "Lognormal": [lognormal],
    "Drawn": [drawn],
    "Drawn, with a vague component": [lambda rng: f"{drawn(rng)}&robust=0.2"],
    "Every kind": [conjugate, lognormal, logit_normal, drawn, discrete, mixture, truncated],
}
PLAIN_VIEW = "alpha=2&beta=5&successes=3&trials=9&posterior=1"
SLOW_VIEWS = {
    "Plan, two groups": "groups=2&view=plan&alpha=6&beta=4&b_alpha=4&b_beta=6&threshold=0&future=300",
    "Plan, two groups, logit-normal": "groups=2&view=plan&prior=logitnormal:0.6:0.7&b_alpha=4&b_beta=6&future=200",
    "Plan's width, drawn": f"view=plan&curve=width&width=0.05&future=300&{drawn(random.Random(0))}",
    "Borrowing": "groups=2&view=whatif&question=strength&b_studies=14:60,22:75,9:52&b_robust=0.2"
    "&successes=18&trials=40&b_successes=9&b_trials=38",
    "Gibbs, 20,000 draws": "app=normal&view=gibbs&n=8&sample_mean=2&sample_sd=1.5&draws=20000",
    "A lesson on borrowing": "lesson=borrowing&step=4",
}


class Hall(NamedTuple):
    server: Server
    lecturer: Client
    students: list[Client]
    room: str

    @classmethod
    async def open(cls, server: Server) -> "Hall":
        lecturer = await Client.open(server.socket_url, "view=class", _LECTURER)
        await lecturer.ask_for_all(("my_question", "Left-handed?"), ("do", "open_room"))
        room = f"room={link.pairs(lecturer.link)['room']}"
        students = [Client.open(server.socket_url, room, f"{place:032x}") for place in range(STUDENTS)]
        return cls(server, lecturer, await asyncio.gather(*students), room)

    async def seconds_to_follow(self, *edits: tuple[str, str]) -> float:
        async def follow(student: Client) -> None:
            await student.refreshed()
            await student.ask_for_all(size=random.choice(PHONES))
            assert student.fragments["chart"] and not student.fragments["alerts"], student.fragments["alerts"]

        return await seconds(asyncio.gather(self.lecturer.ask_for_all(*edits), *map(follow, self.students)))


async def seconds(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await asyncio.wait_for(work, _LONGEST_SECONDS)
    return time.perf_counter() - start


class Lecture(NamedTuple):
    joining: float
    submitting: float
    revealing: float
    publishing: float
    megabytes: float


async def lecture(priors: Sequence[Prior]) -> Lecture:
    rng, sizes = random.Random(), []

    async def watch_memory() -> None:
        while True:
            sizes.append(megabytes(server))
            await asyncio.sleep(0.05)

    with app() as server:
        watching, start = asyncio.create_task(watch_memory()), time.perf_counter()
        hall = await Hall.open(server)
        joining = time.perf_counter() - start
        for place, student in enumerate(hall.students):
            student.link = f"{priors[place % len(priors)](rng)}&{hall.room}"
        submitting = await seconds(asyncio.gather(*(student.ask(("do", "submit")) for student in hall.students)))
        assert all("Submitted" in student.fragments["section-student"] for student in hall.students)
        await asyncio.sleep(1)
        revealing = await hall.seconds_to_follow(("do", "stage:revealed"))
        data = ("data1_trials", "50"), ("data1_successes", str(rng.randint(5, 20)))
        publishing = await hall.seconds_to_follow(*data, ("do", "publish"))
        assert all("You are number" in student.fragments["sentence"] for student in hall.students)
        watching.cancel()
    return Lecture(joining, submitting, revealing, publishing, max(sizes))


async def sending(view: str) -> tuple[float, float, float]:
    """Return the seconds that the view takes for one person, that a plain page takes for all, and the view for all."""
    with app() as server:
        await (await Client.open(server.socket_url, "groups=2&view=plan")).ask_for_all()  # SciPy's imports
        alone = await Client.open(server.socket_url)
        alone.link = view
        for_one = await seconds(alone.ask_for_all())
    with app() as server:  # This one has not seen the view, and the lecturer sends it before hers is drawn.
        await (await Client.open(server.socket_url, "groups=2&view=plan")).ask_for_all()
        hall, times = await Hall.open(server), []
        for sent in (PLAIN_VIEW, view):
            hall.lecturer.link = f"{sent}&{hall.room}"
            times.append(await hall.seconds_to_follow(("do", "send")))
            await asyncio.sleep(1)
    return for_one, times[0], times[1]


async def main(words: str = "") -> None:
    heading("Priors (against conjugate ones)", "Join", "Submit", "Reveal", "Publish", "Peak memory")
    plain = await lecture(MIXES["Conjugate"])
    for name, priors in MIXES.items():
        if words in name:
            found = plain if name == "Conjugate" else await lecture(priors)
            times = [f"{own:.1f} s ({own / usual:.1f}×)" for own, usual in zip(found[:4], plain[:4], strict=True)]
            row(name, *times, f"{found.megabytes:.0f} MB ({found.megabytes / plain.megabytes:.1f}×)")
    heading("Sent to everyone", "For one", "A plain page for all", "For all", "Against the sum of those two")
    for name, view in SLOW_VIEWS.items():
        if words in name:
            for_one, plain_page, for_all = await sending(view)
            row(
                name,
                f"{for_one:.2f} s",
                f"{plain_page:.1f} s",
                f"{for_all:.1f} s",
                f"{for_all / (for_one + plain_page):.1f}×",
            )


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
