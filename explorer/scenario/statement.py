"""All that a scenario says about its prior. Equal statements give the same prior."""

import math
from dataclasses import dataclass
from typing import Any

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.families.form import Form
from explorer.families.notation import possible
from explorer.families.priors import Priors
from explorer.scenario import link_keys as k
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.truncated import truncated
from explorer.stats.robust import vague_component


@dataclass(frozen=True)
class PriorStatement:
    priors: Priors
    form: Form
    values: tuple[Any, ...]  # of the form's keys
    limits: tuple[float, float]
    vague_weight: float
    sigma: float  # the known SD, where the form or the vague component rests on it

    @cached_property
    def whole(self) -> Distribution:
        """As the form gives it."""
        try:
            return self.priors.within_limits(self.form.build(*self.values, *[self.sigma][: self.form.takes_sigma]))
        except InputError as error:
            message = str(error) if error.keys or self.form.start else f"{' and '.join(self._names)}: {error}"
            raise InputError(message, *self._names) from None

    @cached_property
    def stated(self) -> Distribution:
        """Within its limits, and before any vague component is mixed in."""
        whole = self.whole
        try:
            return possible(truncated(whole, *self.limits), self.priors.model)
        except InputError as error:
            raise InputError(str(error), *self._names, k.TRUNCATE.name) from None

    @cached_property
    def vague(self) -> Distribution:
        """Hard limits hold for it too."""
        if not self.stated.proper:
            raise InputError("robust needs a proper prior: an improper one has no weight to share.", k.ROBUST.name)
        model = self.priors.model
        if (centre := model.centre(self.stated)) == 0 and model.support == (0, math.inf):
            raise InputError("robust needs a prior that is not all at 0.", k.ROBUST.name)
        try:
            vague = self.priors.within_limits(vague_component(model, self.stated, centre, self.sigma))
        except InputError:
            message = "This prior is so wide that no vague component could be wider. Set the vague weight to 0."
            raise InputError(message, k.ROBUST.name) from None
        return truncated(vague, *self.limits)

    @cached_property
    def prior(self) -> Distribution:
        weight = self.vague_weight
        parts = [((1 - weight) * share, part) for share, part in self.stated.components]
        return Mixture.nested([*parts, (weight, self.vague)]) if weight else self.stated

    @property
    def _names(self) -> list[str]:
        return [key.name for key in self.form.keys]
