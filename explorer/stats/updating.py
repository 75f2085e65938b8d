"""Bayes' theorem for any prior. Each function has a general form, and faster ones for the kinds that allow it."""

import math
from collections.abc import Callable
from functools import singledispatch

import numpy as np

from explorer.stats.distributions.beta import Beta
from explorer.stats.distributions.discrete import Discrete
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.logit_normal import LogitNormal
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.reweighted import LogitReweighted, Reweighted, Updated, marks_across
from explorer.stats.distributions.stack import Looped
from explorer.stats.distributions.truncated import Truncated
from explorer.stats.model import AnyModel, Data, Studies
from explorer.stats.numerics.arrays import Array, Floats

HOPELESS = -1e11  # a log marginal likelihood whose posterior would be lost in rounding
_FEW, _MOST = 40, 400  # studies in a batch
_AT_ONCE = 50_000  # studies times components
_CELLS_BY_STUDIES = 6000  # about where a further batch costs less than it saves


def posterior(prior: Distribution, model: AnyModel, data: Studies) -> Distribution:
    """Many studies give a stack of posteriors."""
    if not data.are_many and not model.observed(data):
        return prior
    return model.update(prior, data) if model.is_conjugate(prior) else _updated(prior, model, data)


def has_closed_form(prior: Distribution, model: AnyModel) -> bool:
    return model.is_conjugate(prior.stack if isinstance(prior, Mixture) else prior)


def in_batches(work: Callable[[Studies], Array], model: AnyModel, data: Studies) -> Array:
    """Each study is integrated over the cells of all in its batch, so a batch is of like studies, and not too many."""
    shape = np.broadcast(data.result, data.size).shape
    results, sizes = (np.broadcast_to(each, shape).ravel() for each in (data.result, data.size))
    if len(results) <= _FEW:
        found = work(data.with_totals(results, sizes))
    else:
        with np.errstate(all="ignore"):
            likelihood = model.scaled_likelihood(data.with_totals(results, sizes))
            order = np.argsort(likelihood.mean)
        count = max(math.sqrt(len(marks_across(likelihood)) * len(order) / _CELLS_BY_STUDIES), len(order) / _MOST)
        batches = np.array_split(order, math.ceil(count))
        found = np.concatenate([work(data.with_totals(results[at], sizes[at])) for at in batches], -1)
        found = found[..., order.argsort()]
    return found.reshape(found.shape[:-1] + shape)[()]


def in_slices(work: Callable[[Studies], Array], prior: Distribution, data: Studies) -> Array:
    """So that memory does not grow with the studies times the components."""
    both, count = np.broadcast(data.result, data.size), len(prior.components)
    if both.ndim != 1 or both.size * count <= _AT_ONCE:
        return work(data)
    step, fields = _AT_ONCE // count, (data.result, data.size)
    slices = (
        [np.asarray(v)[at : at + step] if np.size(v) > 1 else v for v in fields] for at in range(0, both.size, step)
    )
    return np.concatenate([work(data.with_totals(result, size)) for result, size in slices], -1)


@singledispatch
def _updated(prior: Distribution, model: AnyModel, data: Studies) -> Distribution:
    return Reweighted(prior, model, data)


@_updated.register
def _(prior: Updated, model: AnyModel, data: Studies) -> Distribution:
    """Updating in steps is updating once by all the data, which keeps the prior short to write."""
    if isinstance(data, Data) and isinstance(prior.data, Data) and type(prior.model) is type(model):
        return _updated(prior.prior, model, model.pooled(prior.data, data))
    return Reweighted(prior, model, data)


@_updated.register
def _(prior: LogitNormal, model: AnyModel, data: Studies) -> Distribution:
    return (LogitReweighted if model.kind is Beta and not data.are_many else Reweighted)(prior, model, data)


@_updated.register
def _(prior: Truncated, model: AnyModel, data: Studies) -> Distribution:
    if model.is_conjugate(prior.whole) and not data.are_many:
        return Truncated(model.update(prior.whole, data), prior.low, prior.high)
    return Reweighted(prior, model, data)


@_updated.register
def _(prior: Discrete, model: AnyModel, data: Studies) -> Distribution:
    return Discrete.scaled(prior.values, _log_products(prior, model, data))


