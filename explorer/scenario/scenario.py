"""The whole state of the page: validated, immutable, and the source of everything shown."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, TypeVar

from explorer.base.errors import InputError
from explorer.base.formatting import number
from explorer.base.keys import Key, Number
from explorer.families.family import Family, Form
from explorer.scenario import link_keys as k
from explorer.stats.conclusion import Conclusion
from explorer.stats.distributions.mixture import Belief
from explorer.stats.model import Data
from explorer.stats.scales import Scale

T = TypeVar("T")


@cache
def keys_of(family: Family[Any], form: Form) -> dict[str, Key[Any]]:
    """Every key of a link, in the order it is written, with the limits that this family sets."""
    low, high = family.flat.support
    mixture = family.mixture_key
    fitted: dict[Key[Any], Key[Any]] = {
        k.VIEW: replace(k.VIEW, options={**k.VIEW.options, **family.extra_views}),
        k.SCALE: replace(k.SCALE, options={scale.name: scale.label for scale in family.scales}),
        k.ASK: replace(k.ASK, options={x.name: x.label for x in family.judged_scales}),
        k.PINS: replace(k.PINS, each=replace(mixture, name="pins", label=k.PINS.label)),
        k.EXPERTS: replace(mixture, name="experts", label=k.EXPERTS.label),
        k.DESIGN: replace(mixture, name="design", label=k.DESIGN.label),
        k.HISTORY: replace(k.HISTORY, columns=(family.result_key, family.size_key, *family.kept_keys)),
        k.OBSERVATION: replace(k.OBSERVATION, label=family.words.observation),
        k.FUTURE: replace(
            k.FUTURE,
            label=f"Planned {family.words.sizes}",
            whole=family.size_key.whole,
            low=1 if family.size_key.whole else 1e-6,
        ),
    }
    for key in k.SHARED:
        if isinstance(key, k.ParameterValue):
            fitted[key] = replace(key, low=max(low, key.low), high=min(high, key.high))
    shared = (fitted.get(key, key) for key in k.SHARED)
    return {key.name: key for key in (*form.keys, *family.data_keys, *family.kept_keys, *shared, *family.extra_keys)}


@dataclass(frozen=True)
class Scenario:
    """Made by `explorer.link`, which checks it. `values` holds what was given, and never an example."""

    family: Family[Any]
    form: Form
    values: Mapping[str, Any]

    @property
    def keys(self) -> dict[str, Key[Any]]:
        return keys_of(self.family, self.form)

    def __getitem__(self, key: Key[T]) -> T:
        return self.values.get(key.name, key.default)

    def __contains__(self, key: Key[Any]) -> bool:
        return key.name in self.values

    def showing(self, **values: Any) -> "Scenario":
        """For drawing only: with values that are not checked, and are no part of the link."""
        return replace(self, values={**self.values, **values})

    def number_key(self, key: Number) -> Number:
        fitted = self.keys[key.name]
        assert isinstance(fitted, Number)
        return fitted

    @cached_property
    def stated_prior(self) -> Belief:
        """The prior before any vague component is mixed in."""
        try:
            return self.family.within_limits(self.form.build(*(self[key] for key in self.form.keys)))
        except InputError as error:
            names = [key.name for key in self.form.keys]
            message = str(error) if error.keys else f"{' and '.join(names)}: {error}"
            raise InputError(message, *names) from None

    @cached_property
    def prior(self) -> Belief:
        if not self[k.ROBUST]:
            return self.stated_prior
        return self.family.robust(self.stated_prior, self[k.ROBUST], self.data.known)

    @cached_property
    def data(self) -> Data:
        family = self.family
        known = self[family.known_key] if family.known_key else 0.0
        kept = tuple(self[key] for key in family.kept_keys)
        data = Data(float(self[family.result_key]), float(self[family.size_key]), float(known), kept)
        family.check(data)
        return data

    @property
    def observed(self) -> bool:
        return self.family.observed(self.data)

    @cached_property
    def posterior(self) -> Belief:
        return self.family.posterior(self.prior, self.data)

    @cached_property
    def pins(self) -> list[Belief]:
        return [self._belief(k.PINS, rows) for rows in self[k.PINS]]

    @cached_property
    def design_prior(self) -> Belief:
        return self._belief(k.DESIGN, self[k.DESIGN]) if self[k.DESIGN] else self.prior

    @cached_property
    def experts(self) -> list[tuple[str, float, Belief]]:
        """Each one's name, weight and distribution."""
        names = [*self[k.EXPERT_NAMES], *[""] * len(self[k.EXPERTS])]
        experts = [
            (name or f"Expert {place}", weight, self.family.kind.of(*parameters))
            for place, (name, (weight, *parameters)) in enumerate(zip(names, self[k.EXPERTS], strict=False), 1)
        ]
        if experts and not (all(belief.proper for *_, belief in experts) and any(w for _, w, _ in experts)):
            raise InputError("experts must be proper distributions, and one must have a weight above 0.", "experts")
        return experts

    @cached_property
    def history(self) -> list[Data]:
        """The totals before each of the latest observations, oldest first."""
        earlier = [Data(result, size, self.data.known, tuple(kept)) for result, size, *kept in self[k.HISTORY]]
        for data in earlier:
            try:
                self.family.check(data)
            except InputError as error:
                raise InputError(f"history: {error}", "history") from None
        return earlier

    @property
    def scale(self) -> Scale:
        return self.family.scales_by_name[self[k.SCALE]]

    @property
    def asked_scale(self) -> Scale:
        return self.family.scales_by_name[self[k.ASK]]

    @property
    def lacks_known(self) -> bool:
        """Whether what the prior is worth would rest on a known value that nobody gave."""
        key = self.family.known_key
        return key is not None and self.family.needs_known and key not in self

    @property
    def asked_range(self) -> tuple[float, float] | None:
        """On the chosen scale."""
        given = self[k.RANGE] and k.RANGE_FROM in self and k.RANGE_TO in self
        return (self[k.RANGE_FROM], self[k.RANGE_TO]) if given else None

    def sureness(self, key: Number) -> float:
        return self[key] if key in self else self[k.SURE]

    @property
    def has_plan(self) -> bool:
        return k.THRESHOLD in self and k.FUTURE in self

    def natural(self, key: Number) -> float:
        """A value that was given on the asked scale, as one of the family's own parameter."""
        return self.asked_scale.inverse(self[key])

    @property
    def conclusion(self) -> Conclusion:
        above = (self[k.DIRECTION] == "above") != self.asked_scale.falling
        return Conclusion(self.natural(k.THRESHOLD), above, self[k.CERTAINTY])

    def name_on(self, scale: Scale) -> str:
        """The user's own name goes with the scale that they are asked on."""
        if self[k.NAME] and scale is self.asked_scale:
            return self[k.NAME]
        if scale.is_natural:
            return self.family.words.parameter
        return scale.label if scale.label.isupper() else scale.label.lower()

    @property
    def parameter_name(self) -> str:
        return self.name_on(self.family.natural_scale)

    @property
    def asked_name(self) -> str:
        return self.name_on(self.asked_scale)

    @property
    def results_name(self) -> str:
        return self[k.RESULTS] or self.family.words.results

    @property
    def sizes_name(self) -> str:
        return self[k.SIZES] or self.family.words.sizes

    def describe(self, data: Data) -> str:
        return self.family.describe(data, self.results_name, self.sizes_name)

    def check(self) -> None:
        """Raise InputError, with the keys at fault, where values that are each allowed do not go together."""
        built = {"pins": k.PINS, "design_prior": k.DESIGN, "experts": k.EXPERTS, "history": k.HISTORY}
        for part in ("data", "prior", *(part for part, key in built.items() if key.name in self.values)):
            getattr(self, part)
        if any(low >= high for low, high in self[k.BINS]):
            raise InputError("bins must run upwards.", k.BINS.name)
        for low, high in ((k.RANGE_FROM, k.RANGE_TO), (k.LOWEST, k.HIGHEST)):
            if self[low] >= self[high]:
                raise InputError(
                    f"{low.label} ({low.name}={number(self[low])}) must be below "
                    f"{high.label.lower()} ({high.name}={number(self[high])}).",
                    low.name,
                    high.name,
                )

    def _belief(self, key: Key[Any], rows: Any) -> Belief:
        try:
            return self.family.from_rows(rows)
        except InputError as error:
            raise InputError(f"{key.name}: {error}", key.name) from None
