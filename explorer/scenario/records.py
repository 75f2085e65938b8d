"""The elicitation record: what each expert, or the group, said, as it is kept in a link and checked on its way out."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.base.keys import NOT_GIVEN, Key
from explorer.scenario import fitting, link
from explorer.scenario import link_keys as k
from explorer.scenario.fitting import Fit
from explorer.scenario.judgements import judged_points
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.normal_gamma import Joint

GROUP = "consensus"  # where an expert would have a number
ONES_OWN: tuple[Key[Any], ...] = (
    *(k.HARD, *k.JUDGEMENTS, k.SURE, k.MODE_SURE, k.INTERVAL_SURE, k.SIDE),
    *(k.SD_LOW, k.SD_HIGH, k.AGREED),
)
_QUESTIONS = (k.SURE, k.MODE_SURE, k.INTERVAL_SURE, k.SIDE)  # as the chances of the quantiles are
KEPT: tuple[Key[Any], ...] = (k.ASK, k.METHOD, k.FIT, *ONES_OWN)
_BETWEEN = "~"  # which a link need not escape
_CHECKED_AT = np.array([0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99])
_SAME_CHANCE = 1e-4  # a stored fit is rounded, and another machine's search may stop a little elsewhere


@dataclass(frozen=True, eq=False)
class Record:
    """Judgements that do give the fit."""

    said: Scenario
    fit: Fit
    accepted: bool


@dataclass(frozen=True)
class Entry:
    """An expert, or the consensus. With neither a record nor a fault, only the fit was kept."""

    name: str
    belief: Distribution | None
    record: Record | None = None
    fault: str = ""  # why the link's judgements are no record


def written(scenario: Scenario) -> str:
    """What is in the boxes, by every method, as in `lowest:0~highest:1~judged:0.5:0.3,0.9:0.5`."""
    keys = (key for key in KEPT if key in scenario and (key is not k.AGREED or is_accepted(scenario)))
    return _BETWEEN.join(f"{key.name}:{key.write(scenario[key])}" for key in keys)


def read(app: str, text: str) -> Scenario:
    """A scenario of nothing but those judgements."""
    blank, texts = link.start(app), {}
    allowed = blank.keys.keys() & {key.name for key in KEPT}
    for pair in filter(None, text.split(_BETWEEN)):
        name, _, value = pair.partition(":")
        if name not in allowed or name in texts:
            raise InputError(f"{quoted(name)} is out of place.")
        texts[name] = value
    return link.edit(blank, texts).strict()


def checksum(scenario: Scenario) -> str:
    """Of all that the fit rests on. An acceptance names it, and so lapses however a judgement comes to change."""
    read_keys = sorted(fitting.keys_read(scenario) & scenario.keys.keys())
    said = [
        k.JUDGED.write(tuple(judged_points(scenario))) if key is k.JUDGED else key.write(scenario[key])
        for key in (scenario.keys[name] for name in read_keys)
    ]
    return f"{zlib.crc32(_BETWEEN.join([scenario.family.name, *said]).encode()):08x}"


def is_accepted(scenario: Scenario) -> bool:
    return k.AGREED in scenario and scenario[k.AGREED] == checksum(scenario)


def cleared(scenario: Scenario) -> Scenario:
    """With the same questions, and none of the answers."""
    changes: dict[str, Any] = dict.fromkeys(key.name for key in ONES_OWN if key not in _QUESTIONS)
    chances = [chance for chance, _ in scenario[k.JUDGED]]
    if chances != [chance for chance, _ in k.JUDGED.default]:
        changes[k.JUDGED.name] = tuple((chance, NOT_GIVEN) for chance in chances)
    if scenario[k.HARD]:  # the kind may have suited only those limits
        changes[k.FIT.name] = None
    return link.changed(scenario, changes)


def texts(scenario: Scenario) -> list[str]:
    """One for each expert."""
    count = len(scenario[k.EXPERTS])
    return [*scenario[k.EXPERT_JUDGEMENTS], *[""] * count][:count]


def exists(scenario: Scenario, whose: str) -> bool:
    """`whose` is an expert's number, from 1, or GROUP."""
    return k.CONSENSUS in scenario if whose == GROUP else whose in map(str, range(1, len(scenario[k.EXPERTS]) + 1))


def being_edited(scenario: Scenario) -> str:
    return scenario[k.EDITING] if k.EDITING in scenario and exists(scenario, scenario[k.EDITING]) else ""


def text_of(scenario: Scenario, whose: str) -> str:
    return scenario[k.CONSENSUS] if whose == GROUP else texts(scenario)[int(whose) - 1]


def name_of(scenario: Scenario, whose: str) -> str:
    return "the group" if whose == GROUP else scenario.experts[int(whose) - 1][0]


def to_edit(scenario: Scenario, whose: str) -> Scenario:
    """Their judgements, as far as they can be read. Feedback on some other fit does not count as accepted."""
    entry = consensus(scenario) if whose == GROUP else experts(scenario)[int(whose) - 1]
    if entry and entry.record:
        return entry.record.said
    return link.changed(read_or_blank(scenario, text_of(scenario, whose)), {k.AGREED.name: None})


def read_or_blank(scenario: Scenario, text: str) -> Scenario:
    """The blank keeps to the page's scale."""
    blank = link.changed(link.start(scenario.family.name), {k.ASK.name: scenario.values.get(k.ASK.name)})
    try:
        return read(scenario.family.name, text) if text else blank
    except InputError:
        return blank


def has_unsaved_changes(scenario: Scenario) -> bool:
    return bool(whose := being_edited(scenario)) and written(scenario) != written(to_edit(scenario, whose))


def has_any(scenario: Scenario) -> bool:
    return bool(scenario.experts) or k.CONSENSUS in scenario


def experts(scenario: Scenario) -> list[Entry]:
    return [
        Entry(name, belief, *(_checked(scenario.family.name, text, row[1:]) if text else ()))
        for (name, _, belief), row, text in zip(scenario.experts, scenario[k.EXPERTS], texts(scenario), strict=True)
    ]


def consensus(scenario: Scenario) -> Entry | None:
    if k.CONSENSUS not in scenario:
        return None
    record, fault = _checked(scenario.family.name, scenario[k.CONSENSUS], ())
    return Entry("Consensus", record.fit.prior if record else None, record, fault)


def is_same(scenario: Scenario, one: Distribution, other: Distribution) -> bool:
    """By their chances, which unlike parameters mean the same in any units."""
    if one.tag != other.tag:
        return False
    pairs = [(one, other), *([(Joint(one).sd, Joint(other).sd)] if scenario.model.has_nuisance else [])]
    return all(
        np.allclose(first.cdf(at := first.quantile(_CHECKED_AT)), second.cdf(at), rtol=0, atol=_SAME_CHANCE)
        for first, second in pairs
    )


@lru_cache(maxsize=1024)  # a drag must not fit the whole panel again
def _checked(app: str, text: str, stored: tuple[Any, ...]) -> tuple[Record | None, str]:
    try:
        said = read(app, text)
        fit = fitting.fit(said)
    except InputError as error:
        return None, f"The judgements in the link give no fit, so they are not shown. {error}"
    if stored and not is_same(said, fit.prior, said.family.priors.parts(((1, *stored),))[0][1]):
        return None, "The judgements in the link do not give this fit, so they are not shown."
    return Record(said, fit, is_accepted(said)), ""
