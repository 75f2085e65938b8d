"""A scenario as a query string, and back."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from urllib.parse import parse_qsl, quote

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.base.keys import Choice
from explorer.families import FAMILIES
from explorer.families.family import Family
from explorer.families.form import Form
from explorer.families.priors import Priors
from explorer.scenario import link_keys as k
from explorer.scenario.family_keys import PRIOR, keys_of
from explorer.scenario.given import Values, among, apart_from, merged, names
from explorer.scenario.group import OPENING_PRIOR, Group
from explorer.scenario.link_names import PREFIXES, name_in_link, own_texts, slots_of, why_misplaced
from explorer.scenario.origin import KINDS, Origin, possible_origins
from explorer.scenario.scenario import Scenario, SecondGroupError

APP = Choice("app", "App", "beta", {name: family.title for name, family in FAMILIES.items()})
LONGEST_LINK = 60_000
ROOM = "room"  # may stand in a page's address, but is no part of its scenario
_ORIGIN = Choice("origin", "Origin", "", KINDS)
_PRIOR_SCALE = Choice("prior_scale", "The prior is stated for the", "natural", {})
_IN_ORIGIN = "origin_"  # in front of a key whose value in the prior's record is not the one in Elicit
_IN_A_RECORD = names(*k.OF_JUDGEMENTS, *k.OF_A_PANEL)
_SAME = "same"  # as the second group's prior
_MOST_KEYS = 300
_BESIDE_THE_SCENARIO = 100  # characters that an address may have for its room
_PLAIN = re.compile("[A-Za-z0-9_.-]*")
_TOO_LONG = f"A link can have at most {LONGEST_LINK:,} characters and {_MOST_KEYS} keys."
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
    """Read a whole URL, or just its query."""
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

    def chosen(key: Choice) -> str:
        try:
            return key.read(texts.pop(key.name, key.default))
        except InputError as error:
            problems.append(error)
            return key.default

    family, count = FAMILIES[chosen(APP)], int(chosen(k.GROUPS))
    if count > 1 and not family.contrasts:
        problems.append(InputError(f"The {family.name} app has only one group."))
        count = 1
    reading = _read_texts(family, count, texts)
    reading.problems[:0] = problems
    return reading if fits(reading.scenario) else Reading(start(), [InputError(_TOO_LONG)])


def _read_texts(family: Family, count: int, texts: dict[str, str]) -> Reading:
    problems: list[InputError] = []
    sigma = family.data.known_sd
    if count == 2 and sigma and sigma.name in texts:
        texts.setdefault(name_in_link(1, sigma.name), texts[sigma.name])
    follows = count == 2 and texts.get(name_in_link(1, OPENING_PRIOR)) == _SAME
    if follows:
        texts[name_in_link(1, OPENING_PRIOR)] = ""

    # A key with a unit that is left out has its default, and one that is empty is still to be given.
    of_priors = (key for form in family.priors.offered_forms if not form.is_fixed for key in form.keys)
    defaults = names(*family.data.with_units, *k.PRECISION_PRIOR, *of_priors) | {OPENING_PRIOR}
    in_link = [{name_in_link(place, name): name for name in defaults} for place in range(count)]
    blanks = {name for each in in_link for name in each if name in texts and not texts[name].strip()}
    stated_for = [_priors_named(family, texts, place, problems) for place in range(count)]
    origins = tuple(prefix + _ORIGIN.name for prefix in PREFIXES[:count])
    values = {name: text for name, text in apart_from(texts, blanks).items() if not name.startswith(origins)}
    # An empty value can still say in which form the prior is stated, but an empty `prior` names none.
    naming = apart_from(texts, blanks & {name_in_link(place, OPENING_PRIOR) for place in range(count)})
    blank = Scenario.blank(family, *(_form_of(stated_for[place], own_texts(naming, place)) for place in range(count)))
    for group, own in zip(blank.groups, in_link, strict=True):
        blank = blank.with_group(replace(group, assumed=frozenset(apart_from(own, blanks).values())))

    reading = edit(blank, values)
    reading.problems[:0] = problems
    groups = []
    for group in reading.scenario.groups:
        try:
            group = replace(group, origin=_origin(group, own_texts(texts, group.place)))
        except InputError as error:
            reading.problems.append(error)
        if group.first and group.has_opening_prior:
            group = replace(group, follows=follows or group.first.has_opening_prior)
        groups.append(group)
    reading.scenario = Scenario.of(reading.scenario.subject, groups, reading.scenario.settings)
    return reading


def _priors_named(family: Family, texts: dict[str, str], place: int, problems: list[InputError]) -> Priors:
    """Take out the key that says which scale a group's prior is stated for. From here on, its form says that."""
    options = {scale.name: scale.label for scale in family.judged_scales}
    key = replace(_PRIOR_SCALE, name=PREFIXES[place] + _PRIOR_SCALE.name, options=options)
    try:
        return family.priors.on(family.scale_named(key.read(texts.pop(key.name, key.default))))
    except InputError as error:
        problems.append(error)
        return family.priors


