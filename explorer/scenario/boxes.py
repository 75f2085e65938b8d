"""What was typed or dragged, into the scenario. A refused text stays in its box until it is put right or dismissed."""

import re
from collections.abc import Mapping
from dataclasses import replace

from explorer.base.errors import InputError
from explorer.base.keys import Number, Several
from explorer.base.row_keys import table_of
from explorer.base.typed import as_meant
from explorer.scenario import changes, link
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.sides import SECOND
from explorer.scenario.state import State, check_fits, key_name

_CELL = re.compile(r"\w+\.([0-9]{1,3})(?:\.([0-9]))?")
_JUDGEMENTS = {key.name for key in k.JUDGEMENTS} - {k.LOWEST.name, k.HIGHEST.name}


def type_in(state: State, typed: Mapping[str, str]) -> None:
    """Refused texts are tried again with the new ones, which may have made them right."""
    before, memory = state.scenario, state.memory
    # A name that is no key's belongs to another module, or to a control that has just been replaced.
    fresh = {name: text for name, text in typed.items() if key_name(name) in before.keys}
    retyped = {*fresh, *map(key_name, fresh)}
    waiting = {
        name: text for name, text in memory.refused.items() if key_name(name) in before.keys and name not in retyped
    }
    reading = _apply(before, waiting | fresh) if waiting or fresh else link.Reading(before)
    if waiting and reading.refused.keys() & fresh.keys() and not (alone := _apply(before, fresh)).refused:
        reading = _apply(alone.scenario, waiting)
    state.scenario, memory.refused, state.refusals = reading.scenario, reading.refused, reading.problems
    own = {key.name for key in (*before.chosen.form.keys, k.TRUNCATE)}
    if any(name.removeprefix(SECOND) in own for name in retyped):
        memory.carried = ""
    if not _JUDGEMENTS.isdisjoint(name.removeprefix(SECOND) for name in retyped):
        memory.example = ""


def awaited(state: State, *, dragging: bool) -> Number | None:
    """The other total, where one was typed first and is refused only because the other is still to come."""
    scenario, refused = state.scenario, state.memory.refused
    totals = scenario.family.data.result, scenario.family.data.size
    pairs = [totals, *([tuple(map(scenario.second_key, totals))] if scenario.b_form else [])]
    for first, other in (way for pair in pairs for way in (pair, pair[::-1])):
        is_conflict = any(set(error.keys) == {first.name, other.name} for error in state.refusals)
        if is_conflict and first.name in refused and other.name not in refused and (dragging or not scenario[other]):
            return other
    return None


def box_label(scenario: Scenario, box: str) -> str:
    key, cell = scenario.keys[key_name(box)], _CELL.fullmatch(box)
    if cell and (table := table_of(key)) and (index := int(cell[2] or 0)) < len(table.columns):
        return table.cell_label(int(cell[1]), index)
    return key.label


def _apply(before: Scenario, boxes: Mapping[str, str]) -> link.Reading:
    texts: dict[str, str] = {}
    emptied: dict[str, None] = {}
    problems, refused = [], {}
    for box, text in boxes.items():
        key = before.keys[key_name(box)]
        try:
            if box != key.name:
                texts[key.name] = _with_cell(before, texts.get(key.name) if key.name not in boxes else None, box, text)
            elif not isinstance(key, Number):
                texts[box] = text
            elif written := _number(before, key, text):
                texts[box] = written
            else:
                emptied[box] = None
        except InputError as error:
            problems.append(InputError(str(error).replace(key.subject, key.label, 1)))  # a box needs no link key
            refused[box] = text
    try:
        reading = link.edit(link.changed(before, emptied) if emptied else before, texts)
        after = changes.follow_up(before, reading.scenario)
        check_fits(after)
    except InputError as error:
        return link.Reading(before, [*problems, error], dict(boxes))
    refused |= {box: text for box, text in boxes.items() if key_name(box) in reading.refused}
    return link.Reading(after, [*problems, *reading.problems], refused)


def _number(scenario: Scenario, key: Number, text: str, *, is_value: bool = True) -> str:
    """As a link writes it; empty for a box that has been emptied and may be."""
    if key.optional and not text.strip():
        return ""
    is_ratio = scenario.b_form and key is k.THRESHOLD and scenario.contrast.is_ratio
    return key.write(
        key.read(
            as_meant(
                text, key, is_share=key.high <= 1 or (is_value and scenario.model.support == (0, 1) and not is_ratio)
            )
        )
    )


def _with_cell(scenario: Scenario, whole: str | None, box: str, text: str) -> str:
    key, cell = scenario.keys[key_name(box)], _CELL.fullmatch(box)
    whole = key.write(scenario[key]) if whole is None else whole
    if cell and isinstance(key, Several):
        items = whole.split(";") + [""] * (int(cell[1]) - whole.count(";"))
        items[int(cell[1])] = key.each.write(key.each.read(text)).replace(";", ",")
        return ";".join(items)
    if cell and (table := table_of(key)):
        rows, place, index = table.cells(whole), int(cell[1]), int(cell[2] or 0)
        if place < len(rows) and index < min(len(rows[place]), len(table.columns)):
            column = replace(table.column(rows[place], index), label=table.cell_label(place, index), name="")
            if isinstance(column, Number):
                text = _number(scenario, column, text, is_value=key is not k.RESULT_RANGE)
            elif len(table.cells(f"1:{text}")) > 1 or ":" in text or "(" not in text:
                raise InputError(f"Component {place + 1} must be one prior written out, such as uniform(0,1).")
            rows[place][index] = text
        return table.joined(rows)
    return whole
