"""The record that made a prior. It is attached when the prior is made in Elicit, and goes when the prior does."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from propcache.api import cached_property

from explorer.base.errors import InputError
from explorer.scenario import fitting, records
from explorer.scenario.judgements import Judgements
from explorer.scenario.panel import Panel
from explorer.stats.conjugates import nearest_conjugate
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture

# The ways of making a prior, each with the words for what it is made from.
KINDS = {
    "judgements": "judgements",
    "chips": "chips",
    "pool": "experts",
    "reduced_pool": "experts",
    "averaged": "experts",
    "consensus": "consensus judgements",
}


@dataclass(frozen=True)
class Origin:
    kind: str  # one of KINDS
    record: Judgements | Panel

    @classmethod
    def of(cls, kind: str, said: Judgements, panel: Panel) -> "Origin":
        """Take whichever of the two a prior of this kind is made from."""
        return cls(kind, said if kind in ("judgements", "chips") else panel)

    @cached_property
    def prior(self) -> Distribution:
        """Raises InputError if the record gives none."""
        record = self.record
        if isinstance(record, Judgements):
            if self.kind == "chips":
                return record.histogram()
            fitted = records.fitted(record.family, records.written(record))
            if isinstance(fitted, str):
                raise InputError(fitted)
            return fitted.fit.prior
        if self.kind == "pool":
            pool = Mixture.of([(1, record.pool)]).active
            return pool if pool.is_mixture else pool.components[0][1]
        if self.kind == "reduced_pool":
            return nearest_conjugate(record.family.model, record.pool)
        if self.kind == "averaged":
            if not record.averaged:
                raise InputError("No conjugate prior fits the average of these experts' quantiles. Use their pool.")
            return record.averaged.prior
        consensus = record.consensus
        if not consensus or not consensus.belief:
            raise InputError(consensus.fault if consensus else "No consensus has been recorded yet.")
        return consensus.belief

    def gives(self, prior: Distribution) -> bool:
        with suppress(InputError):
            return records.is_same(self.record.family.model, self.prior, prior)
        return False


def possible_origins(said: Judgements, panel: Panel) -> Iterator[Origin]:
    """Yield every way in which Elicit could have made a prior, for a link that does not name its origin."""
    yield from (Origin(kind, panel) for kind in ("consensus", "pool", "reduced_pool"))
    yield Origin("chips", said)
    yield from (Origin("judgements", each) for each in fitting.by_each_method(said))
    yield from (Origin("judgements", entry.record.said) for entry in panel.entries if entry.record)
