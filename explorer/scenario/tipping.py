"""A scenario's tipping point, for one group or two. Every size is that of the first group."""

import math

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.scenario import comparison
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import planning_priors, supposed_sd
from explorer.stats.numerics.arrays import Array, Flags
from explorer.stats.tipping import MOST_SIZE, Tipping, flips

# Each size costs an integral for a contrast, so these steps are of 39%, and coarser than those for one group.
_SIZES = np.unique(np.geomspace(1, MOST_SIZE, 64).round())


class TippingPoint:
    """Where the conclusion changes, as a study grows at the planned allocation and comes out as supposed."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.groups = [_supposed(each) for each in scenario.for_each_group]
        self.shares = (1.0, scenario.allocation)[: len(self.groups)]  # of each group, for one in the first
        self.equal_weights = [group.equal_weight() for group in self.groups]  # each in its own group's size
        self.least_size = self.groups[0].least_size
        if scenario.has_two_groups:  # A contrast is integrated numerically, whatever the priors.
            first, second = (group.most_integrable for group in self.groups)
            self.most_size = min(first, math.ceil(second / scenario.allocation))
            self.changes = flips(self._holds_of_contrast, self.is_sure, _SIZES, self.most_size)
        else:
            self.most_size = self.groups[0].most_size
            self.changes = self.groups[0].changes(scenario.conclusion)

    @cached_property
    def is_sure(self) -> bool:
        """Whether the conclusion holds before the study."""
        scenario, priors = self.scenario, [group.prior for group in self.groups]
        if not all(prior.proper for prior in priors):
            return False
        if not scenario.has_two_groups:
            return bool(scenario.conclusion.holds(*priors))
        rule = comparison.rule(scenario)
        return bool(rule.is_reached(scenario.contrast.probability(rule, *priors)))

    def probability(self, sizes: Array) -> Array:
        """Return the posterior probability of the conclusion at each size."""
        if self.scenario.has_two_groups:
            return self._probability_of_contrast(sizes)
        return self.scenario.conclusion.probability(self.groups[0].posterior(sizes))

    def _holds_of_contrast(self, sizes: Array) -> Flags:
        return comparison.rule(self.scenario).is_reached(self._probability_of_contrast(sizes))

    def _probability_of_contrast(self, sizes: Array) -> Array:
        first, second = self.groups[0].studies(sizes), self.groups[1].studies(sizes * self.scenario.allocation)
        arms = comparison.arms(self.scenario, planning=self.scenario.is_carrying_on)
        return arms.probability((np.asarray(first.result), np.asarray(second.result)), (first.size, second.size))


def _supposed(scenario: Scenario) -> Tipping:
    """Return the chosen group's supposed data, with the prior that they update."""
    group, (prior, _) = scenario.group, planning_priors(scenario)
    supposed = Tipping(scenario.model, prior, group.natural(k.SUPPOSE), supposed_sd(group)[0])
    if supposed.posterior([2, max(supposed.most_size, 2)]).proper:
        return supposed
    if prior.proper:
        raise InputError(f"{prior} gives such data no chance, so they would leave no posterior.")
    raise InputError(f"Under {prior} such data leave the posterior improper. Choose another prior, such as Jeffreys'.")
