"""The assurance or the power that is wanted of a plan, and the sentences that say how the plan meets it."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

from propcache.api import cached_property

from explorer.base.formatting import a_chance, capitalised, chance, number, percent
from explorer.base.keys import Number
from explorer.base.sharing import shared
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.planning import Plan, Truths
from explorer.stats.plans.sizes import Curve, Smallest
from explorer.views import study_wording
from explorer.views.groups.wording import contrast_name
from explorer.views.plan import wording
from explorer.views.wording import stated_percent, your_prior

_OFFER = "A more hopeful belief could reach it (“Design with another prior”)."
_AT_CEILING = 1e-9  # A target this near to the ceiling is the ceiling itself, but for rounding.


@dataclass(frozen=True)
class Target:
    """`key` is that of the wanted assurance or of the wanted power."""

    plan: Plan
    key: Number

    @property
    def name(self) -> str:
        return self.key.name

    @property
    def wanted(self) -> float:
        return self.plan.scenario[self.key]

    @property
    def truths(self) -> Truths | None:
        return self.plan.truths if self.key is k.POWER else None

    @cached_property
    def planned(self) -> float:
        """The planned study's chance."""
        known = self.plan.power if self.truths else self.plan.assurance
        return self.plan.chance(self.truths) if known is None else known  # Asking again raises the reason for none.

    @cached_property
    def curve(self) -> Curve:
        return Curve(partial(self.plan.design.bounded_chances, truths=self.truths, target=self.wanted))

    @cached_property
    def can_stay(self) -> bool:
        """Whether an endless study would meet it."""
        design = self.plan.design
        return design.is_true(self.truths) if self.truths else self.wanted < design.ceiling - _AT_CEILING

    @cached_property
    def smallest(self) -> Smallest:
        if self.truths and not self.can_stay:  # The chance is then a false-positive rate, which nobody wants.
            return Smallest(None, None)
        return _search(self)

    @property
    def useful_size(self) -> int | None:
        """If the priors convince by themselves then a tiny study cannot fail, so the size to plan is past the dip."""
        size = self.smallest.steady if self.plan.design.sure_already else self.smallest.first
        return None if self.plan.design.sure_already and size == 1 else size


def _what_the_search_rests_on(target: Target) -> Hashable:
    """The planned sizes matter only through their ratio, so moving them does not start the search again."""
    scenario = target.plan.scenario
    unsized = scenario.with_each_group(lambda each: each.showing(future=None, allocation=None, worked_on=None))
    return target.name, scenario.allocation, link.write(unsized)


@shared(most=64, key=_what_the_search_rests_on)
def _search(target: Target) -> Smallest:
    design = target.plan.design
    exact_up_to = design.exact_up_to(target.truths)
    return target.curve.smallest(target.wanted, design.limit, exact_up_to=exact_up_to, can_stay=target.can_stay)


def about_planned(target: Target) -> str:
    plan, scenario = target.plan, target.plan.scenario
    if target.truths:
        return _about_power(target)
    if scenario.has_two_groups:
        study = capitalised(wording.study(scenario, as_subject=True))
        return f"{study} has {a_chance(target.planned)} of making you {study_wording.convinced(scenario)}."
    if plan.critical is None or plan.always_convinces:
        return f"{wording.what_convinces(plan)}."
    return f"{wording.what_convinces(plan)}; the chance of that is {chance(target.planned)}."


def _about_power(target: Target) -> str:
    plan, scenario = target.plan, target.plan.scenario
    name = " (the power)" if target.can_stay else ""
    sentence = (
        f"If the {scenario.subject.quantity} is really {study_wording.of_each(scenario, k.TRUTH)}, you are convinced "
        f"{wording.odds(plan, target.planned)} of the time{name} in {wording.study(scenario)}"
    )
    if not target.can_stay:
        claim = study_wording.claim(scenario)
        return f"{sentence}. But it is then not true that {claim}, so that is a false-positive rate."
    if plan.false_positive_rate is None:
        return f"{sentence}."
    subject, control = "it", ""
    if scenario.has_two_groups:
        subject = f"the {contrast_name(scenario)}"
        control = f", with {scenario.control.name} still at {number(scenario.control[k.TRUTH], 6)}"
    wrongly = wording.odds(plan, plan.false_positive_rate)
    return (
        f"{sentence}. If {subject} is really {number(scenario[k.THRESHOLD], 6)}{control}, you are wrongly convinced "
        f"{wrongly} of the time."
    )


def about_smallest(target: Target) -> str:
    """Return the sentences on the size that the target takes."""
    plan, found = target.plan, target.smallest
    if target.truths and not target.can_stay:
        return "To plan for power, give a true value on the other side of the threshold, or change the direction."
    aim = f"{'A' if target.truths else 'An'} {target.name} of {stated_percent(target.wanted)}"
    if target.can_stay:
        return f"{aim} {wording.takes(plan, found)}{wording.whether_it_holds(plan, found)}.{_about_being_sure(plan)}"
    limit = f"{ceiling(plan)}, your chance that the conclusion is true"
    if found.first:
        return f"{aim} {wording.takes(plan, found)}, but larger studies fall back to {limit}.{_about_being_sure(plan)}"
    return f"{aim} cannot be reached: even an endless study gives only {limit}. {_OFFER}{_about_being_sure(plan)}"


def _about_being_sure(plan: Plan) -> str:
    scenario = plan.scenario
    if not plan.design.sure_already:
        return ""
    is_one_prior = not (scenario.has_two_groups or scenario.is_carrying_on)
    whose = f"{your_prior(scenario.group)} is" if is_one_prior else "you are"
    return f" But {whose} that sure already, with no study at all."


def ceiling(plan: Plan) -> str:
    design = plan.design
    low, high = design.arm.design.support
    is_in_doubt = design.control or low < design.conclusion.threshold < high
    return chance(design.ceiling) if is_in_doubt else percent(design.ceiling)
