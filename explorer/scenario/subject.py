"""What a scenario is about: its model, the scale that the user thinks in, and what she calls things."""

from dataclasses import dataclass

from propcache.api import cached_property

from explorer.base.formatting import number
from explorer.base.nouns import plural
from explorer.families.family import Family
from explorer.scenario import link_keys as k
from explorer.scenario.given import Given, Values, merged
from explorer.stats.distributions.distribution import Distribution, ingredients
from explorer.stats.distributions.transformed import Rescaled
from explorer.stats.model import Data
from explorer.stats.rescaling import stated_on
from explorer.stats.scales import Scale


@dataclass(frozen=True)
class Subject(Given):
    family: Family
    values: Values

    def with_values(self, changes: Values) -> "Subject":
        """A name stays with the scale that it was given for, when the user turns to another."""
        turned = Subject(self.family, merged(self.values, changes))
        if k.NAME in self:
            named = turned.get(k.NAME_OF) or self.named_scale.name
            is_apart = k.NAME in turned and named != turned[k.ASK]
            return Subject(self.family, merged(turned.values, {k.NAME_OF.name: named if is_apart else None}))
        return turned

    @cached_property
    def scale(self) -> Scale:
        """The scale of the judgements, the threshold and the true value."""
        return self.family.scale_named(self[k.ASK])

    @property
    def named_scale(self) -> Scale:
        """The scale that the user's own name is for."""
        return self.family.scale_named(self.get(k.NAME_OF) or self[k.ASK])

    def name_on(self, scale: Scale) -> str:
        if k.NAME in self and scale is self.named_scale:
            return self[k.NAME].removeprefix("the ").removeprefix("The ")  # Sentences bring their own article.
        if scale.is_natural:
            return self.family.words.parameter
        return scale.label if scale.label.isupper() else scale.label.lower()

    @property
    def parameter(self) -> str:
        """The name of the family's own parameter."""
        return self.name_on(self.family.natural_scale)

    @property
    def quantity(self) -> str:
        """The name of what the user is asked about, which may be an SD or a lifetime."""
        return self.name_on(self.scale)

    def name_of(self, belief: Distribution, scale: Scale | None = None) -> str:
        """Name a distribution of the parameter as one on the scale, if it can be, and say which quantity it is for."""
        scale = scale or self.scale
        if scale not in self.family.priors.other_scales:
            return str(belief)
        if stated := stated_on(scale, belief):
            return f"{stated} for the {scale.noun}"
        if any(isinstance(each, Rescaled) for each in ingredients(belief)):  # That names its own.
            return str(belief)
        return f"{belief} for the {self.family.natural_scale.label.lower()}"

    @property
    def results(self) -> str:
        return self.family.words.results_name(self[k.RESULTS])

    @property
    def sizes(self) -> str:
        return plural(self[k.SIZES] or self.family.words.sizes)

    @property
    def is_centred_on_median(self) -> bool:
        """The mean of a variance or an SD may be infinite, and that of a ratio is not the mean of its reciprocal."""
        return self.family.model.is_ratio or not self.scale.is_natural

    def describe(self, data: Data, given: Values | None = None) -> str:
        """Return the data in words. Where they can be stated in two ways, `given` says which was used."""
        words, spread = self.family.words, self.family.data.described(data, given or {})
        if self.family.data.interval:  # An estimate's standard error stands in for its size.
            return words.result(number(data.result, 6), self[k.RESULTS]) + spread
        return words.data(data, self[k.RESULTS], self.sizes, spread)
