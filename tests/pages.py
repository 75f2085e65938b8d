"""A page without a browser or Shiny: it sends requests straight to an editor and a painter, and keeps the fragments."""

import html
import re
from copy import deepcopy
from functools import cache
from uuid import uuid4

from explorer.base import sharing
from explorer.classroom.database import default_path
from explorer.classroom.seat import Seat
from explorer.classroom.store import Store
from explorer.lessons.guide import Guide
from explorer.lessons.library import load_lessons
from explorer.scenario import link
from explorer.web.page.editor import Editor
from explorer.web.page.file_dialogs import FileDialogs
from explorer.web.page.lesson_card import LessonCard
from explorer.web.page.painter import Painter
from explorer.web.page.protocol import Identity, Request
from explorer.web.page.room_screen import RoomScreen

lessons = cache(load_lessons)


def own_store():
    return Store(default_path())


class Page:
    def __init__(self, query="", secret="a", lesson_file="", shared=(), address="http://127.0.0.1/", keys=()):
        self.secret, self.lesson_file, self.files = secret.rjust(32, "0"), lesson_file, FileDialogs()
        self.identity, self.shared = Identity(secret=self.secret, address=address, keys=keys), shared
        self.link, self.memory, self.fragments, self.history = query, {}, {}, []
        self.reconnect().send()

    def send(self, *edits, follow=True, **more):
        self.request = Request(seq=1, id=uuid4().hex, link=self.link, memory=self.memory, edits=list(edits), **more)
        return self._answer(deepcopy(self.request), follow)

    def repeat(self):
        """The reply was lost, so the browser sends the same request on a new connection."""
        return self.reconnect()._answer(deepcopy(self.request), follow=True)

    def _answer(self, request, follow):
        frame = self.editor.apply(request)
        self.reply = self.painter.without_repeats(frame, self.painter.draw(frame, None))
        self.history += self.reply.get("replaced", [])
        self.fragments |= self.reply["fragments"]
        self.link, self.memory = self.reply.get("link", self.link), self.reply.get("memory", self.memory)
        return self.send() if self.reply.get("more") and follow else self

    def reconnect(self):
        """The browser keeps its link and memory, and another process answers from now on."""
        for results in sharing.CACHES:  # or a page could never disagree with another
            results.clear()
        self.seat = Seat(own_store(), "127.0.0.1")
        room = RoomScreen(self.seat, lambda: list(self.shared))
        room.identify(self.identity)
        companions = [self.files, LessonCard(Guide(lessons(), self.lesson_file)), room]
        self.editor, self.painter = Editor(companions), Painter(companions)
        return self

    def catch_up(self):
        """What the server's watcher does for a page in a room."""
        seat = self.seat
        if seat.progress:
            seat.store.record([(seat.code, seat.owner, seat.progress)])
        seat.room = seat.store.current([seat.code])[seat.code]
        return self.send()

    def press(self, label):
        screen = self.html("controls") + self.html("card") + self.html("board") + self.html("examples")
        screen += self.html("report-choices") + self.html("sentence")
        (order,) = re.findall(rf'data-do="([^"]*)"(?:[^>]*>|[^>]*aria-label="){re.escape(label)}[<"]', screen)
        return self.do(*html.unescape(order).split(" "))

    def back(self):
        """As www/room.js, it does not forget which of the room's moves it has followed."""
        earlier = self.history.pop()
        then, now = (memory.get("modules", {}).get("class", {}) for memory in (earlier["memory"], self.memory))
        followed = {name: now[name] for name in ("turn", "stage") if name in now}
        self.link, self.memory = earlier["link"], earlier["memory"] | {"modules": {"class": then | followed}}
        return self.send()

    def do(self, *actions):
        return self.send(*(("do", action) for action in actions))

    def type(self, **texts):
        return self.send(*((name, str(text)) for name, text in texts.items()), typed=True)

    def type_data(self, **texts):
        """In the lecturer's boxes for the question that is on her screen."""
        return self.type(**{self._data_prefix + name: text for name, text in texts.items()})

    def data_boxes(self):
        """The texts in those boxes, by link key."""
        found = re.findall(rf'id="box-{self._data_prefix}(\w+)"[^>]* data-text="([^"]*)"', self.html("controls"))
        return {name: text for name, text in found if name != "limit"}

    @property
    def _data_prefix(self):
        return re.search(r'data-key="(data\d+_)', self.html("controls"))[1]

    def stroke(self, *points):
        """On the chart, through these places on its axes."""
        chart = self.painter._sheet.charts[0]
        return self.draw([(chart.x.share(x), chart.y.share(y)) for x, y in points])

    def draw(self, places, every=1):
        """Draw through these shares of the plot, as `www/pen.js` does when one move in `every` is sent."""
        order = re.search('data-pad="([^"]+)"', self.html("chart"))[1]
        path = [places[0], *places]
        for count in [*range(2, len(path), every), len(path)]:
            numbers = ",".join(f"{share:.4f}" for place in path[:count] for share in place)
            prefix = "stroke:" if count == 2 else ""
            self.send(("do", f"{prefix}{order},{places[0][0]:.4f},{numbers}"), dragging=True, drawing=True)
        return self.send()

    def html(self, slot):
        return re.sub(r'<div id="([^"]+)" data-slot></div>', lambda found: self.html(found[1]), self.fragments[slot])

    def text(self, *slots):
        slots = slots or ("alerts", "chart", "read-out", "board", "sentence", "more-charts", "blocks", "card")
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", " ".join(map(self.html, slots)))).split())

    def box(self, name):
        """The text in a box, or None if it is not on the page."""
        found = re.search(
            rf'id="box-{re.escape(name)}"[^>]* data-text="([^"]*)"', self.html("controls") + self.html("card")
        )
        return found and html.unescape(found[1])

    def given(self):
        """The link's values. An empty one only says that a box is still blank."""
        return {name: text for name, text in link.pairs(self.link).items() if text}

    @property
    def scenario(self):
        return link.parse(self.link)
