"""Every key of a link, with the limits and options that its family sets."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from explorer.base.keys import Key
from explorer.families import FAMILIES
from explorer.families.family import Family
from explorer.families.form import Form
from explorer.scenario import link_keys as k
from explorer.scenario.fitting import fitted_kinds
from explorer.scenario.given import names
from explorer.scenario.methods import METHODS


def _in_any_app(keys: Callable[[Family], Iterable[Key[Any] | None]]) -> frozenset[str]:
    return names(*(key for family in FAMILIES.values() for key in keys(family)))


PRIOR = _in_any_app(lambda family: (k.ROBUST, k.TRUNCATE, *family.priors.keys))
TOTALS = _in_any_app(lambda family: (*family.data.totals, family.data.interval, k.HISTORY))
KNOWN = _in_any_app(lambda family: (family.data.known,))
DATA = TOTALS | KNOWN
OF_A_GROUP = PRIOR | DATA | names(*k.OF_A_GROUP)


def own_views(family: Family) -> dict[str, str]:
    """Those that the other families lack."""
    return k.SAMPLER_VIEW if family.twin else {}


@cache
def keys_of(family: Family, form: Form | None = None, has_two_groups: bool = False) -> dict[str, Key[Any]]:
    """Return the keys by name, in the order in which they are written. Without a `form`, none states a prior."""
    keys = {key.name: key for key in (form.keys if form else ())} | _beside_the_prior(family)
    if not has_two_groups:
        return keys
    contrast = replace(k.CONTRAST, options={each.name: each.label for each in family.contrasts})
    # The threshold is then of the contrast, whose range the scenario checks.
    of_two = (*k.OF_TWO_GROUPS, contrast, k.THRESHOLD, k.CURVE_OF_TWO, k.QUESTION_OF_TWO)
    return keys | {key.name: key for key in of_two}


@cache
def _beside_the_prior(family: Family) -> dict[str, Key[Any]]:
    low, high = family.model.support
    priors, data = family.priors, family.data
    judged = {scale.name: scale.label for scale in family.judged_scales}
    fitted: dict[Key[Any], Key[Any]] = {
        k.VIEW: replace(k.VIEW, options={**k.VIEW.options, **own_views(family)}),
        k.SCALE: replace(k.SCALE, options={scale.name: scale.label for scale in family.scales}),
        k.ASK: replace(k.ASK, options=judged),
        k.NAME_OF: replace(k.NAME_OF, options=judged),
        k.METHOD: replace(k.METHOD, options={name: method.label for name, method in METHODS.items()}),
        k.FIT: replace(k.FIT, options=fitted_kinds(family)),
        k.PINS: replace(k.PINS, each=priors.whole_prior_key(k.PINS.name, k.PINS.label)),
        k.EXPERTS: replace(priors.components_key, name=k.EXPERTS.name, label=k.EXPERTS.label),
        k.DESIGN: priors.whole_prior_key(k.DESIGN.name, k.DESIGN.label),
        k.HISTORY: replace(k.HISTORY, columns=data.totals),
        k.OBSERVATION: replace(k.OBSERVATION, label=family.words.observation),
        k.RESULTS: replace(k.RESULTS, label=family.words.results_label),
        k.SIZES: replace(k.SIZES, label=family.words.sizes_label),
        k.FUTURE: replace(
            k.FUTURE,
            label=f"Planned {family.words.sizes}",
            whole=data.has_whole_sizes,
            low=1 if data.has_whole_sizes else 1e-6,
        ),
    }
    for key, own in zip(k.EARLIER_KEYS, priors.earlier.form.keys if priors.earlier else (), strict=False):
        fitted[key] = replace(own, name=key.name)
    for key in k.SHARED:
        if isinstance(key, k.ParameterValue):
            fitted[key] = replace(key, low=max(low, key.low), high=min(high, key.high))
    if family.model.discrete:  # A count can be 0, and every trial can succeed.
        fitted[k.SUPPOSE] = replace(k.SUPPOSE, low=low, high=min(high, k.SUPPOSE.high), exclusive=False)
    absent = k.ANY_SHAPE if family.model.has_nuisance else k.UNKNOWN_SD
    absent += () if priors.earlier else (k.SOURCE, *k.EARLIER_KEYS)
    absent += k.OF_AN_EFFECT if family.no_effect is None else (k.HISTORY, k.OBSERVATION)
    shared = (fitted.get(key, key) for key in k.SHARED if key not in absent)
    sampler = k.SAMPLER if family.precision_model else (k.DRAWS,) if family.twin else ()
    of_data = (*data.stated, data.interval, data.known, *data.measured)
    return {key.name: key for key in (*of_data, *shared, *sampler) if key}