def _origin(group: Group, texts: Mapping[str, str]) -> Origin | None:
    """A link that names no origin has whichever of Elicit's contents give its prior."""
    if _ORIGIN.name not in texts:
        candidates = () if group.has_opening_prior else possible_origins(group.draft, group.panel)
        return next((origin for origin in candidates if origin.gives(group.stated_prior)), None)
    drafted = Origin.of(_ORIGIN.read(texts[_ORIGIN.name]), group.draft, group.panel)
    differences = {
        name: key.read(texts[_IN_ORIGIN + name]) if texts[_IN_ORIGIN + name] else None
        for name, key in among(keys_of(group.family), _IN_A_RECORD).items()
        if _IN_ORIGIN + name in texts
    }
    return Origin(drafted.kind, replace(drafted.record, values=merged(drafted.record.values, differences)))


def parse(link: str) -> Scenario:
    """Raises InputError at the first bad value."""
    return read(link).strict()


def with_defaults_of(link: str, scenario: Scenario) -> Scenario:
    """Return a scenario that was made from this link, with the defaults for whatever the link left out."""
    given = pairs(link)
    return parse(query({name: text for name, text in texts_of(scenario).items() if text or name in given}))


def pairs(text: str) -> dict[str, str]:
    """Return a link's keys and values as they are written, unchecked."""
    return dict(_pairs(_query_of(text)))


def query(texts: Mapping[str, str]) -> str:
    return "&".join(f"{_escaped(name)}={_escaped(text, ':,;')}" for name, text in texts.items())


def start(app: str = APP.default) -> Scenario:
    return Scenario.blank(FAMILIES[app])


def edit(before: Scenario, texts: Mapping[str, str | None]) -> Reading:
    """Apply written values, of which None takes one out. Each one that is refused leaves its key as it was."""
    reading, slots = Reading(before), slots_of(before)
    changes = {}
    for name, text in texts.items():
        if name not in slots:
            reading.problems.append(InputError(why_misplaced(name, before)))
            continue
        try:
            changes[name] = None if text is None else slots[name].named.read(text)
        except InputError as error:
            reading.problems.append(error)
            reading.refused[name] = text or ""
    while True:
        try:
            reading.scenario = _with_values(before, changes).checked()
            return reading
        except InputError as error:
            place = int(isinstance(error, SecondGroupError))
            error.keys = tuple(name_in_link(place, name) for name in error.keys)
            limits = name_in_link(place, k.TRUNCATE.name)
            is_said_already = reading.refused and error.keys and reading.refused.keys() >= {*error.keys} - {limits}
            if not is_said_already:
                reading.problems.append(error)
            if _has_lost_its_prior(before.groups[place], error):
                changes = apart_from(changes, error.keys)
                reading.scenario = before = before.with_values({}, before.groups[place].priors.offered_forms[0], place)
                continue
            # Where a prior and its limits clash, the limits give way first.
            named = among(changes, error.keys)
            at_fault = [*(among(named, {limits}) or named or changes)]
        if not at_fault:
            return reading
        for name in at_fault:
            reading.refused[name] = texts[name] or ""
            del changes[name]


def changed(scenario: Scenario, values: Values) -> Scenario:
    """Return the scenario with values that go by their names in a link, and are held to the limits of typed ones."""
    slots = slots_of(scenario)
    return edit(scenario, {name: slots[name].key.write(value) for name, value in values.items()}).strict()


def _with_values(scenario: Scenario, values: Values) -> Scenario:
    slots = slots_of(scenario)
    for place in range(len(scenario.groups)):
        own = {slots[name].key.name: value for name, value in values.items() if (slots[name].place or 0) == place}
        scenario = scenario.with_values(own, place=place)
    return scenario


