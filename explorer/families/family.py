"""What a conjugate pair declares, beyond its mathematics, to get every control, view and export."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any, ClassVar, Literal

from explorer.base.errors import InputError
from explorer.base.formatting import counted, number
from explorer.base.keys import Key, Number, NumberRows, Rows
from explorer.stats.distributions.distribution import Parametric
from explorer.stats.distributions.mixture import Belief, Mixture, parts_of
from explorer.stats.elicit import fit_quantiles
from explorer.stats.model import Data, Model, P
from explorer.stats.scales import Scale

MOST_DATA = 1e9
MOST_COMPONENTS = 500

WEIGHT = Number("weight", "Weight", 1, 0, 1e6, slider=(0, 5, 0.1))
PROBABILITY = Number("probability", "Probability", 0.5, 0, 1)
ANY_VALUE = Number("value", "Value", 0, -1e15, 1e15)


@dataclass(frozen=True, eq=False)
class Form:
    """One way to state a prior: `build` takes the keys' values, and `express` gives them back."""

    name: str
    label: str
    keys: tuple[Key[Any], ...]
    build: Callable[..., Belief]
    express: Callable[[Any], tuple[Any, ...] | None] = lambda prior: None


@dataclass(frozen=True)
class Preset:
    label: str
    prior: Parametric


@dataclass(frozen=True)
class Words:
    parameter: str
    symbol: str
    results: str  # plural
    sizes: str  # plural
    observation: str
    sample_size: str  # the definition of the prior's equivalent sample size
    likelihood: str  # for a methods section; {known} is the known value
    notes: tuple[str, ...]
    conflict_caveat: str = ""


@dataclass(frozen=True)
class Formulas:
    """LaTeX in which `$name` is shown once as its entry in `symbols` and once as its number.

    The names are the data keys, the prior's parameters, and those again with `new_` for the posterior.
    """

    symbols: Mapping[str, str]
    likelihood: str
    prior: str
    marginal: str
    product: str  # likelihood × prior, with the constants in front
    posterior: str
    updates: tuple[str, str]
    meanings: tuple[str, str]
    average: str
    information: str
    jeffreys: str
    derived: tuple[tuple[str, str, Callable[[Any], float]], ...] = ()  # further rows: name, meaning, value


@dataclass(frozen=True)
class Code:
    """Statements in the data keys' names; the parameter is `variable`."""

    variable: str
    update: tuple[str, str]  # the posterior's parameters, valid in Python and in R
    pymc: str
    stan: str
    jags: str


