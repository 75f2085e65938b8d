"""The ways in which a family's prior can be stated."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.keys import Key, Number, NumberRows, Rows, RowsOrText
from explorer.families import notation
from explorer.families.data_keys import DataKeys
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.parametric import Parametric
from explorer.stats.elicit import fit_quantiles
from explorer.stats.model import AnyModel
from explorer.stats.updating import has_closed_form

MOST_COMPONENTS = 500

WEIGHT = Number("weight", "Weight", 1, 0, 1e6, slider=(0, 5, 0.1))
_POINT = Number("probability", "Probability", 0.5, 0, 1), Number("value", "Value", 0, -1e15, 1e15)
QUANTILES = Rows("quantiles", "Quantiles", (), _POINT, 20)


@dataclass(frozen=True, eq=False)
class Form:
    """One way to state a prior: `build` takes the keys' values, and `express` gives them back for a conjugate one."""

    name: str
    label: str
    keys: tuple[Key[Any], ...]
    build: Callable[..., Distribution]
    express: Callable[[Any], tuple[Any, ...] | None] = lambda prior: None


@dataclass(frozen=True)
class Preset:
    label: str
    prior: Parametric


@dataclass(frozen=True, eq=False)
class Priors:
    model: AnyModel
    data: DataKeys
    parameters: tuple[Number, ...]  # the conjugate prior's own, with their limits
    offered_forms: tuple[Form, ...]  # the page opens with the first
    presets: Mapping[str, Preset]
    example: Parametric  # for the questions that have no answer yet

    @cached_property
    def components_key(self) -> Rows:
        return Rows("mixture", "Components", (), (WEIGHT, *self.parameters), MOST_COMPONENTS)

    def whole_prior_key(self, name: str, label: str) -> RowsOrText:
        """One key that holds any prior, as `packed` writes it."""
        return RowsOrText(name, label, (), Rows(name, label, (), self.components_key.columns, MOST_COMPONENTS))

    @cached_property
    def mixture_form(self) -> Form:
        return Form("mixture", "Mixture", (self.components_key,), self.unpacked)

    @cached_property
    def any_form(self) -> Form:
        return Form("distribution", "Written out", (self.whole_prior_key("distribution", "Prior"),), self.unpacked)

    @cached_property
    def forms(self) -> dict[str, Form]:
        fit = lru_cache(maxsize=256)(partial(fit_quantiles, self.model.kind))  # dragging the data must not refit
        shared = Form("quantiles", "Quantiles", (QUANTILES,), fit), self.mixture_form, self.any_form
        return {form.name: form for form in (*self.offered_forms, *shared)}

    def packed(self, prior: Distribution) -> NumberRows | str:
        """Rows of a weight and parameters where it is conjugate; otherwise its notation."""
        if not has_closed_form(prior, self.model):
            return notation.written(prior)
        return tuple((weight, *map(float, part.parameters.values())) for weight, part in prior.components)

    def unpacked(self, packed: NumberRows | str) -> Distribution:
        if isinstance(packed, str):
            return _read(self, packed)
        return notation.mixed([(weight, self.model.kind.of(*values)) for weight, *values in packed])

    def within_limits(self, prior: Distribution) -> Distribution:
        for _, part in prior.components:
            for key, value in zip(self.parameters, part.parameters.values(), strict=False):
                if self.model.is_conjugate(part) and part.proper and not key.permits(float(value)):
                    raise InputError(f"That gives {part}, past the limits: {key.name} must be {key.allowed}.")
        return prior


@lru_cache(maxsize=64)  # dragging the data must not integrate the prior again
def _read(priors: Priors, text: str) -> Distribution:
    prior = notation.read(text, priors.model, priors.components_key.columns, priors.data)
    if len(prior.components) > MOST_COMPONENTS:
        raise InputError(f"A mixture can have at most {MOST_COMPONENTS} components.")
    return priors.within_limits(prior)


def natural_form(name: str, label: str, kind: type[Parametric], keys: tuple[Number, ...]) -> Form:
    return Form(name, label, keys, kind.of, lambda prior: tuple(prior.parameters.values()))


def moments_form(build: Callable[[float, float], Distribution], mean: Number, sd: Number) -> Form:
    return Form("moments", "Mean + SD", (mean, sd), build, lambda p: (p.mean, p.sd) if p.proper else None)


def shape_key(name: str, label: str, default: float, *, follows_limit: float = 0) -> Number:
    return Number(name, label, default, 1e-4, 1e10, or_zero=True, slider=(0, 10, 0.1), follows_limit=follows_limit)
