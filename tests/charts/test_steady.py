"""Axes hold still, unless a curve would leave them or become too small to watch."""

import numpy as np
import pytest
from pytest import approx

from explorer.charts.steady import Steady


def holding(low, high, **manner):
    return Steady(held={"axis": (low, high)}, **manner)


@pytest.mark.parametrize(("needed", "top"), [(100, 100), (51, 100), (49, 50), (20, 20), (101, 110)])
def test_at_rest_an_axis_stays_only_while_it_is_more_than_half_full(needed, top):
    assert holding(0, 100).limits("axis", 0, needed) == approx((0, top))


@pytest.mark.parametrize("needed", [100, 49, 34])
def test_in_a_drag_an_axis_stays_while_it_is_a_third_full(needed):
    assert holding(0, 100, dragging=True).limits("axis", 0, needed) == (0, 100)


@pytest.mark.parametrize("needed", [33, 14, 0.001, 101])
def test_an_axis_that_moves_in_a_drag_leaves_room_to_spare(needed):
    low, high = holding(0, 100, dragging=True).limits("axis", 0, needed)
    assert low == 0 and 1.2 * needed < high < 1.6 * needed


def test_a_narrow_curve_that_leaves_the_axis_is_followed_in_one_move():
    steady = holding(0, 100, dragging=True)
    low, high = steady.limits("axis", 200, 210)
    assert 190 <= low < 200 and 210 < high <= 220
    assert steady.limits("axis", 200, 210) == (low, high)


def test_a_shaking_hand_does_not_move_an_axis_to_and_fro():
    steady = holding(0, 100, dragging=True)
    falling = [size * shake for size in np.geomspace(90, 0.9, 200) for shake in (1.05, 0.95)]
    tops = [steady.limits("axis", 0, needed)[1] for needed in falling]
    assert tops == sorted(tops, reverse=True) and tops[-1] < 3
    tops = [steady.limits("axis", 0, needed)[1] for needed in reversed(falling)]
    assert tops == sorted(tops) and tops[-1] > 90


@pytest.mark.parametrize("needed", [1, 1000])
def test_an_axis_that_is_being_drawn_on_never_moves(needed):
    assert holding(0, 100, dragging=True, frozen=True).limits("axis", 0, needed) == (0, 100)
