"""What the buttons do: each takes a scenario, and perhaps an argument, and gives the next scenario."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from explorer.base.errors import InputError
from explorer.base.formatting import rounded
from explorer.base.keys import NOT_GIVEN, Choice, NumberRows
from explorer.families.family import MOST_COMPONENTS, Form
from explorer.scenario import judgements, link
from explorer.scenario import link_keys as k
from explorer.scenario.restating import range_on
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.mixture import Belief, Mixture
from explorer.stats.model import Data

_QUANTILE_SHORTCUTS = {"quartiles": (0.25, 0.5, 0.75), "tertiles": (0.3333, 0.5, 0.6667), "tails": (0.05, 0.95)}


def with_prior(scenario: Scenario, prior: Belief, form: Form | None = None, also: Mapping[str, Any] = {}) -> Scenario:
    """State the prior in `form`, or else in its own parameters."""
    family = scenario.family
    if isinstance(prior, Mixture) and len(prior.active.parts) > 1:
        return link.changed(scenario, {"mixture": _tidy(family.to_rows(prior.active)), **also}, family.forms["mixture"])
    single = family.reduced(prior)
    own = [other for other in family.stated_forms if other.keys == family.parameters]
    for candidate in [form] if form else [*own, *family.stated_forms]:
        if (values := candidate.express(single)) is not None:
            stated = {key.name: rounded(value, 14) for key, value in zip(candidate.keys, values, strict=True)}
            return link.changed(scenario, {**stated, **also}, candidate)
    raise InputError(f"{prior} cannot be stated that way.")


def with_data(scenario: Scenario, data: Data, history: Sequence[Data] = ()) -> Scenario:
    """The known value is written only where it differs, so that a default does not pass as given."""
    family = scenario.family
    keys = (family.result_key, family.size_key, *family.kept_keys)
    values = _totals(data) if data.size or data.result else (None,) * len(keys)
    changes: dict[str, Any] = {key.name: value for key, value in zip(keys, values, strict=True)}
    if family.known_key and data.known != scenario.data.known:
        changes[family.known_key.name] = data.known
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
    if now.known == was.known or family.needs_known or not family.known_key or not before.observed:
        return after
    restated = [family.with_known(data, now.known) for data in (*before.history, was)]
    if None not in restated:
        *history, data = filter(None, restated)
        return with_data(after, data, history)
    if before.history:
        raise InputError(
            f"Some of these totals were typed, so they cannot be worked out again for another "
            f"{family.known_key.label.lower()}. Undo the measurements that were added, or clear the data, first.",
            family.known_key.name,
        )
    return after


def view(scenario: Scenario, name: str) -> Scenario:
    return _choosing(scenario, k.VIEW, name)


def zoom(scenario: Scenario, curve: str) -> Scenario:
    return _choosing(scenario, k.ZOOM, curve)


def scale(scenario: Scenario, name: str) -> Scenario:
    """The range goes along, so that its probability stays the same."""
    shown = _choosing(scenario, k.SCALE, name)
    return link.changed(shown, range_on(scenario, shown.scale))


def preset(scenario: Scenario, name: str) -> Scenario:
    prior = _option(scenario.family.presets, name).prior
    return with_prior(scenario, prior, also={} if prior.proper else {k.ROBUST.name: None})


def reduce(scenario: Scenario, _: str) -> Scenario:
    return with_prior(scenario, scenario.family.reduced(scenario.stated_prior))


def posterior_as_prior(scenario: Scenario, _: str) -> Scenario:
    """The data are cleared, so that they do not count twice."""
    # A simulation carries on where it was, and does not repeat the observations that are now in the prior.
    skip = {k.SKIP.name: _simulated(scenario)} if k.TRUTH in scenario else {}
    return with_prior(clear_data(scenario, ""), scenario.posterior, also={k.ROBUST.name: None, **skip})


def pin(scenario: Scenario, _: str) -> Scenario:
    rows = _rows(scenario, scenario.prior)
    if rows in scenario[k.PINS]:
        return scenario
    if len(scenario.pins) == k.MOST_PINS:
        raise InputError(f"Up to {k.MOST_PINS} priors can be pinned. Unpin one first.")
    return link.changed(scenario, {k.PINS.name: (*scenario[k.PINS], rows)})


def unpin(scenario: Scenario, place: str) -> Scenario:
    return link.changed(scenario, {k.PINS.name: _without(scenario[k.PINS], place)})


def observe(scenario: Scenario, text: str) -> Scenario:
    """Add the observation given, or the one in its box."""
    if not text and k.OBSERVATION not in scenario:
        raise InputError(f"Type the {scenario.family.words.observation.lower()} to add.")
    return _observed(scenario, k.OBSERVATION.read(text) if text else scenario[k.OBSERVATION])


def simulate(scenario: Scenario, _: str) -> Scenario:
    """The draw depends only on the seed and the number of observations so far, so undo and redo agree."""
    if k.TRUTH not in scenario:
        raise InputError("Set the true value to simulate from.")
    rng = np.random.default_rng([int(scenario[k.SEED]), _simulated(scenario)])
    value = scenario.family.draw(scenario.natural(k.TRUTH), scenario.data.known, rng)
    return _observed(scenario, value if scenario.family.discrete else rounded(value, 9))


def undo(scenario: Scenario, _: str) -> Scenario:
    return with_data(scenario, scenario.history[-1], scenario.history[:-1]) if scenario.history else scenario


def clear_data(scenario: Scenario, _: str) -> Scenario:
    return with_data(scenario, Data(0, 0, scenario.data.known))


def quantile_shortcut(scenario: Scenario, name: str) -> Scenario:
    """Asks about these chances in place of the ones with no answer."""
    rows = dict.fromkeys(_option(_QUANTILE_SHORTCUTS, name), NOT_GIVEN) | dict(judgements.judged_points(scenario))
    return link.changed(scenario, {k.JUDGED.name: tuple(sorted(rows.items()))})


def add_quantile(scenario: Scenario, _: str) -> Scenario:
    chance = rounded((1 + max(p for p, _ in scenario[k.JUDGED])) / 2, 3)
    return link.changed(scenario, {k.JUDGED.name: (*scenario[k.JUDGED], (chance, NOT_GIVEN))})


def drop_quantile(scenario: Scenario, place: str) -> Scenario:
    return link.changed(scenario, {k.JUDGED.name: _without(scenario[k.JUDGED], place)})


def clear_chips(scenario: Scenario, _: str) -> Scenario:
    return link.changed(scenario, {k.CHIPS.name: None, k.BINS.name: None})


def use_fit(scenario: Scenario, _: str) -> Scenario:
    fitted = judgements.fit(scenario).prior
    return _in_explore(with_prior(scenario, fitted.of(*_tidy((tuple(fitted.parameters.values()),), 8)[0])))


def add_expert(scenario: Scenario, _: str) -> Scenario:
    return with_experts(scenario, [*scenario.experts, ("", 1.0, judgements.fit(scenario).prior)])


def drop_expert(scenario: Scenario, place: str) -> Scenario:
    return with_experts(scenario, list(_without(tuple(scenario.experts), place)))


def with_experts(scenario: Scenario, experts: list[tuple[str, float, Belief]]) -> Scenario:
    if len(experts) > MOST_COMPONENTS:
        raise InputError(f"A pool can have at most {MOST_COMPONENTS} experts.")
    rows = tuple((weight, *scenario.family.reduced(belief).parameters.values()) for _, weight, belief in experts)
    names = tuple(name or f"Expert {place}" for place, (name, _, _) in enumerate(experts, 1))
    return link.changed(scenario, {k.EXPERTS.name: _tidy(rows, 8), k.EXPERT_NAMES.name: names})


def use_pool(scenario: Scenario, how: str) -> Scenario:
    pool = judgements.pooled(scenario)
    return _in_explore(with_prior(scenario, scenario.family.reduced(pool) if how == "single" else pool))


def design_from_prior(scenario: Scenario, wanted: str) -> Scenario:
    if wanted and not scenario.prior.proper:
        raise InputError("A design prior must be proper: it has to generate the data.")
    return link.changed(scenario, {k.DESIGN.name: _rows(scenario, scenario.prior) if wanted else None})


def draw(scenario: Scenario, count: str) -> Scenario:
    """More of the Gibbs sampler's draws."""
    if k.DRAWS.name not in scenario.keys:
        raise InputError("This app has no sampler.")
    return link.changed(scenario, {k.DRAWS.name: scenario[k.DRAWS] + k.DRAWS.read(count) if count else 0})


