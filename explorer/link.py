"""A scenario as a query string, and back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any
from urllib.parse import parse_qsl, quote

from explorer.errors import InputError
from explorer.examples import missing_examples
from explorer.families import FAMILIES
from explorer.families.family import Family, Form
from explorer.formatting import listed, quoted
from explorer.keys import Choice
from explorer.scenario import Scenario, keys_of

APP = Choice("app", "App", "beta", {name: family.title for name, family in FAMILIES.items()})
LONGEST_LINK = 60_000
_MOST_KEYS = 200
_ADDED_BY_OTHER_SITES = ("utm_", "fbclid", "gclid")


@dataclass
class Reading:
    """The scenario that the good values make, and what was wrong with the others."""

    scenario: Scenario
    problems: list[str] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)  # as typed, to stay in their boxes

    def strict(self) -> Scenario:
        if self.problems:
            raise InputError(self.problems[0], *self.refused)
        return self.scenario


def read(link: str) -> Reading:
    """From a whole URL or just its query."""
    if len(link) > LONGEST_LINK or link.count("&") > _MOST_KEYS:
        return Reading(start(), [f"A link can have at most {LONGEST_LINK:,} characters and {_MOST_KEYS} keys."])
    problems: list[str] = []
    texts: dict[str, str] = {}
    for name, text in _written(link):
        if texts.get(name, text) != text:
            problems.append(f"{quoted(name)} is given twice, as {quoted(texts[name])} and {quoted(text)}.")
        elif not name.startswith(_ADDED_BY_OTHER_SITES):
            texts[name] = text

    try:
        family = FAMILIES[APP.read(texts.pop("app", APP.default))]
    except InputError as error:
        problems.append(str(error))
        family = FAMILIES[APP.default]
    form = max(family.forms.values(), key=lambda form: sum(key.name in texts for key in form.keys))
    reading = edit(Scenario(family, form, {}), texts)
    reading.problems[:0] = problems
    return reading


def parse(link: str) -> Scenario:
    """Raises InputError at the first bad value."""
    return read(link).strict()


def pairs(text: str) -> dict[str, str]:
    """A link's keys and values as written, unchecked."""
    return dict(_written(text))


def query(texts: Mapping[str, str]) -> str:
    return "&".join(f"{quote(name)}={quote(text, safe=':,;')}" for name, text in texts.items())


def start(app: str = APP.default) -> Scenario:
    family = FAMILIES[app]
    return Scenario(family, family.stated_forms[0], {})


def edit(before: Scenario, texts: Mapping[str, str]) -> Reading:
    """Apply typed values. Each one that is refused leaves its key as it was."""
    reading = Reading(before)
    changes = {}
    for name, text in texts.items():
        if name not in before.keys:
            reading.problems.append(_misplaced(name, before.family, before.form))
            continue
        try:
            changes[name] = before.keys[name].read(text)
        except InputError as error:
            reading.problems.append(str(error))
            reading.refused[name] = text
    while True:
        try:
            reading.scenario = checked(Scenario(before.family, before.form, {**before.values, **changes}))
        except InputError as error:
            if not error.keys or not reading.refused.keys() >= set(error.keys):
                reading.problems.append(str(error))
            at_fault = [name for name in changes if name in error.keys] or list(changes)
            if _needs_values(before.form) and not before.values and _prior_names(before) & set(error.keys):
                # This form has no defaults to fall back on.
                changes = {name: value for name, value in changes.items() if name not in error.keys}
                reading.scenario = before = start(before.family.name)
            elif not at_fault:
                return reading
            else:
                for name in at_fault:
                    reading.refused[name] = texts[name]
                    del changes[name]
        else:
            return reading


def checked(scenario: Scenario) -> Scenario:
    """Validated, and with an example for each question that its view asks."""
    scenario.check()
    examples = missing_examples(scenario)
    if examples:
        texts = {name: scenario.keys[name].write(value) for name, value in examples.items()}
        values = {name: scenario.keys[name].read(text) for name, text in texts.items()}
        scenario = Scenario(scenario.family, scenario.form, {**scenario.values, **values})
        scenario.check()
    return scenario


def changed(scenario: Scenario, changes: Mapping[str, Any], form: Form | None = None) -> Scenario:
    """With computed values, held to the same limits as typed ones. None restores a key's default."""
    dropped = _prior_names(scenario) if form else set()
    form = form or scenario.form
    keys = keys_of(scenario.family, form)
    values = {name: value for name, value in scenario.values.items() if name not in dropped and name not in changes}
    for name, value in changes.items():
        if value is not None:
            values[name] = keys[name].read(keys[name].write(value))
    return checked(Scenario(scenario.family, form, values))


def write(scenario: Scenario, leave_out: Iterable[str] = ()) -> str:
    """The prior's keys, which choose its form, and every other key that is not at its default."""
    always = _prior_names(scenario)
    texts = {APP.name: scenario.family.name}
    keys, given = scenario.keys, always | scenario.values.keys()
    for name in filter(given.__contains__, keys):
        if name in always or scenario.values[name] != keys[name].default:
            texts[name] = keys[name].write(scenario[keys[name]])
    return query({name: text for name, text in texts.items() if name not in leave_out})


def _written(link: str) -> list[tuple[str, str]]:
    head, mark, tail = link.strip().partition("#")[0].partition("?")
    text = head + mark + tail if "=" in head else tail if mark or "/" in head else head
    return [(name.strip().lower().removeprefix("amp;"), value) for name, value in parse_qsl(text, True)]


def _prior_names(scenario: Scenario) -> set[str]:
    return {key.name for key in scenario.form.keys}


def _needs_values(form: Form) -> bool:
    return any(key.default == () for key in form.keys)


def _misplaced(name: str, family: Family[Any], form: Form) -> str:
    ways = [" with ".join(key.name for key in other.keys) for other in family.forms.values()]
    if any(name == key.name for other in family.forms.values() for key in other.keys):
        given = listed(key.name for key in form.keys)
        return f"{name} cannot be combined with {given}. State the prior as {listed(ways, 'or')}."
    known = {*keys_of(family, form), *(key.name for other in family.forms.values() for key in other.keys)}
    near = get_close_matches(name[:40], sorted(known), 1, 0.75)
    data = listed(key.name for key in family.data_keys)
    hint = f"Did you mean {near[0]}?" if near else f"Its prior is {listed(ways, 'or')}; its data are {data}."
    return f"{quoted(name)} is not a key of the {family.name} app. {hint}"
