"""Changes to a scenario that several actions, or an action and the command, share."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.base.keys import Choice, NumberRows
from explorer.families.priors import MOST_COMPONENTS, Form
from explorer.scenario import judgements, link
from explorer.scenario import link_keys as k
from explorer.scenario.restating import range_on
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.model import Data
from explorer.stats.updating import has_closed_form


def with_prior(
    scenario: Scenario, prior: Distribution, form: Form | None = None, also: Mapping[str, Any] = {}
) -> Scenario:
    """State the prior in `form`, or else in its own parameters."""
    priors, prior = scenario.family.priors, prior.active
    if prior.is_mixture or not has_closed_form(prior, scenario.model):
        whole = priors.mixture_form if has_closed_form(prior, scenario.model) else priors.any_form
        return link.changed(scenario, {whole.keys[0].name: packed(scenario, prior), **also}, whole)
    single = scenario.model.nearest_conjugate(prior)
    own = [other for other in priors.offered_forms if other.keys == priors.parameters]
    for candidate in [form] if form else [*own, *priors.offered_forms]:
        if (values := candidate.express(single)) is not None:
            stated = {key.name: rounded(value, 14) for key, value in zip(candidate.keys, values, strict=True)}
            return link.changed(scenario, {**stated, **also}, candidate)
    raise InputError(f"{prior} cannot be stated that way.")


def with_data(scenario: Scenario, data: Data, history: Sequence[Data] = ()) -> Scenario:
    """The known value is written only where it differs, so that a default does not pass as given."""
    family = scenario.family
    keys = family.data.totals
    values = _totals(data) if data.size or data.result else (None,) * len(keys)
    changes: dict[str, Any] = {key.name: value for key, value in zip(keys, values, strict=True)}
    if family.data.known and data.known != scenario.data.known:
        changes[family.data.known.name] = data.known
    return link.changed(scenario, {**changes, k.HISTORY.name: tuple(map(_totals, history))})


def follow_up(before: Scenario, after: Scenario) -> Scenario:
    """Keep what rests on a value true to itself, now that the value has been typed over."""
    return _keeping_bins(before, _restating_data(before, after))


def _keeping_bins(before: Scenario, after: Scenario) -> Scenario:
    if k.CHIPS not in after or (bins := judgements.bin_range(before)) is None:
        return after
    moved = (
        any(judgements.chip_counts(before))
        and any(judgements.chip_counts(after))
        and bins != judgements.extremes(after)
    )
    return link.changed(after, {k.BINS.name: (bins,) if moved else None}) if moved or k.BINS in after else after


def _restating_data(before: Scenario, after: Scenario) -> Scenario:
    family, was, now = after.family, before.data, after.data
    if (now.result, now.size) != (was.result, was.size):
        return link.changed(after, {k.HISTORY.name: None}) if k.HISTORY in after else after
    if now.known == was.known or family.data.needs_known or not family.data.known or not before.observed:
        return after
    restated = [family.model.with_known(data, now.known) for data in (*before.history, was)]
    if None not in restated:
        *history, data = filter(None, restated)
        return with_data(after, data, history)
    if before.history:
        raise InputError(
            f"Some of these totals were typed, so they cannot be worked out again for another "
            f"{family.data.known.label.lower()}. Undo the measurements that were added, or clear the data, first.",
            family.data.known.name,
        )
    return after


def with_loaded(scenario: Scenario, found: Data | Distribution) -> Scenario:
    """What a file came to: totals, or a prior fitted to draws."""
    if isinstance(found, Data):
        return link.changed(with_data(scenario, found), {k.POSTERIOR.name: True})
    return with_prior(scenario, found)


def without_data(scenario: Scenario) -> Scenario:
    return with_data(scenario, Data(0, 0, scenario.data.known))


def with_experts(scenario: Scenario, experts: list[tuple[str, float, Distribution]]) -> Scenario:
    if len(experts) > MOST_COMPONENTS:
        raise InputError(f"A pool can have at most {MOST_COMPONENTS} experts.")
    rows = tuple(
        (weight, *scenario.model.nearest_conjugate(belief).parameters.values()) for _, weight, belief in experts
    )
    names = tuple(name or f"Expert {place}" for place, (name, _, _) in enumerate(experts, 1))
    return link.changed(scenario, {k.EXPERTS.name: tidy_rows(rows, 8), k.EXPERT_NAMES.name: names})


def with_choice(scenario: Scenario, key: Choice, text: str) -> Scenario:
    """Coming back to where the page starts is no statement, so it leaves the link as it was."""
    value = scenario.keys[key.name].read(text)
    return link.changed(scenario, {key.name: None if value == key.default else value})


def on_scale(scenario: Scenario, name: str) -> Scenario:
    """The range goes along, so that its probability stays the same."""
    shown = with_choice(scenario, k.SCALE, name)
    return link.changed(shown, range_on(scenario, shown.scale))


def packed(scenario: Scenario, prior: Distribution) -> NumberRows | str:
    """For a key that holds a whole prior."""
    found = scenario.family.priors.packed(prior)
    if isinstance(found, str):
        return found
    if not all(math.isfinite(value) for row in found for value in row):
        raise InputError("A flat prior cannot be kept in the link. Its posterior is the grey curve itself.")
    return tidy_rows(found)


def tidy_rows(rows: NumberRows, digits: int = 13) -> NumberRows:
    """A location is rounded against the last column, so that a narrow normal far from 0 stays put."""
    return tuple(tuple(rounded(value, digits, spread=row[-1] * 1e3) for value in row) for row in rows)


def _totals(data: Data) -> tuple[float, ...]:
    return tuple(value if math.isnan(value) else rounded(value, 14) for value in (data.result, data.size, *data.kept))
