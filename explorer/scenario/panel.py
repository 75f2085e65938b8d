"""A panel of experts: each one's fit and judgements, their pool, and any consensus."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

from propcache.api import cached_property

from explorer.base.errors import InputError, blaming
from explorer.base.row_keys import NumberRows
from explorer.families.family import Family
from explorer.families.notation import possible
from explorer.scenario import link_keys as k
from explorer.scenario import records
from explorer.scenario.given import Given, Values
from explorer.scenario.records import Record
from explorer.stats.averaging import Averaged, averaged
from explorer.stats.conjugates import nearest_conjugate
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture
from explorer.stats.scales import Scale

CONSENSUS = "consensus"  # where an expert would have a number


class Expert(NamedTuple):
    name: str
    weight: float
    belief: Distribution
    said: str = ""  # their judgements as `records.written` gives them, unless only the fit was kept


class Entry(NamedTuple):
    """An expert or the consensus, once checked. With neither a record nor a fault, only the fit was kept."""

    name: str
    belief: Distribution | None
    record: Record | None = None
    fault: str = ""  # why the link's judgements are no record


@dataclass(frozen=True)
class Panel(Given):
    """The values are those of `link_keys.OF_A_PANEL`."""

    family: Family
    values: Values

    @property
    def is_empty(self) -> bool:
        return k.EXPERTS not in self and k.CONSENSUS not in self

    @cached_property
    def experts(self) -> list[Expert]:
        names, texts = (chain(self[key], repeat("")) for key in (k.EXPERT_NAMES, k.EXPERT_JUDGEMENTS))
        with blaming(k.EXPERTS.name):
            parts = enumerate(self.family.priors.parts(self[k.EXPERTS]), 1)
            experts = [
                Expert(name or f"Expert {place}", weight, possible(belief, self.family.model), said)
                for (place, (weight, belief)), name, said in zip(parts, names, texts, strict=False)
            ]
        if experts and not (all(each.belief.proper for each in experts) and any(each.weight for each in experts)):
            raise InputError("experts must be proper distributions, and one must have a weight above 0.", "experts")
        return experts

    @cached_property
    def pool(self) -> Mixture:
        if not self.experts:
            raise InputError("There are no experts to pool yet.")
        return Mixture.nested((expert.weight, expert.belief) for expert in self.experts)

    @property
    def reduced_pool(self) -> Distribution | None:
        """The conjugate distribution nearest to the pool, if there is one."""
        try:
            return nearest_conjugate(self.family.model, self.pool)
        except InputError:
            return None

    @property
    def averaged(self) -> Averaged | None:
        """The prior that fits the average of the experts' quantiles, if one does."""
        return _averaged(self.family, self[k.EXPERTS], self.asked_scale) if self.experts else None

    @property
    def asked_scale(self) -> Scale:
        """The scale that the experts were asked on. If they differ in that, it is the parameter's own."""
        if not self.family.priors.other_scales:
            return self.family.natural_scale
        scale, *others = {entry.record.said.scale for entry in self.entries if entry.record} or [None]
        return scale if scale and not others else self.family.natural_scale

    @property
    def entries(self) -> list[Entry]:
        return [self._entry(expert.name, expert.belief, expert.said) for expert in self.experts]

    @property
    def consensus(self) -> Entry | None:
        return self._entry("Consensus", None, self[k.CONSENSUS]) if k.CONSENSUS in self else None

    def has(self, whose: str) -> bool:
        """`whose` is an expert's number, counted from 1, or CONSENSUS."""
        if whose == CONSENSUS:
            return k.CONSENSUS in self
        return whose in map(str, range(1, len(self.experts) + 1))

    def text_of(self, whose: str) -> str:
        return self[k.CONSENSUS] if whose == CONSENSUS else self.experts[int(whose) - 1].said

    def name_of(self, whose: str) -> str:
        return "the group" if whose == CONSENSUS else self.experts[int(whose) - 1].name

    def _entry(self, name: str, stored: Distribution | None, said: str) -> Entry:
        if not said:
            return Entry(name, stored)
        record = records.fitted(self.family, said)
        if isinstance(record, str):
            return Entry(name, stored, fault=f"The judgements in the link give no fit, so they are not shown. {record}")
        if stored and not records.is_fit_of(record, stored):
            if earlier := records.as_fitted_in_1_1(record, stored):
                return Entry(name, stored, earlier)
            return Entry(name, stored, fault="The judgements in the link do not give this fit, so they are not shown.")
        return Entry(name, stored or record.fit.prior, record)


@lru_cache(maxsize=16)  # A drag of the next expert's answers must not average the panel again.
def _averaged(family: Family, experts: NumberRows, scale: Scale) -> Averaged | None:
    pool = Mixture.nested(family.priors.parts(experts)).active
    try:
        found = averaged(family.model, scale, pool.weights, [belief for _, belief in pool.components])
        family.priors.within_limits(found.prior)
    except InputError:
        return None
    return found