class Family(Model[P]):
    name: ClassVar[str]
    title: ClassVar[str]
    words: ClassVar[Words]
    formulas: ClassVar[Formulas]
    code: ClassVar[Code]
    records: ClassVar[Literal["outcomes", "counts", "measurements", "waits"]]  # what a row of a file holds

    parameters: ClassVar[tuple[Number, Number]]  # the prior's own, with their limits
    stated_forms: ClassVar[tuple[Form, ...]]
    presets: ClassVar[Mapping[str, Preset]]
    example: P  # a belief for the questions that have no answer yet
    scales: ClassVar[tuple[Scale, ...]]

    result_key: ClassVar[Number]
    size_key: ClassVar[Number]
    known_key: ClassVar[Number | None] = None
    kept_keys: ClassVar[tuple[Number, ...]] = ()  # for `Data.kept`
    nested: ClassVar[bool] = False  # the result counts part of the size, so they share one slider
    extra_views: ClassVar[Mapping[str, str]] = {}
    extra_keys: ClassVar[tuple[Key[Any], ...]] = ()

    @abstractmethod
    def check(self, data: Data) -> None:
        """Raise InputError for totals that cannot occur together."""

    def describe_result(self, result: str, results: str) -> str:
        return counted(1, results) if result == "1" else f"{result} {results}"

    def describe(self, data: Data, results: str = "", sizes: str = "") -> str:
        result = self.describe_result(number(data.result, 6), results or self.words.results)
        return f"{result} in {counted(data.size, sizes or self.words.sizes)}"

    @cached_property
    def scales_by_name(self) -> dict[str, Scale]:
        return {scale.name: scale for scale in self.scales}

    @property
    def natural_scale(self) -> Scale:
        return self.scales_by_name["natural"]

    @cached_property
    def data_keys(self) -> tuple[Number, ...]:
        keys = (self.result_key, self.size_key) if self.discrete else (self.size_key, self.result_key)
        return (*keys, self.known_key) if self.known_key else keys

    @cached_property
    def sufficient_keys(self) -> tuple[Number, ...]:
        """The data keys that the update depends on."""
        return tuple(key for key in self.data_keys if key.name in self.formulas.symbols)

    @property
    def needs_known(self) -> bool:
        """Whether the known value enters the update itself, and so what a prior is worth."""
        return self.known_key in self.sufficient_keys

    @cached_property
    def judged_scales(self) -> tuple[Scale, ...]:
        return tuple(scale for scale in self.scales if scale.can_be_judged)

    def data_values(self, data: Data) -> dict[str, float]:
        values = {self.result_key: data.result, self.size_key: data.size, self.known_key: data.known}
        return {key.name: values[key] for key in self.data_keys}

    @cached_property
    def mixture_key(self) -> Rows:
        return Rows("mixture", "Components", (), (WEIGHT, *self.parameters), MOST_COMPONENTS)

    @cached_property
    def forms(self) -> dict[str, Form]:
        quantiles = Rows("quantiles", "Quantiles", (), (PROBABILITY, ANY_VALUE), 20)
        fit = lru_cache(maxsize=256)(partial(fit_quantiles, self.kind))  # dragging the data must not refit
        shared = (
            Form("quantiles", "Quantiles", (quantiles,), fit),
            Form("mixture", "Mixture", (self.mixture_key,), self.from_rows),
        )
        return {form.name: form for form in (*self.stated_forms, *shared)}

    def from_rows(self, rows: NumberRows) -> Belief:
        """A prior from rows of a weight and two parameters."""
        parts = [(weight, self.kind.of(*values)) for weight, *values in rows]
        if not any(weight for weight, _ in parts):
            raise InputError("A mixture needs a component with a weight above 0.")
        if len(parts) == 1:
            return parts[0][1]
        if not all(component.proper for _, component in parts):
            raise InputError("Every component of a mixture must be proper, with no parameter of 0.")
        return Mixture.of(parts)

    def to_rows(self, belief: Belief) -> NumberRows:
        return tuple((weight, *part.parameters.values()) for weight, part in parts_of(belief))

    def within_limits(self, belief: Belief) -> Belief:
        for _, part in parts_of(belief):
            for key, value in zip(self.parameters, part.parameters.values(), strict=True):
                if part.proper and not key.permits(value):
                    raise InputError(f"That gives {part}, past the limits: {key.name} must be {key.allowed}.")
        return belief


def natural_form(name: str, label: str, kind: type[Parametric], keys: tuple[Number, Number]) -> Form:
    return Form(name, label, keys, kind.of, lambda prior: tuple(prior.parameters.values()))


def moments_form(build: Callable[[float, float], Belief], mean: Number, sd: Number) -> Form:
    return Form("moments", "Mean + SD", (mean, sd), build, lambda p: (p.mean, p.sd) if p.proper else None)


def shape_key(name: str, label: str, default: float, *, follows_limit: float = 0) -> Number:
    return Number(name, label, default, 1e-4, 1e10, or_zero=True, slider=(0, 10, 0.1), follows_limit=follows_limit)


def amount_key(name: str, label: str, default: float = 0, *, follows_limit: float = 1) -> Number:
    """A quantity in the user's own units, which may be of any order of magnitude."""
    return replace(shape_key(name, label, default, follows_limit=follows_limit), low=1e-15, high=1e15)


def count_key(name: str, label: str, *, follows_limit: float = 1) -> Number:
    return Number(name, label, 0, 0, MOST_DATA, whole=True, slider=(0, 10, 1), follows_limit=follows_limit)