@_updated.register
def _(prior: Mixture, model: AnyModel, data: Studies) -> Distribution:
    if has_closed_form(prior, model) or not data.are_many:
        return updated_mixture(prior, model, data)[0]
    # A stack is never asked for its components, so one integral does for all that have a density.
    smooth, (values, probabilities) = prior.continuous, prior.atoms
    if not len(values):
        return Reweighted(prior, model, data)
    points, share = Discrete.of(values.tolist(), probabilities.tolist()), float(probabilities.sum())
    parts = Mixture.nested([(share, points), (1 - share, smooth)]) if smooth else None
    return updated_mixture(parts, model, data)[0] if parts else _updated(points, model, data)


@np.errstate(divide="ignore", invalid="ignore")
def updated_mixture(prior: Mixture, model: AnyModel, data: Studies) -> tuple[Mixture, Array]:
    """Each component updates by itself, and gains weight by its log marginal likelihood, which is given too."""
    steps = []
    if model.is_conjugate(prior.stack):
        evidence = model.log_evidence(prior.stack, data.beside_an_axis())
    else:
        steps = [(part, posterior(part, model, data)) for _, part in prior.components]
        evidence = np.stack([log_evidence(part, model, data, after) for part, after in steps], -1)
    logs = np.log(prior.weights) + evidence
    weights = np.exp(logs - logs.max(-1, keepdims=True))
    weights = np.nan_to_num(weights / weights.sum(-1, keepdims=True))
    if not steps:
        return Mixture(weights, model.update(prior.stack, data.beside_an_axis())), evidence
    # One that the data rule out, or as good as, has no weight left and stays as it was.
    is_out = [not data.are_many and not weights[at] and evidence[at] < HOPELESS for at in range(len(steps))]
    return Mixture(weights, Looped([step[not out] for step, out in zip(steps, is_out, strict=True)])), evidence


@np.errstate(over="ignore")
def log_evidence(prior: Distribution, model: AnyModel, data: Studies, after: Distribution | None = None) -> Floats:
    """The log marginal likelihood of a proper prior. Its posterior, `after`, saves integrating again."""
    if model.is_conjugate(prior):
        return model.log_evidence(prior, data)
    if isinstance(prior, Discrete):
        return np.logaddexp.reduce(_log_products(prior, model, data), -1)
    if isinstance(prior, Mixture) and has_closed_form(prior, model):
        with np.errstate(divide="ignore"):
            logs = np.log(prior.weights) + model.log_evidence(prior.stack, data.beside_an_axis())
        return np.logaddexp.reduce(logs, -1)
    after = after or posterior(prior, model, data)
    if isinstance(prior, Mixture) and isinstance(after, Mixture):
        if not after.proper:
            return -math.inf if after.stack.proper else math.inf
        # Any one component's change of weight gives it away.
        heaviest = int(after.weights.argmax())
        (before, part), (weight, updated) = prior.components[heaviest], after.components[heaviest]
        return log_evidence(part, model, data, updated) + math.log(before) - math.log(weight)
    if isinstance(after, Reweighted) and not data.are_many and not after.proper:
        return after.log_area
    # Likelihood × prior / posterior is the same at every point.
    at = after.quadrature.weightiest
    return model.log_likelihood(at, data) + prior.logpdf(at) - after.logpdf(at)


def log_evidence_at(value: float, prior: Distribution, model: AnyModel, data: Studies) -> Floats:
    """Return the log marginal likelihood if the parameter were known to be `value`.

    A second parameter keeps the prior that it has at that value, which is what makes the Savage–Dickey ratio hold.
    """
    if not model.has_nuisance:
        return model.log_likelihood(value, data)
    return log_evidence(prior, model, data) + posterior(prior, model, data).logpdf(value) - prior.logpdf(value)


def component_evidence(prior: Distribution, model: AnyModel, data: Data, after: Distribution) -> Array:
    if isinstance(prior, Mixture) and has_closed_form(prior, model):
        return model.log_evidence(prior.stack, data.beside_an_axis())
    steps = zip(prior.components, after.components, strict=True)
    return np.array(
        [log_evidence(part, model, data, new if new is not part else None) for (_, part), (_, new) in steps]
    )


def _log_products(prior: Discrete, model: AnyModel, data: Studies) -> Array:
    with np.errstate(all="ignore"):
        return np.fmax(prior.logs + model.log_likelihood(prior.values, data.beside_an_axis()), -math.inf)