def _has_lost_its_prior(group: Group, error: InputError) -> bool:
    """Say whether the group's form is still to be filled in, and has no defaults that will do."""
    if group.values or not any(name_in_link(group.place, key.name) in error.keys for key in group.form.keys):
        return False
    with suppress(InputError):
        return not group.prior
    return True


@lru_cache(maxsize=8)  # An edit is checked for its length, and then sent to the page.
def write(scenario: Scenario, leave_out: frozenset[str] = frozenset()) -> str:
    return query(apart_from(texts_of(scenario), leave_out))


def texts_of(scenario: Scenario) -> dict[str, str]:
    """Return what was given, even where it equals the default, by name and in order."""
    slots, shared = slots_of(scenario), {**scenario.subject.values, **scenario.settings}
    texts = {name: slots[name].key.write(value) for name, value in among(shared, slots).items()}
    for group in scenario.groups:
        texts |= _group_texts(scenario, group)
    opening = {APP.name: scenario.family.name} | ({k.GROUPS.name: "2"} if scenario.has_two_groups else {})
    return opening | dict.fromkeys(filter(texts.__contains__, slots), "") | texts


def _group_texts(scenario: Scenario, group: Group) -> dict[str, str]:
    keys, own = keys_of(group.family, group.form), set(group.values)
    blanks = scenario.defaults_needed(group) - group.assumed
    if group.form.start or _form_named_by(group.priors, frozenset(own | (blanks - {OPENING_PRIOR}))) is not group.form:
        own |= names(*group.form.keys)  # Only its keys can say which form the prior is in.
    texts = {name: keys[name].write(group[keys[name]]) for name in own if not (group.follows and name in PRIOR)}
    if group.first and group.has_no_sigma and not group.first.has_no_sigma:
        blanks |= names(group.family.data.known_sd)  # If it were left out, it would be the first group's.
    if group.follows:
        blanks -= PRIOR
        texts |= {} if group.has_opening_prior else {OPENING_PRIOR: _SAME}
    texts |= dict.fromkeys(sorted(blanks), "")
    found = {name_in_link(group.place, name): text for name, text in texts.items()}
    if (scale := group.priors.stated_for) and not group.follows:
        found[PREFIXES[group.place] + _PRIOR_SCALE.name] = scale.name
    return found | {PREFIXES[group.place] + name: text for name, text in _origin_texts(group).items()}


def _origin_texts(group: Group) -> dict[str, str]:
    """Only what differs from Elicit's boxes is written, since a panel's record can be long."""
    if not group.origin:
        return {}
    record, drafted = group.origin.record, Origin.of(group.origin.kind, group.draft, group.panel).record
    return {_ORIGIN.name: group.origin.kind} | {
        _IN_ORIGIN + name: key.write(record[key]) if key in record else ""
        for name, key in among(keys_of(group.family), _IN_A_RECORD).items()
        if record.get(key) != drafted.get(key)
    }


def names_of_prior(group: Group) -> set[str]:
    """Return the names in a link that together state the group's prior."""
    own = {name_in_link(group.place, key.name) for key in group.form.keys}
    return own | {PREFIXES[group.place] + _PRIOR_SCALE.name}


def fits(scenario: Scenario) -> bool:
    """Say whether its link can be read again."""
    return len(write(scenario)) <= LONGEST_LINK


def _escaped(text: str, safe: str = "/") -> str:
    """A link is written for every frame, and nearly all its texts are plain."""
    return text if _PLAIN.fullmatch(text) else quote(text, safe)


def _query_of(link: str) -> str:
    head, mark, tail = link.strip().partition("#")[0].partition("?")
    return head + mark + tail if "=" in head else tail if mark or "/" in head else head


def _pairs(text: str) -> list[tuple[str, str]]:
    return [(name.strip().lower().removeprefix("amp;"), value) for name, value in parse_qsl(text, True)]


@lru_cache(maxsize=256)  # A link is written for every frame.
def _form_named_by(priors: Priors, given: frozenset[str]) -> Form:
    return _form_of(priors, dict.fromkeys(given, ""))


def _form_of(priors: Priors, texts: Mapping[str, str]) -> Form:
    def votes(form: Form) -> float:
        return sum(1 + key.suits(texts[key.name]) / 9 for key in form.keys if key.name in texts)

    return max(priors.forms.values(), key=votes)
