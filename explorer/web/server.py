"""The Shiny server module. One serves every family and view, because the page is a function of its link."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pydantic import ValidationError
from shiny import Inputs, Outputs, Session, module, reactive

from explorer.web.page.protocol import Belongings, Request
from explorer.web.services import Services
from explorer.web.visit import Visit

# Few, because they share the interpreter with the loop that serves every other visitor.
_THREADS = ThreadPoolExecutor(2, "visit")


@module.server
def explorer_server(input: Inputs, output: Outputs, session: Session, services: Services, client: str) -> None:
    visit = Visit(services, client)
    started = False
    newest: tuple[Request, Belongings] | None = None
    worker: asyncio.Task[None] | None = None

    @reactive.calc
    def belongings() -> Belongings:
        try:
            return Belongings.model_validate(input.belongings() if "belongings" in input else {})
        except ValidationError:
            return Belongings()

    @reactive.effect
    async def recompute() -> None:
        nonlocal newest, worker, started
        # On reconnecting, Shiny repeats the last request; an action in it must not be done twice.
        repeated, started = not started, True
        sent = input.request()
        if repeated:
            return
        with reactive.isolate():
            held = belongings()
        try:
            request = Request.model_validate(sent)
        except ValidationError:
            await session.send_custom_message("page", {"unreadable": True})
            return
        if worker is None and visit.is_quick(request):
            await send(visit.respond(request, held))
        else:
            # Shiny holds one lock for all visitors until this returns, so slow work goes elsewhere.
            newest = request, held
            worker = worker or asyncio.create_task(work())

    async def work() -> None:
        nonlocal newest, worker
        try:
            while newest:
                job, newest = newest, None
                await send(await asyncio.get_running_loop().run_in_executor(_THREADS, visit.respond, *job))
        finally:
            worker = None

    async def send(reply: dict[str, Any]) -> None:
        await session.send_custom_message("page", reply)
        services.watcher.follow(visit.room.seat, ask_for_refresh)

    async def ask_for_refresh() -> None:
        await session.send_custom_message("refresh", {})

    @session.on_ended
    def _() -> None:
        nonlocal newest
        newest = None
        if worker:
            worker.cancel()
        services.watcher.forget(visit.room.seat)
