"""A scenario as a query string, and back."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any
from urllib.parse import parse_qsl, quote

from explorer.base.errors import InputError
from explorer.base.formatting import listed, quoted
from explorer.base.keys import Choice
from explorer.families import FAMILIES
from explorer.families.family import Family
from explorer.families.form import Form
from explorer.scenario.family_keys import keys_of
from explorer.scenario.link_keys import ANY_SHAPE, CONTRAST, EARLIER_KEYS, GROUP, GROUPS, TRUNCATE
from explorer.scenario.scenario import Scenario
from explorer.scenario.sides import exchanged, is_seconds, other_name

APP = Choice("app", "App", "beta", {name: family.title for name, family in FAMILIES.items()})
LONGEST_LINK = 60_000
ROOM = "room"  # may stand in a page's address, but is no part of its scenario
_MOST_KEYS = 200
_BESIDE_THE_SCENARIO = 100  # characters that an address may have for its room
_PLAIN = re.compile("[A-Za-z0-9_.-]*")
_TOO_LONG = f"A link can have at most {LONGEST_LINK:,} characters and {_MOST_KEYS} keys."
_ANY_SHAPE = {"drawn", "points", "prior", "quantiles", *(key.name for key in ANY_SHAPE)}
_ADDED_BY_OTHER_SITES = ("utm_", "fbclid", "gclid")


@dataclass
class Reading:
    """The scenario that the good values make, and what was wrong with the others."""

    scenario: Scenario
    problems: list[InputError] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)  # as typed, to stay in their boxes

    def strict(self) -> Scenario:
        if self.problems:
            raise InputError(str(self.problems[0]), *self.refused)
        return self.scenario


def read(link: str) -> Reading:
    """From a whole URL or just its query."""
    written = _query_of(link)
    if len(written) > LONGEST_LINK + _BESIDE_THE_SCENARIO or written.count("&") > _MOST_KEYS:
        return Reading(start(), [InputError(_TOO_LONG)])
    problems: list[InputError] = []
    texts: dict[str, str] = {}
    for name, text in _pairs(written):
        if texts.get(name, text) != text:
            problems.append(InputError(f"{quoted(name)} is given twice, as {quoted(texts[name])} and {quoted(text)}."))
        elif name != ROOM and not name.startswith(_ADDED_BY_OTHER_SITES):
            texts[name] = text

    try:
        family = FAMILIES[APP.read(texts.pop("app", APP.default))]
    except InputError as error:
        problems.append(error)
        family = FAMILIES[APP.default]
    b_form = None
    try:
        if GROUPS.read(texts.pop(GROUPS.name, GROUPS.default)) != GROUPS.default:
            if not family.contrasts:
                raise InputError(f"The {family.name} app has only one group.")
            b_form = _form_of(family, exchanged(texts))
    except InputError as error:
        problems.append(error)
    reading = edit(Scenario(family, _form_of(family, texts), {}, b_form), texts)
    reading.problems[:0] = problems
    return reading if fits(reading.scenario) else Reading(start(), [InputError(_TOO_LONG)])


def parse(link: str) -> Scenario:
    """Raises InputError at the first bad value."""
    return read(link).strict()


def pairs(text: str) -> dict[str, str]:
    """A link's keys and values as written, unchecked."""
    return dict(_pairs(_query_of(text)))


def query(texts: Mapping[str, str]) -> str:
    return "&".join(f"{_escaped(name)}={_escaped(text, ':,;')}" for name, text in texts.items())


def start(app: str = APP.default) -> Scenario:
    family = FAMILIES[app]
    return Scenario(family, family.priors.offered_forms[0], {})


def edit(before: Scenario, texts: Mapping[str, str]) -> Reading:
    """Apply written values. Each one that is refused leaves its key as it was."""
    reading = Reading(before)
    changes = {}
    for name, text in texts.items():
        if name not in before.keys:
            reading.problems.append(InputError(_misplaced(name, before)))
            continue
        try:
            changes[name] = before.keys[name].read(text)
        except InputError as error:
            reading.problems.append(error)
            reading.refused[name] = text
    while True:
        try:
            reading.scenario = checked(replace(before, values={**before.values, **changes}))
        except InputError as error:
            if (
                not error.keys
                or not reading.refused.keys() >= {key for key in error.keys if not key.endswith(TRUNCATE.name)}
                or not reading.refused
            ):
                reading.problems.append(error)
            at_fault = _at_fault(changes, error)
            if fallback := _without_lost_prior(before, error):
                changes = {name: value for name, value in changes.items() if name not in error.keys}
                reading.scenario = before = fallback
            elif not at_fault:
                return reading
            else:
                for name in at_fault:
                    reading.refused[name] = texts[name]
                    del changes[name]
        else:
            return reading


def checked(scenario: Scenario) -> Scenario:
    """Validated, and without its empty texts and lists, which say nothing."""
    said = {name: value for name, value in scenario.values.items() if value not in ("", ())}
    scenario = replace(scenario, values=said)
    scenario.check()
    return scenario