def _choosing(scenario: Scenario, key: Choice, text: str) -> Scenario:
    """Coming back to where the page starts is no statement, so it leaves the link as it was."""
    value = scenario.keys[key.name].read(text)
    return link.changed(scenario, {key.name: None if value == key.default else value})


def _in_explore(scenario: Scenario) -> Scenario:
    """Where a prior that was judged as an SD is shown as one."""
    return view(scenario if scenario.asked_scale.is_natural else scale(scenario, scenario[k.ASK]), "explore")


def _simulated(scenario: Scenario) -> int:
    return int(scenario[k.SKIP] + scenario.data.size)


def _observed(scenario: Scenario, value: float) -> Scenario:
    family, data = scenario.family, scenario.data
    one = family.data_of(np.array([value]), np.ones(1), data.known)
    if not family.result_key.permits(one.result) or one.result > family.result_range(1)[1]:
        raise k.OBSERVATION.refusal(f"a possible {family.words.observation.lower()}", k.OBSERVATION.write(value))
    history = (*scenario.history, data)[-k.MOST_HISTORY :]
    return link.changed(with_data(scenario, family.combine(data, one), history), {k.POSTERIOR.name: True})


def _totals(data: Data) -> tuple[float, ...]:
    return tuple(value if math.isnan(value) else rounded(value, 14) for value in (data.result, data.size, *data.kept))


def _rows(scenario: Scenario, belief: Belief) -> NumberRows:
    if not all(map(math.isfinite, np.ravel(rows := scenario.family.to_rows(belief)))):
        raise InputError("A flat prior cannot be kept in the link. Its posterior is the grey curve itself.")
    return _tidy(rows)


def _tidy(rows: NumberRows, digits: int = 13) -> NumberRows:
    """A location is rounded against the last column, so that a narrow normal far from 0 stays put."""
    return tuple(tuple(rounded(value, digits, spread=row[-1] * 1e3) for value in row) for row in rows)


def _without(items: tuple[Any, ...], place: str) -> tuple[Any, ...]:
    return tuple(item for index, item in enumerate(items) if str(index) != place)


def _option(options: Mapping[str, Any], name: str) -> Any:
    if name not in options:
        raise InputError(f"The choices are {', '.join(options)}.")
    return options[name]
