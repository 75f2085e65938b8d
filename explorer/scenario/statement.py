"""All that a scenario says about its prior. Equal statements give the same prior."""

import math
from dataclasses import dataclass
from typing import Any

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.families.priors import Form, Priors
from explorer.scenario import link_keys as k
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture


@dataclass(frozen=True)
class PriorStatement:
    priors: Priors
    form: Form
    values: tuple[Any, ...]  # of the form's keys
    vague_weight: float
    known: float  # which the vague component may rest on

    @cached_property
    def stated(self) -> Distribution:
        """Before any vague component is mixed in."""
        try:
            return self.priors.within_limits(self.form.build(*self.values))
        except InputError as error:
            names = [key.name for key in self.form.keys]
            message = str(error) if error.keys else f"{' and '.join(names)}: {error}"
            raise InputError(message, *names) from None

    @cached_property
    def vague(self) -> Distribution:
        if not self.stated.proper:
            raise InputError("robust needs a proper prior: an improper one has no weight to share.", k.ROBUST.name)
        if not math.isfinite(self.stated.mean):
            raise InputError("robust needs a prior with a mean, on which to centre the vague component.", k.ROBUST.name)
        return self.priors.model.vague(self.stated.mean, self.known)

    @cached_property
    def prior(self) -> Distribution:
        weight = self.vague_weight
        return Mixture.of([(1 - weight, self.stated), (weight, self.vague)]) if weight else self.stated
