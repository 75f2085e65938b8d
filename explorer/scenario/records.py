"""One person's judgements as a text that a link or a room can keep, and the fit that they give."""

import zlib
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import quoted
from explorer.families.family import Family
from explorer.scenario import fitting
from explorer.scenario import link_keys as k
from explorer.scenario.family_keys import keys_of
from explorer.scenario.fitting import Fit
from explorer.scenario.given import among, merged, names
from explorer.scenario.judgements import Judgements
from explorer.stats.distributions.distribution import Distribution, ingredients
from explorer.stats.distributions.normal_gamma import Joint
from explorer.stats.distributions.truncated import Truncated
from explorer.stats.model import AnyModel

_BETWEEN = "~"  # which a link need not escape
_CHECKED_AT = np.array([0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99])
_SAME_CHANCE = 1e-4  # A stored fit is rounded, and another machine's search may stop a little elsewhere.


@dataclass(frozen=True, eq=False)
class Record:
    """Judgements, with the fit that they give."""

    said: Judgements
    fit: Fit
    accepted: bool


def written(said: Judgements) -> str:
    """Return the answers by every method, as in `lowest:0~highest:1~judged:0.5:0.3,0.9:0.5`."""
    keys = (key for key in k.OF_JUDGEMENTS if key in said and (key is not k.AGREED or is_accepted(said)))
    return _BETWEEN.join(f"{key.name}:{key.write(said[key])}" for key in keys)


def read(family: Family, text: str) -> Judgements:
    keys, values = among(keys_of(family), names(*k.OF_JUDGEMENTS)), {}
    for pair in filter(None, text.split(_BETWEEN)):
        name, _, value = pair.partition(":")
        if name not in keys or name in values:
            raise InputError(f"{quoted(name)} is out of place.")
        values[name] = keys[name].read(value)
    said = Judgements(family, merged({}, values))
    said.check()
    return said


def read_or_blank(text: str, like: Judgements) -> Judgements:
    """Where the text cannot be read, return no judgements on the scale of `like`."""
    blank = Judgements(like.family, among(like.values, names(k.ASK)))
    try:
        return read(like.family, text) if text else blank
    except InputError:
        return blank


@lru_cache(maxsize=1024)  # A drag must not fit a whole panel again.
def fitted(family: Family, text: str) -> Record | str:
    """Return the record, or else the reason why the text gives no fit."""
    try:
        said = read(family, text)
        return Record(said, fitting.fit(said), is_accepted(said))
    except InputError as error:
        return str(error)


def checksum(said: Judgements) -> str:
    """Sum up all that the fit rests on. An acceptance names the sum, so it lapses however a judgement changes."""
    keys = keys_of(said.family)
    answered = said.showing(judged=tuple(said.points))
    texts = [keys[name].write(answered[keys[name]]) for name in sorted(fitting.keys_read(said) & keys.keys())]
    return f"{zlib.crc32(_BETWEEN.join([said.family.name, *texts]).encode()):08x}"


def is_accepted(said: Judgements) -> bool:
    return k.AGREED in said and said[k.AGREED] == checksum(said)


def is_same(model: AnyModel, one: Distribution, other: Distribution) -> bool:
    """Compare two priors by their chances, which unlike parameters mean the same in any units."""
    if one.tag != other.tag or not other.proper:
        return False
    pairs = [(one, other)]
    if model.has_nuisance:
        pairs.append((Joint(one).sd, Joint(other).sd))
    return all(
        np.allclose(first.cdf(at := first.quantile(_CHECKED_AT)), second.cdf(at), rtol=0, atol=_SAME_CHANCE)
        for first, second in pairs
    )


@lru_cache(maxsize=1024)
def is_fit_of(record: Record, stored: Distribution) -> bool:
    return is_same(record.said.family.model, record.fit.prior, stored)


def as_fitted_in_1_1(record: Record, stored: Distribution) -> Record | None:
    """Return the record with the stored fit, if that is the named kind for the precision or the rate.

    Release 1.1 fitted a named kind to the parameter itself, even when the questions were about an SD or a lifetime.
    """
    said = record.said
    if said.scale.is_natural or {each.tag for each in ingredients(stored)} - {Truncated.tag} != {said[k.FIT]}:
        return None
    return replace(record, fit=Fit(stored, said.scale.view(stored), record.fit.targets))
