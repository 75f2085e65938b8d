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
from explorer.stats.rescaling import as_natural, natural_limits, stated_on
from explorer.stats.robust import vague_component


@dataclass(frozen=True)
class PriorStatement:
    priors: Priors
    form: Form
    values: tuple[Any, ...]  # of the form's keys
    limits: tuple[float, float]  # on the scale that the prior is stated for
    vague_weight: float
    sigma: float  # the known SD, where the form or the vague component rests on it

    @cached_property
    def whole(self) -> Distribution:
        """As the form gives it, on the scale that it is stated for."""
        try:
            return self.priors.within_limits(self.form.build(*self.values, *[self.sigma][: self.form.takes_sigma]))
        except InputError as error:
            message = str(error) if error.keys or self.form.start else f"{' and '.join(self._names)}: {error}"
            raise InputError(message, *self._names) from None

    @cached_property
    def stated(self) -> Distribution:
        """The prior of the parameter itself, within its limits, and before any vague component is mixed in."""
        whole = self.whole
        try:
            within = possible(truncated(whole, *self.limits), self.priors.model)
            return self.priors.within_limits(as_natural(self.priors.scale, within))
        except InputError as error:
            raise InputError(str(error), *self._names, k.TRUNCATE.name) from None

    @property
    def natural_limits(self) -> tuple[float, float]:
        return natural_limits(self.priors.scale, self.limits)

    def whole_for(self, priors: Priors) -> Distribution | None:
        """Return it as the forms of those priors would have to give it, if they could."""
        if priors is self.priors:
            return self.whole
        if self.whole.support[0] < 0 or 0 in self.whole.atoms.values:
            return None
        return stated_on(priors.scale, as_natural(self.priors.scale, self.whole))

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
        return truncated(vague, *self.natural_limits)

    @cached_property
    def prior(self) -> Distribution:
        weight = self.vague_weight
        parts = [((1 - weight) * share, part) for share, part in self.stated.components]
        return Mixture.nested([*parts, (weight, self.vague)]) if weight else self.stated

    @property
    def _names(self) -> list[str]:
        return [key.name for key in self.form.keys]
