"""A page without a browser: it sends requests straight to a Visit and keeps the fragments."""

import html
import re
from functools import cache

from explorer.classroom.store import Store, default_path
from explorer.lessons.library import load_lessons
from explorer.scenario import link
from explorer.web.page.protocol import Belongings, Request
from explorer.web.room_watcher import RoomWatcher
from explorer.web.services import Services
from explorer.web.visit import Visit

lessons = cache(load_lessons)


def services():
    store = Store(default_path())
    return Services(lessons(), store, RoomWatcher(store), "")


class Page:
    def __init__(self, query="", shared=None, secret="a", **belongings):
        self.visit = Visit(shared or services(), "127.0.0.1")
        self.belongings = Belongings(secret=secret.rjust(32, "0"), address="http://127.0.0.1/", **belongings)
        self.link, self.memory, self.fragments = query, {}, {}
        self.send()

    def send(self, *edits, **more):
        request = Request(seq=1, link=self.link, memory=self.memory, edits=list(edits), **more)
        self.reply = self.visit.respond(request, self.belongings)
        self.fragments |= self.reply["fragments"]
        self.link, self.memory = self.reply.get("link", self.link), self.reply.get("memory", self.memory)
        return self

    def reconnect(self):
        """The browser keeps its link and memory, and another process answers from now on."""
        self.visit = Visit(services(), "127.0.0.1")
        return self

    def do(self, *actions):
        return self.send(*(("do", action) for action in actions))

    def type(self, **texts):
        return self.send(*((name, str(text)) for name, text in texts.items()))

    def html(self, slot):
        return re.sub(r'<div id="([^"]+)" data-slot></div>', lambda found: self.html(found[1]), self.fragments[slot])

    def text(self, *slots):
        slots = slots or ("alerts", "chart", "read-out", "board", "sentence", "more-charts", "blocks", "card")
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", " ".join(map(self.html, slots)))).split())

    def box(self, name):
        """The text in a box, or None if it is not on the page."""
        found = re.search(rf'id="box-{re.escape(name)}"[^>]* data-text="([^"]*)"', self.html("controls"))
        return found and html.unescape(found[1])

    def given(self):
        return link.pairs(self.link)

    @property
    def scenario(self):
        return link.parse(self.link)
