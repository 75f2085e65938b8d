"""The controls that only a published effect has: its kind, its uncertainty, and the sceptic and the enthusiast."""

from collections.abc import Iterator

from explorer.base.formatting import number
from explorer.scenario import link_keys as k
from explorer.scenario.actions import effects
from explorer.scenario.examples import HAZARD_RATIO_UNIT_SE
from explorer.views.controls import Controls
from explorer.views.widgets import Button, Hint, Pick, Widget, row


def estimate(controls: Controls) -> Iterator[Widget]:
    """Yield sliders for an estimate and its SE, or else boxes for it and its interval, as a paper gives them."""
    scenario = controls.scenario
    keys, chosen = effects.estimate_keys(scenario), effects.uncertainty_of(scenario)
    options = tuple((effects.switch_uncertainty.order(name), label) for name, label in k.UNCERTAINTY.options.items())
    yield Pick("do", "An estimate with its", options, effects.switch_uncertainty.order(chosen))
    if chosen == keys.size.name:
        yield controls.slider(keys.result)
        yield controls.slider(keys.size)
        return
    yield row(controls.box(keys.result), *controls.ends(keys.interval))
    if scenario.group.doubt:
        yield Button("The figures are right: use the SE", effects.switch_uncertainty.order(keys.size.name))


def unit_se(controls: Controls) -> Iterator[Widget]:
    """Yield the control that turns a number of events or participants into a standard error."""
    scenario = controls.scenario
    key = effects.estimate_keys(scenario).known_sd
    yield controls.slider(key)
    sizes = scenario.subject.sizes
    if not scenario.model.is_ratio:
        yield Hint(
            f"A study of n {sizes} has this SE / √n. For the difference between two equal groups' means, it is twice "
            "the SD of one measurement."
        )
        if scenario[k.ROBUST]:
            yield Hint("This SE also sets your prior's vague component, which is then worth one participant.")
        return
    yield Hint(f"A study of n {sizes} has this SE / √n.")
    if key not in scenario:
        label = f"Use {number(HAZARD_RATIO_UNIT_SE)}, for a hazard ratio with equal groups"
        yield Button(label, effects.use_hazard_ratio_unit.order(), "quiet")


def sceptic_and_enthusiast(controls: Controls) -> Iterator[Widget]:
    scenario = controls.scenario
    if scenario.family.no_effect is None:
        return
    label = f"Worthwhile {scenario.family.natural_scale.label.lower()}"
    yield controls.box(k.WORTHWHILE)._replace(label=label)
    yield Button("Pin a sceptic and an enthusiast", effects.pin_sceptic_and_enthusiast.order())
    if set(effects.PAIR_NAMES) <= set(scenario[k.PIN_NAMES]) and not effects.has_sceptic_and_enthusiast(scenario):
        yield Hint("The pinned pair is for another worthwhile effect. Press the button to replace it.")
    yield Hint(
        "The sceptic's prior is centred on no effect, with 5% beyond the worthwhile effect. The enthusiast's is "
        "centred on the worthwhile effect, with 5% beyond no effect."
    )
