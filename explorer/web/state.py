"""A page's scenario and memory, as one request's edits are applied to them."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from explorer import actions, link
from explorer import settings as s
from explorer.errors import InputError
from explorer.keys import Key, Several
from explorer.scenario import Scenario
from explorer.stats.model import Data
from explorer.web.protocol import Belongings, Memory

_CELL = re.compile(r"(\w+)\.([0-9]{1,3})(?:\.([0-9]))?")


@dataclass
class State:
    scenario: Scenario
    memory: Memory
    belongings: Belongings
    problems: list[str] = field(default_factory=list)
    download: tuple[str, str] | None = None  # a file's name and text

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Bad input becomes a message, and stops anything that is playing."""
        try:
            yield
        except InputError as error:
            self.problems, self.memory.playing = [*self.problems, str(error)], ""

    def text_of(self, key: Key[object]) -> str:
        """What its control shows: a refused value stays there until it is put right."""
        return self.memory.refused.get(key.name, self.scenario.keys[key.name].write(self.scenario[key]))

    def type_in(self, typed: Mapping[str, str]) -> None:
        """Refused values are tried again with the new ones, which may have made them right."""
        before, waiting = self.scenario, self.memory.refused
        texts: dict[str, str] = {}
        for name, text in typed.items():
            if name.startswith("my_"):
                self._remember(name.removeprefix("my_"), text)
            elif (cell := _CELL.fullmatch(name)) and cell[1] in before.keys:
                texts[cell[1]] = self._with_cell(texts.get(cell[1]), cell, text)
            elif name in before.keys:  # anything else is a control that has just been replaced
                texts[name] = text
        waiting = {name: text for name, text in waiting.items() if name in before.keys and name not in texts}
        if not texts and not waiting:
            return
        reading = link.edit(before, waiting | texts)
        if waiting and reading.refused.keys() & texts.keys() and not (alone := link.edit(before, texts)).problems:
            reading = link.edit(alone.scenario, waiting)
        self.scenario = actions.follow_up(before, reading.scenario)
        self.memory.refused, self.problems = reading.refused, reading.problems
        if self.scenario.data != before.data:
            self.memory.row = 0
        if any(key.name in texts for key in before.form.keys):
            self.memory.carried = ""

    def _remember(self, name: str, text: str) -> None:
        if name in ("nickname", "code", "question"):
            setattr(self.memory, name, text)

    def _with_cell(self, whole: str | None, cell: re.Match[str], text: str) -> str:
        key = self.scenario.keys[cell[1]]
        between = ";" if isinstance(key, Several) else ","
        rows = (self.text_of(key) if whole is None else whole).split(between)
        rows += [""] * (int(cell[2]) + 1 - len(rows))
        if cell[3] is None:
            rows[int(cell[2])] = text.replace(between, " ")
        else:
            cells = rows[int(cell[2])].split(":")
            cells[int(cell[3]) : int(cell[3]) + 1] = [text]
            rows[int(cell[2])] = ":".join(cells)
        return between.join(rows)

    def with_file_history(self) -> Scenario:
        """For drawing only: the posteriors before the latest of a file's rows, to fade behind the current one."""
        if not self.memory.row or not self.belongings.rows:
            return self.scenario
        earlier = map(self.first_rows, range(max(self.memory.row - 10, 0), self.memory.row))
        history = tuple((data.result, data.size) for data in earlier)
        return replace(self.scenario, values={**self.scenario.values, s.HISTORY.name: history})

    def first_rows(self, count: int) -> Data:
        """The totals of the start of the file that the browser holds."""
        rows = [row for row in self.belongings.rows[:count] if len(row) == 2 and row[1] >= 0]
        known = self.scenario.data.known
        values, sizes = np.reshape(rows, (-1, 2)).T
        return self.scenario.family.data_of(values, sizes, known) if sizes.any() or values.any() else Data(0, 0, known)


def switch_app(state: State, name: str) -> None:
    """Each app keeps its own scenario, and so its place in a room."""
    scenario, name = state.scenario, link.APP.read(name)
    state.memory.apps[scenario.family.name] = link.write(scenario, leave_out=("lesson", "step", "answer"))
    state.memory.code = scenario[s.ROOM] or state.memory.code
    restored = link.read(state.memory.apps.get(name, f"app={name}")).scenario
    view = scenario[s.VIEW] if scenario[s.VIEW] in s.VIEW.options and not scenario[s.ROOM] else s.VIEW.default
    state.scenario, state.memory.row = actions.view(restored, view), 0


def switch_form(state: State, name: str) -> None:
    """Each form keeps its own values; the prior just left can be carried across."""
    scenario, family = state.scenario, state.scenario.family
    form = next((form for form in family.stated_forms if form.name == name), scenario.form)
    kept = state.memory.forms
    kept[f"{family.name}/{scenario.form.name}"] = {key.name: key.write(scenario[key]) for key in scenario.form.keys}
    texts = kept.get(f"{family.name}/{form.name}", {})
    values = {key.name: key.read(texts[key.name]) for key in form.keys if key.name in texts}
    try:
        state.scenario = link.changed(scenario, values, form)
    except InputError as error:
        if s.ROBUST.name not in error.keys:
            raise
        state.scenario = link.changed(scenario, {**values, s.ROBUST.name: None}, form)
    state.memory.carried = link.write(
        Scenario(family, scenario.form, {k.name: scenario[k] for k in scenario.form.keys})
    )


def carry(state: State, _: str) -> None:
    earlier = link.parse(state.memory.carried)
    if earlier.family is state.scenario.family:
        state.scenario = actions.with_prior(state.scenario, earlier.stated_prior, state.scenario.form)


def toggle(state: State, section: str, *, only_open: bool) -> None:
    opened, named = set(state.memory.opened or ()), {section[:100]}
    state.memory.opened = sorted(opened | named if only_open else opened ^ named)[:50]


def go_to_row(state: State, step: str) -> None:
    """The rows stay in the browser and out of the link, which gets only their totals."""
    row = min(max(state.memory.row + (-1 if step == "back" else 1), 0), len(state.belongings.rows))
    scenario = actions.with_data(state.scenario, state.first_rows(row))
    state.scenario, state.memory.row = link.changed(scenario, {s.POSTERIOR.name: True}), row
    if row == len(state.belongings.rows):
        state.memory.playing = ""


def load(state: State, query: str) -> None:
    """What a data file came to: totals, or a prior fitted to draws."""
    loaded, scenario = link.parse(query), state.scenario
    if loaded.family is not scenario.family:
        raise InputError(f"That file was read for the {loaded.family.title} app.")
    if loaded.observed:
        state.scenario = link.changed(actions.with_data(scenario, loaded.data), {s.POSTERIOR.name: True})
    else:
        state.scenario = actions.with_prior(scenario, loaded.prior)
    state.memory.row = 0


STATE_ACTIONS: dict[str, Callable[[State, str], None]] = {
    "app": switch_app,
    "form": switch_form,
    "carry": carry,
    "row": go_to_row,
    "load": load,
    "dismiss": lambda state, _: None,
}
