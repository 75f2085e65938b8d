"""Designs and searches made straight from distributions, as the planner's tests need them."""

from functools import partial

from explorer.stats.plans.arm import Arm
from explorer.stats.plans.design import Design
from explorer.stats.plans.sizes import Curve


def one_group(model, analysis, design, conclusion, sigma=0.0):
    return Design(Arm(model, analysis, design, sigma), conclusion)


def smallest(design, target, truths=None):
    curve = Curve(partial(design.bounded_chances, truths=truths, target=target))
    can_stay = design.is_true(truths) if truths else target < design.ceiling
    return curve.smallest(target, design.limit, exact_up_to=design.exact_up_to(truths), can_stay=can_stay)
