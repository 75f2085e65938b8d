"""Priors that several tests share."""

from explorer.stats.distributions.mixture import Mixture


def robust(model, prior, weight, known):
    return Mixture.of([(1 - weight, prior), (weight, model.vague(prior.mean, known))]) if weight else prior
