"""A scenario's prior and data at every stop of one slider, as columns."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.keys import Number
from explorer.scenario import link_keys as k
from explorer.scenario.analysis import Analysis
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.stack import as_column
from explorer.stats.model import Data
from explorer.stats.numerics.arrays import Floats
from explorer.stats.rescaling import as_natural


class Stop(NamedTuple):
    value: float
    prior: Distribution
    data: Data


@dataclass(frozen=True, eq=False)
class Stops:
    scenario: Scenario
    key: Number
    each: Sequence[Stop]

    @cached_property
    def analysis(self) -> Analysis:
        scenario, prior, data = self.scenario, self.scenario.group.prior, self.scenario.group.data
        if self.key in scenario.group.form.keys:
            prior = as_column([stop.prior for stop in self.each])
        elif self.key in scenario.family.data.sufficient:
            rows = [(each.result, each.size, each.known_sd, each.sample_sd) for _, _, each in self.each]
            result, size, *sds = np.array(rows).T[..., None]
            data = Data(result, size, *(sd if np.ptp(sd) else float(sd[0, 0]) for sd in sds))
        return Analysis(scenario.model, prior, data)

    def __getitem__(self, key: Number) -> Floats:
        is_own = key.name == self.key.name
        return np.array([[stop.value] for stop in self.each]) if is_own else self.scenario[key]

    @property
    def handles(self) -> list[tuple[float, ...]]:
        """Where the slider's handle is, or both of a pair's."""
        keys = self.scenario.family.data
        is_pair = keys.nested and self.key in keys.sufficient
        return [(data.result, data.size) if is_pair else (value,) for value, _, data in self.each]


def stops_of(scenario: Scenario, key: Number, values: Iterable[float]) -> Stops:
    """Without those that would be refused, or leave no data."""
    group = scenario.group
    values = filter(key.permits, values)
    if key in group.form.keys:
        return Stops(scenario, key, list(_with_priors(scenario, key, values)))
    if key in scenario.family.data.sufficient:
        return Stops(scenario, key, list(_with_data(scenario, key, values)))
    low = scenario[k.RANGE_FROM] if key.name == k.RANGE_TO.name else -math.inf
    high = scenario[k.RANGE_TO] if key.name == k.RANGE_FROM.name else math.inf
    return Stops(
        scenario,
        key,
        [Stop(value, group.prior, group.data) for value in values if low < value < high],
    )


def _with_priors(scenario: Scenario, key: Number, values: Iterable[float]) -> Iterator[Stop]:
    group = scenario.group
    given, place = [scenario[each] for each in group.form.keys], group.form.keys.index(key)
    for given[place] in values:
        with suppress(InputError):
            yield Stop(given[place], as_natural(group.priors.scale, group.form.build(*given)), group.data)


def _with_data(scenario: Scenario, key: Number, values: Iterable[float]) -> Iterator[Stop]:
    group, keys, model = scenario.group, scenario.family.data, scenario.model
    given = dict(group.values)
    for value in values:
        given[key.name] = value
        if keys.nested:  # One handle pushes the other.
            other, push = (keys.size, max) if key is keys.result else (keys.result, min)
            given[other.name] = push(scenario[other], value)
        data = keys.entered(given)
        with suppress(InputError):
            model.check(data)
            if model.observed(data) and not keys.lacking(given, group.assumed):
                yield Stop(value, group.prior, data)