def changed(scenario: Scenario, changes: Mapping[str, Any], form: Form | None = None) -> Scenario:
    """With computed values, held to the same limits as typed ones. None takes a key out of the link."""
    dropped = _prior_names(scenario) if form else set()
    form = form or scenario.form
    if scenario.rests_on_studies and form is not scenario.form:  # they go back to Elicit, so that they are not lost
        kept = {key.name: scenario[own] for key, own in zip(EARLIER_KEYS, scenario.form.keys, strict=True)}
        changes = {**kept, **changes}
    keys = keys_of(scenario.family, form, scenario.b_form)
    values = {name: value for name, value in scenario.values.items() if name not in dropped and name not in changes}
    for name, value in changes.items():
        if value is not None and (text := keys[name].write(value)):
            values[name] = keys[name].read(text)
    return checked(replace(scenario, form=form, values=values))


def write(scenario: Scenario, leave_out: Iterable[str] = ()) -> str:
    """What was given, even where it equals the default; and the prior's keys, if only they can say its form."""
    keys, given = scenario.keys, scenario.values.keys() - leave_out
    given |= _form_names(scenario, given)
    if scenario.b_form:
        given |= set(map(other_name, _form_names(scenario.b, set(map(other_name, given)))))
    texts = {name: keys[name].write(scenario[keys[name]]) for name in filter(given.__contains__, keys)}
    return query({APP.name: scenario.family.name, **({GROUPS.name: "2"} if scenario.b_form else {}), **texts})


def _form_names(scenario: Scenario, given: set[str]) -> set[str]:
    is_plain = not scenario.form.start and _form_of(scenario.family, dict.fromkeys(given, "")) is scenario.form
    return set() if is_plain else _prior_names(scenario)


def fits(scenario: Scenario) -> bool:
    """Whether its link can be read again."""
    return len(write(scenario)) <= LONGEST_LINK


def _escaped(text: str, safe: str = "/") -> str:
    """A link is written for every frame, and nearly all its texts are plain."""
    return text if _PLAIN.fullmatch(text) else quote(text, safe)


def _query_of(link: str) -> str:
    head, mark, tail = link.strip().partition("#")[0].partition("?")
    return head + mark + tail if "=" in head else tail if mark or "/" in head else head


def _pairs(text: str) -> list[tuple[str, str]]:
    return [(name.strip().lower().removeprefix("amp;"), value) for name, value in parse_qsl(text, True)]


def _form_of(family: Family, texts: Mapping[str, str]) -> Form:
    def votes(form: Form) -> float:
        return sum(1 + key.suits(texts[key.name]) / 9 for key in form.keys if key.name in texts)

    return max(family.priors.forms.values(), key=votes)


def _at_fault(changes: Mapping[str, Any], error: InputError) -> list[str]:
    """Where a prior and its limits clash, the limits give way first."""
    named = [name for name in changes if name in error.keys]
    return [name for name in named if name.endswith(TRUNCATE.name)] or named or list(changes)


def _prior_names(scenario: Scenario) -> set[str]:
    return {key.name for key in scenario.form.keys}


def _without_lost_prior(blank: Scenario, error: InputError) -> Scenario | None:
    """With the opening form, for a group whose form is still to be filled in and has no defaults that will do."""
    first = blank.family.priors.offered_forms[0]
    for field_name, each in zip(("form", "b_form"), blank.both if blank.b_form else [blank], strict=False):
        at_fault = set(map(other_name, error.keys) if each.is_exchanged else error.keys)
        try:
            _ = not blank.values and at_fault & _prior_names(each) and each.prior
        except InputError:
            return replace(blank, **{field_name: first})  # type: ignore[arg-type]
    return None


def _misplaced(name: str, scenario: Scenario) -> str:
    family, form = scenario.family, scenario.form
    if scenario.b_form and is_seconds(name):
        return f"Group B: {_misplaced(other_name(name), scenario.b)}"
    if family.contrasts and (is_seconds(name) or name in (CONTRAST.name, GROUP.name)):
        return f"{name} is for two groups. Add groups=2."
    ways = dict.fromkeys(" with ".join(key.name for key in other.keys) for other in family.priors.forms.values())
    if name in family.priors.key_names:
        given = listed(key.name for key in form.keys)
        return f"{name} cannot be combined with {given}. State the prior as {listed(ways, 'or')}."
    if family.model.has_nuisance and name in _ANY_SHAPE:
        return f"{name} needs a known SD (app={family.twin}): here one prior covers the mean and the SD together."
    known = {*keys_of(family, form), *family.priors.key_names}
    near = get_close_matches(name[:40], sorted(known), 1, 0.75)
    data = listed(key.name for key in family.data.stated)
    hint = f"Did you mean {near[0]}?" if near else f"Its prior is {listed(ways, 'or')}; its data are {data}."
    return f"{quoted(name)} is not a key of the {family.name} app. {hint}"
