"""Holds what SciPy's and R's code prints to a textbook posterior."""

import numpy as np
from pytest import approx

from tests.textbook import SCALES


def numbers_in(line):
    return np.array(line.rpartition(":")[2].split(), float)


def after_the_median(output, exact):
    """Check the median, with which a ratio's output begins, and return the other lines."""
    lines = output.splitlines()
    if exact.keys["app"] != "ratio":
        return lines
    assert lines[0].startswith("median:")
    [median] = numbers_in(lines[0])
    assert exact.cdf(median * (1 - 1e-4)) <= 0.5 <= exact.cdf(median * (1 + 1e-4))
    return lines[1:]


@np.errstate(divide="ignore")
def assert_prints_the_posterior(output, exact):
    mean, interval, *singles = after_the_median(output, exact)
    from_scale, to_scale = SCALES[exact.keys.get("scale", "natural")]
    shown, mass = numbers_in(interval), float(exact.keys.get("mass", 0.95))
    assert list(shown) == sorted(shown)
    ends = np.sort(from_scale(shown))
    highest = exact.keys.get("interval") == "hdi"
    assert interval.startswith("highest-density" if highest else "equal-tailed")
    width = np.ptp(shown) if len(shown) else 1
    assert numbers_in(mean) == approx([exact.measure.mean(to_scale)], abs=2e-4 * width + 1e-9)

    if not highest:
        for end, p in zip(ends, ((1 - mass) / 2, (1 + mass) / 2), strict=True):
            # Within a hair of it, the probability passes p.
            hair = min(2e-4 * np.ptp(ends), 2e-3 * abs(end)) + 1e-9
            assert exact.cdf(end - hair) <= p <= exact.cdf(end + hair)
    elif not exact.measure.marks:
        _assert_most_probable([x for x in exact.atoms if _inside(ends, x)], exact, mass)
    else:
        chosen = from_scale(numbers_in(singles[0])).tolist() if exact.atoms else []
        if len(ends):
            assert chosen == approx(list(exact.atoms))
            _assert_highest_density(ends, exact, mass, to_scale)
        else:
            _assert_most_probable(chosen, exact, mass)


def _inside(ends, x):
    return any(low - 1e-8 <= x <= high + 1e-8 for low, high in ends.reshape(-1, 2))


def _assert_most_probable(chosen, exact, mass):
    held = [exact.atoms[x] for x in chosen]
    assert sum(held) - min(held) < mass <= sum(held)
    assert all(p < min(held) for x, p in exact.atoms.items() if x not in chosen)


def _assert_highest_density(ends, exact, mass, to_scale):
    apart = sum(p for x, p in exact.atoms.items() if not _inside(ends, x))
    assert sum(exact.cdf(b) - exact.cdf(a) for a, b in ends.reshape(-1, 2)) + apart == approx(mass, abs=2e-4)
    grid = np.linspace(exact.quantile(0.002), exact.quantile(0.998), 997)
    heights = exact.posterior(grid) / abs(to_scale(grid + 1e-7) - to_scale(grid - 1e-7))
    inside = np.searchsorted(ends, grid) % 2 == 1
    assert heights[inside].min() > 0.999 * heights[~inside].max()


def assert_prints_three_intervals(output, exact):
    """Those of the mean, the SD and the next observation."""
    mean, *intervals = output.splitlines()
    mass, highest = float(exact.keys.get("mass", 0.95)), exact.keys.get("interval") == "hdi"
    assert numbers_in(mean) == approx([exact.mean], abs=1e-4)
    cdfs = {"the mean": exact.cdf, "the SD": exact.sd_cdf, "the next observation": exact.next_cdf}
    for line, (name, cdf) in zip(intervals, cdfs.items(), strict=True):
        assert line.startswith(f"{'highest-density' if highest else 'equal-tailed'} interval for {name}:")
        ends = numbers_in(line)
        below = np.array([cdf(end) for end in ends])
        if highest:
            assert below[1::2].sum() - below[::2].sum() == approx(mass, abs=2e-4)
            heights = [cdf(end + 0.02) - cdf(end - 0.02) for end in ends]
            assert heights == approx([heights[0]] * len(ends), rel=0.02)
        else:
            assert below == approx([(1 - mass) / 2, (1 + mass) / 2], abs=1e-4)


def assert_prints_the_contrast(output, exact, within=1e-4):
    interval, probability = output.splitlines()
    mass = float(exact.keys.get("mass", 0.95))
    for end, p in zip(numbers_in(interval), ((1 - mass) / 2, (1 + mass) / 2), strict=True):
        assert exact.is_quantile(end, p, within)
    assert numbers_in(probability) == approx([exact.probability], abs=within)
