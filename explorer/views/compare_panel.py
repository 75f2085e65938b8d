"""The folded sections in which priors are pinned, and a second group is added, named or removed."""

from collections.abc import Iterator

from explorer.scenario import link_keys as k
from explorer.scenario.actions.groups import add_group, exchange_groups, remove_group
from explorer.scenario.actions.page import show_section
from explorer.scenario.actions.prior import pin, unpin
from explorer.views import wording
from explorer.views.controls import Controls
from explorer.views.effect_panel import sceptic_and_enthusiast
from explorer.views.panels import remove
from explorer.views.widgets import Button, Section, Widget, row


def compare_section(controls: Controls, beside_pin: Button | None = None) -> Section:
    """Return the section for pins and groups. With two groups, it is the chosen group's prior that is pinned."""

    def children() -> Iterator[Widget]:
        scenario = controls.scenario
        has_room = len(scenario.group.pins) < k.MOST_PINS
        yield from sceptic_and_enthusiast(controls)
        yield row(Button(f"Pin this prior{wording.for_group(scenario)}", pin.order(), enabled=has_room), beside_pin)
        yield from _pins(controls)
        if _offers_groups(controls):
            yield from _groups(controls)

    title = "Compare priors or groups" if _offers_groups(controls) else "Compare priors"
    if controls.scenario.family.no_effect is not None:
        title = "Sceptic, enthusiast and other priors"
    return controls.folded("compare", title, children)


def groups_section(controls: Controls) -> Section | None:
    """Return the section for groups alone, for a view that shows no pins."""
    if not _offers_groups(controls):
        return None
    title = "Name or remove a group" if controls.scenario.has_two_groups else "Compare two groups"
    return controls.folded("groups", title, lambda: _groups(controls))


def _offers_groups(controls: Controls) -> bool:
    return bool(controls.scenario.family.contrasts) and not controls.state.is_prior_wanted


def _pins(controls: Controls) -> Iterator[Widget]:
    group = controls.scenario.group
    given_names = dict(enumerate(group[k.PIN_NAMES]))
    for place, pinned in enumerate(group.pins):
        label = f"Pin {place + 1}: {group.subject.name_of(pinned)}"
        name = controls.text_box(f"{k.PIN_NAMES.name}.{place}", label, given_names.get(place, ""), hint="Name it")
        yield row(name, remove(unpin.order(place), f"Unpin {place + 1}"))


def _groups(controls: Controls) -> Iterator[Widget]:
    if not controls.scenario.has_two_groups:
        yield Button("Add a second group", f"{add_group.order()} {show_section.order('groups')}")
        return
    first, second = (controls.for_group(group) for group in controls.scenario.groups)
    yield row(
        first.box(k.GROUP_NAME, "A")._replace(label="First group"),
        second.box(k.GROUP_NAME, "B")._replace(label="Second group"),
    )
    yield Button("Exchange the groups", exchange_groups.order())
    yield Button("Remove the second group", remove_group.order())
