"""Bayes' theorem for any prior. Each function has a general form, and faster ones for the kinds that allow it."""

from functools import singledispatch

import numpy as np

from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.reweighted import Reweighted
from explorer.stats.distributions.stack import Looped
from explorer.stats.model import AnyModel, Data, Studies
from explorer.stats.numerics.arrays import Floats


def posterior(prior: Distribution, model: AnyModel, data: Studies) -> Distribution:
    """Many studies give a stack of posteriors."""
    if not np.ndim(data.size) and not model.observed(data):
        return prior
    if model.is_conjugate(prior):
        return model.update(prior, data)
    if not has_closed_form(prior, model) and (np.ndim(data.size) or np.ndim(data.result)):
        return Looped([posterior(prior, model, each) for each in separately(data)])
    return updated(prior, model, data)


def has_closed_form(prior: Distribution, model: AnyModel) -> bool:
    return model.is_conjugate(prior.stack if isinstance(prior, Mixture) else prior)


def separately(data: Studies) -> list[Data]:
    return [Data(float(result), float(size), data.known) for result, size in np.broadcast(data.result, data.size)]


@singledispatch
def updated(prior: Distribution, model: AnyModel, data: Studies) -> Distribution:
    return Reweighted(prior, model, *separately(data))


@updated.register
def updated_mixture(prior: Mixture, model: AnyModel, data: Studies) -> Mixture:
    """Each component updates by itself, and gains weight as it predicted the data."""
    if model.is_conjugate(prior.stack):
        data = Studies(np.asarray(data.result)[..., None], np.asarray(data.size)[..., None], data.known)
        stack = model.update(prior.stack, data)
    else:
        stack = Looped([posterior(part, model, data) for _, part in prior.components])
    with np.errstate(divide="ignore"):
        logs = np.log(prior.weights) + log_evidence(prior.stack, model, data)
    weights = np.exp(logs - logs.max(-1, keepdims=True))
    return Mixture(weights / weights.sum(-1, keepdims=True), stack)


@singledispatch
def log_evidence(prior: Distribution, model: AnyModel, data: Studies) -> Floats:
    """The log marginal likelihood of a proper prior, or of each in a stack."""
    if model.is_conjugate(prior):
        return model.log_evidence(prior, data)
    return Reweighted(prior, model, *separately(data)).quadrature.log_area


@log_evidence.register
def _(prior: Looped, model: AnyModel, data: Studies) -> Floats:
    return np.array([log_evidence(member, model, data) for member in prior.members])


@log_evidence.register
def _(prior: Mixture, model: AnyModel, data: Studies) -> Floats:
    return np.logaddexp.reduce(np.log(prior.active.weights) + log_evidence(prior.active.stack, model, data))
