"""The ways in which a family's prior can be stated."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.base.keys import Key, Number
from explorer.base.row_keys import Components, NumberRows, Rows, RowsOrText
from explorer.families import any_shape, named, notation
from explorer.families.data_keys import DataKeys
from explorer.families.earlier import EarlierStudies
from explorer.families.form import Form, Values, moments_form, natural_form
from explorer.families.named.inverse_gamma import ROOT_INVERSE_GAMMA
from explorer.families.named.kind import Kind
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.distributions.parametric import Elicitable, Parametric
from explorer.stats.elicit import fit_quantiles
from explorer.stats.model import AnyModel
from explorer.stats.scales import Scale, natural
from explorer.stats.updating import has_closed_form

MOST_COMPONENTS = 500
MOST_OTHER_COMPONENTS = 50  # each of these is integrated by itself

_POINT = Number("probability", "Probability", 0.5, 0, 1), Number("value", "Value", 0, -1e15, 1e15)
_MEANS, _SDS = (0.1, 10, 0.1), (0.05, 5, 0.05)  # the start, end and step of their sliders
QUANTILES = Rows("quantiles", "Quantiles", (), _POINT, 20)


@dataclass(frozen=True)
class Preset:
    label: str
    prior: Parametric

    def __str__(self) -> str:
        return f"{self.label}: {self.prior}"


@dataclass(frozen=True)
class ScaledPreset:
    """A weakly informative prior for a quantity with units, made from its typical value and SD in those units."""

    build: Callable[[float, float], Parametric]

    def __str__(self) -> str:
        return "Weakly informative, on the scale of your data"


@dataclass(frozen=True, eq=False)
class Priors:
    model: AnyModel
    data: DataKeys
    parameters: tuple[Number, ...]  # the conjugate prior's own, with their limits
    offered_forms: tuple[Form, ...]  # the page opens with the first
    presets: Mapping[str, Preset | ScaledPreset]
    example: Parametric  # for the questions that have no answer yet
    earlier: EarlierStudies | None = None
    # Where the app has a twin: a prior in round numbers like one that the twin had, given the known SD.
    counterpart: Callable[[Distribution, float], Parametric] | None = None
    other_scales: tuple[Scale, ...] = ()  # for which a prior can be stated too, such as the SD beside the precision
    # Where it is one of those, the forms and the example are distributions on that scale.
    stated_for: Scale | None = None

    def on(self, scale: Scale) -> "Priors":
        """Return the ways of stating a prior for the quantity on this scale."""
        return self if scale.is_natural else self._on_other_scales[scale]

    def having(self, form: Form) -> "Priors":
        """Return the ways of stating a prior on the scale that this form is for."""
        return next((each for each in self._on_other_scales.values() if form in each.forms.values()), self)

    @cached_property
    def _on_other_scales(self) -> dict[Scale, "Priors"]:
        return {scale: self._moved_to(scale) for scale in self.other_scales}

    def _moved_to(self, scale: Scale) -> "Priors":
        """The mean and SD give the conjugate prior, and their defaults give the one that the app opens with."""
        opening_form, example = self.offered_forms[0], scale.view(self.example)
        opening = scale.view(opening_form.build(*(key.default for key in opening_form.keys)))
        assert issubclass(scale.kind, Elicitable) and isinstance(example, Parametric)
        of_what = f"of the {scale.noun}"
        mean = Number("mean", f"Prior mean {of_what}", rounded(float(opening.mean), 7), 1e-15, 1e15, slider=_MEANS)
        sd = Number("sd", f"Prior SD {of_what}", rounded(float(opening.sd), 7), 1e-15, 1e15, slider=_SDS)
        own_kind = natural_form("shapes", self.model.kind.name, self.model.kind, self.parameters)
        forms = moments_form(scale.kind.from_moments, mean, sd), own_kind
        return replace(self, offered_forms=forms, example=example, other_scales=(), stated_for=scale)

    @cached_property
    def scale(self) -> Scale:
        return self.stated_for or natural("", self.model.flat)

    @property
    def kind(self) -> type[Parametric]:
        """What the conjugate prior is on this scale."""
        return self.scale.kind

    def values_in(self, form: Form, prior: Distribution) -> Values | None:
        """Return the values with which one of the offered forms states this prior, if it can."""
        kind = self.model.kind if form.keys == self.parameters else self.kind
        return form.express(prior) if type(prior) is kind else None

    @cached_property
    def components_key(self) -> Components:
        return Components("mixture", "Components", (), (notation.WEIGHT, *self.parameters), MOST_COMPONENTS)

    def whole_prior_key(self, name: str, label: str) -> RowsOrText:
        """One key that holds any prior, as `packed` writes it."""
        return RowsOrText(name, label, (), Rows(name, label, (), self.components_key.columns, MOST_COMPONENTS))

    @cached_property
    def named(self) -> dict[str, Kind]:
        """The conjugate kind first."""
        if self.model.has_nuisance:
            return {}
        own = replace(named.BY_TAG[self.model.kind.tag], parameters=self.parameters)
        others = [*named.NAMED, ROOT_INVERSE_GAMMA] if self.kind.tag == ROOT_INVERSE_GAMMA.tag else named.NAMED
        return {own.tag: own} | {kind.tag: kind for kind in others if kind.tag != own.tag}

    @cached_property
    def drawn_form(self) -> Form:
        return any_shape.drawn_form(self.example, self.model.support, is_ratio=self.model.is_ratio)

    @cached_property
    def discrete_form(self) -> Form:
        return any_shape.discrete_form(self.example, self.model.support, is_ratio=self.model.is_ratio)

    @cached_property
    def mixture_form(self) -> Form:
        def express(prior: Distribution) -> Values | None:
            return (tuple(self.component(*each) for each in prior.components),) if prior.is_mixture else None

        def start(prior: Distribution) -> Values:
            return express(prior) or ((self.component(1, prior), self.component(1, self.beside(prior))),)

        return Form("mixture", "Mixture", (self.components_key,), self.unpacked, express, start)

    @cached_property
    def any_form(self) -> Form:
        key = self.whole_prior_key("distribution", "Prior")
        return Form("distribution", "Written out", (key,), self.unpacked, lambda prior: (notation.written(prior),))

    @cached_property
    def other_forms(self) -> tuple[Form, ...]:
        """Those behind the choice “Other”."""
        if not self.named:
            return ()
        own, *others = kinds = list(self.named.values())
        labels = {kind: kind.label for kind in others} | {own: f"{own.label}, truncated"}
        by_name = (any_shape.named_form(kind, kinds, self.example, self.model.support, labels[kind]) for kind in labels)
        return self.drawn_form, self.discrete_form, *by_name, self.mixture_form

    @cached_property
    def forms(self) -> dict[str, Form]:
        shared = [*self.other_forms, self.mixture_form, self.any_form, *([self.earlier.form] if self.earlier else [])]
        if issubclass(kind := self.kind, Elicitable):
            fit = lru_cache(maxsize=256)(partial(fit_quantiles, kind))  # dragging the data must not refit
            shared.insert(0, Form("quantiles", "Quantiles", (QUANTILES,), fit))
        return {form.name: form for form in (*self.offered_forms, *shared)}

    @cached_property
    def reader(self) -> notation.Reader:
        return notation.Reader(
            self.model, self.data, self.parameters, self.named, self.forms, self.other_scales, not self.stated_for
        )

    @cached_property
    def keys(self) -> tuple[Key[Any], ...]:
        """Those of every form. A name can come twice, with other limits."""
        return tuple(key for form in self.forms.values() for key in form.keys)

    @cached_property
    def key_names(self) -> frozenset[str]:
        return frozenset(key.name for key in self.keys)

    def beside(self, prior: Distribution) -> Distribution:
        """A conjugate component to add to a mixture: in its upper reaches, and narrower."""
        middle, high, top = prior.quantile(np.array([0.5, 0.9, 0.99])).tolist()
        with suppress(InputError):
            found = fit_quantiles(self.model.kind, [(0.5, high), (0.99, max(top, high + (high - middle) / 9))])
            return self.within_limits(found.of(*(rounded(float(v), 3, spread=found.sd * 30) for v in found.arguments)))
        return self.example

    def component(self, weight: float, part: Distribution) -> tuple[Any, ...]:
        if self.model.is_conjugate(part):
            return weight, *map(float, part.parameters.values())
        return weight, notation.written(part)

    def parts(self, rows: NumberRows) -> list[tuple[float, Distribution]]:
        if sum(isinstance(row[1], str) for row in rows) > MOST_OTHER_COMPONENTS:
            raise _too_many()
        return [
            (w, _read(self, rest[0]) if isinstance(rest[0], str) else self.model.kind.of(*rest)) for w, *rest in rows
        ]

    def packed(self, prior: Distribution) -> NumberRows | str:
        """Rows of a weight and parameters where it is conjugate; otherwise its notation."""
        if not has_closed_form(prior, self.model):
            return notation.written(prior)
        return tuple(self.component(*each) for each in prior.components)

    def unpacked(self, packed: NumberRows | str) -> Distribution:
        return _read(self, packed) if isinstance(packed, str) else notation.mixed(self.parts(packed))

    def within_limits(self, prior: Distribution) -> Distribution:
        for _, part in prior.components:
            for key, value in zip(self.parameters, part.parameters.values(), strict=False):
                if self.model.is_conjugate(part) and part.proper and not key.permits(float(value)):
                    raise InputError(f"That gives {part}, past the limits: {key.name} must be {key.allowed}.")
        return prior


def _too_many() -> InputError:
    return InputError(
        f"A mixture can have at most {MOST_COMPONENTS} components, and {MOST_OTHER_COMPONENTS} that are not conjugate."
    )


@lru_cache(maxsize=512)  # Dragging the data, or pooling a class, must not read and integrate each prior again.
def _read(priors: Priors, text: str) -> Distribution:
    prior = priors.reader.read(text)
    parts = Mixture.of([(1, prior)]).components
    if len(parts) > MOST_COMPONENTS or sum(not priors.model.is_conjugate(p) for _, p in parts) > MOST_OTHER_COMPONENTS:
        raise _too_many()
    return priors.within_limits(prior)
