"""A scenario's tipping point, for one group or two. Every size is that of the first group."""

import math

import numpy as np

from explorer.base.errors import InputError
from explorer.scenario import link_keys as k
from explorer.scenario.planning import Plan
from explorer.scenario.scenario import Scenario
from explorer.scenario.supposing import planning_priors, supposed_sd
from explorer.stats.numerics.arrays import Array, Flags
from explorer.stats.tipping import Tipping, flips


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
        else:
            self.most_size = self.groups[0].most_size
        # Which group is the control has no bearing on a posterior, so the groups stay in their own order.
        self._design = Plan(scenario.showing(control=None)).design
        self.is_sure = self._design.sure_already
        self.changes = flips(self._holds, self.is_sure, self.most_size)

    def probability(self, sizes: Array) -> Array:
        """Return the posterior probability of the conclusion at each size."""
        return self._design.probability(tuple(group.value for group in self.groups), sizes)

    def _holds(self, sizes: Array) -> Flags:
        probability = self.probability(np.maximum(sizes, self.least_size))
        return self._design.conclusion.is_reached(probability) & (sizes >= self.least_size)


def _supposed(scenario: Scenario) -> Tipping:
    """Return the chosen group's supposed data, with the prior that they update."""
    group, (prior, _) = scenario.group, planning_priors(scenario)
    supposed = Tipping(scenario.model, prior, group.natural(k.SUPPOSE), supposed_sd(group)[0])
    if supposed.posterior([2, max(supposed.most_size, 2)]).proper:
        return supposed
    if prior.proper:
        raise InputError(f"{prior} gives such data no chance, so they would leave no posterior.")
    raise InputError(f"Under {prior} such data leave the posterior improper. Choose another prior, such as Jeffreys'.")
