"""Priors that several tests share."""

from dataclasses import dataclass

from explorer.families import FAMILIES
from explorer.stats.distributions.integrated import Integrated
from explorer.stats.distributions.mixture import Mixture


def robust(model, prior, weight, known):
    return Mixture.of([(1 - weight, prior), (weight, model.vague(prior.mean, known))]) if weight else prior


ONE_PARAMETER = {name: family for name, family in FAMILIES.items() if not family.model.has_nuisance}


@dataclass(frozen=True)
class hidden(Integrated):
    """The same distribution, with nothing to go on but its density."""

    whole: object

    @property
    def support(self):
        return self.whole.support

    @property
    def landmarks(self):
        return self.whole.landmarks

    def log_shape(self, x):
        return self.whole.logpdf(x)
