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
from explorer.scenario.given import names
from explorer.scenario.link_names import key_name, locate, name_in_link, slots_of
from explorer.scenario.scenario import Scenario
from explorer.scenario.state import State, check_fits

_CELL = re.compile(r"\w+\.([0-9]{1,3})(?:\.([0-9]))?")
_JUDGEMENTS = names(*k.JUDGEMENTS) - names(k.LOWEST, k.HIGHEST)


def type_in(state: State, typed: Mapping[str, str]) -> None:
    """Refused texts are tried again with the new ones, which may have made them right."""
    before, memory, slots = state.scenario, state.memory, slots_of(state.scenario)
    # A name that is no key's belongs to another module, or to a control that has just been replaced.
    fresh = {name: text for name, text in typed.items() if key_name(name) in slots}
    retyped = {*fresh, *map(key_name, fresh)}
    waiting = {name: text for name, text in memory.refused.items() if key_name(name) in slots and name not in retyped}
    reading = _apply(before, waiting | fresh) if waiting or fresh else link.Reading(before)
    if waiting and reading.refused.keys() & fresh.keys() and not (alone := _apply(before, fresh)).refused:
        reading = _apply(alone.scenario, waiting)
    state.scenario, memory.refused, state.refusals = reading.scenario, reading.refused, reading.problems
    touched = names(*(slots[key_name(box)].key for box in fresh))
    if touched & names(*before.group.form.keys, k.TRUNCATE):
        memory.carried = ""
    if touched & _JUDGEMENTS:
        memory.example = ""


def awaited(state: State, *, dragging: bool) -> Number | None:
    """Return the other total, where one was typed first and is refused only because the other is still to come."""
    keys, refused = state.scenario.family.data, state.memory.refused
    for group in state.scenario.groups if refused else ():
        for first, other in ((keys.result, keys.size), (keys.size, keys.result)):
            typed, lacking = (name_in_link(group.place, key.name) for key in (first, other))
            is_conflict = any(set(error.keys) == {typed, lacking} for error in state.refusals)
            if is_conflict and typed in refused and lacking not in refused and (dragging or not group[other]):
                return replace(other, name=lacking)
    return None


def box_label(scenario: Scenario, box: str) -> str:
    key, cell = slots_of(scenario)[key_name(box)].key, _CELL.fullmatch(box)
    if cell and (table := table_of(key)) and (index := int(cell[2] or 0)) < len(table.columns):
        return table.cell_label(int(cell[1]), index)
    return key.label


def _apply(before: Scenario, boxes: Mapping[str, str]) -> link.Reading:
    texts: dict[str, str | None] = {}
    problems, refused = [], {}
    for box, text in boxes.items():
        _, key, named = slots_of(before)[name := key_name(box)]
        try:
            if box != name:
                texts[name] = _with_cell(before, texts.get(name) if name not in boxes else None, box, text)
            elif not isinstance(named, Number):
                texts[name] = text
            elif key in before.family.data.with_units and not text.strip():
                texts[name] = None
            else:
                texts[name] = _number(before, named, text) or None
        except InputError as error:
            problems.append(InputError(str(error).replace(named.subject, key.label, 1)))  # A box needs no link key.
            refused[box] = text
    try:
        reading = link.edit(before, texts)
        after = changes.follow_up(before, reading.scenario)
        check_fits(after)
    except InputError as error:
        return link.Reading(before, [*problems, error], dict(boxes))
    refused |= {box: text for box, text in boxes.items() if key_name(box) in reading.refused}
    return link.Reading(after, [*problems, *reading.problems], refused)


def _number(scenario: Scenario, key: Number, text: str, *, is_value: bool = True) -> str:
    """Return the number as a link writes it, or nothing for a box that has been emptied and may be."""
    if key.optional and not text.strip():
        return ""
    is_ratio = scenario.has_two_groups and key is k.THRESHOLD and scenario.contrast.is_ratio
    is_share = key.high <= 1 or (is_value and scenario.model.support == (0, 1) and not is_ratio)
    return key.write(key.read(as_meant(text, key, is_share=is_share)))


def _with_cell(scenario: Scenario, whole: str | None, box: str, text: str) -> str:
    (scenario, key), cell = locate(scenario, key_name(box)), _CELL.fullmatch(box)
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
