"""What the checks of the four tools share. `python3 run.py verify` puts the tools on the PATH."""

import shutil
import subprocess

import numpy as np
from pytest import approx

from tests.textbook import POWERS, JointTextbook

PROBABILITIES = (0.05, 0.25, 0.5, 0.75, 0.95)
PARAMETERS = {
    "beta": "theta",
    "gamma": "lam",
    "normal": "mu",
    "precision": "tau",
    "exponential": "lam",
    "normal-gamma": "mu",
    "effect": "delta",
    "ratio": "ratio",
}
# What is sampled where a prior was stated for another quantity, as a power of the parameter.
_STATED = {"sigma": POWERS["sd"], "variance": POWERS["variance"], "lifetime": POWERS["lifetime"]}


def output_of(program, *arguments, folder):
    assert shutil.which(program), f"{program} is not on the PATH. Run these checks with `python3 run.py verify`."
    done = subprocess.run([program, *map(str, arguments)], cwd=folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def points_across(exact):
    return np.array([exact.quantile(p) for p in PROBABILITIES])


def probes(exact, sampled):
    """Values of the `sampled` variables at which to ask for the log density, and what it should be there.

    There are none where the tool samples something else than the parameter or a power of it; its draws must then do.
    """
    if isinstance(exact, JointTextbook):
        points = zip(points_across(exact).tolist(), (0.3, 0.1, 0.9, 0.2, 0.5), strict=True)
        return [({"mu": mu, "tau": tau}, exact.log_joint(mu, tau)) for mu, tau in points]
    powers = _STATED | {PARAMETERS[exact.keys["app"]]: 1}
    if len(sampled) != 1 or sampled[0] not in powers or getattr(exact, "atoms", {}):
        return []
    [name] = sampled
    power = powers[name]
    return [({name: x**power}, np.log(exact.posterior(x) * x ** (1 - power))) for x in points_across(exact).tolist()]


def assert_log_density_matches(log_densities, probed):
    """Up to a constant, which samplers drop, and to single precision, which PyMC uses for some constants."""
    gaps = [found - expected for found, (_, expected) in zip(log_densities, probed, strict=True)]
    assert gaps == approx(gaps[:1] * len(gaps), abs=1e-5), "The log density is not the posterior's"


def assert_draws_match(draws, exact, *, within):
    """`draws` are by name."""
    values = np.array(draws[PARAMETERS[exact.keys["app"]]])
    if atoms := getattr(exact, "atoms", {}):
        assert [np.mean(abs(values - x) < 1e-6) for x in atoms] == approx(list(atoms.values()), abs=within)
    points = points_across(exact) + (1e-4 if atoms else 0)  # clear of any value with a probability of its own
    shares = [np.mean(values < point) for point in points]
    assert shares == approx([exact.cdf(x) for x in points], abs=within), "The draws are not from the posterior"
    if isinstance(exact, JointTextbook):
        shares = [np.mean(np.less(draws["sigma"], exact.sd_quantile(p))) for p in PROBABILITIES]
        assert shares == approx(PROBABILITIES, abs=within), "The SDs are not from the posterior"


def assert_contrast_matches(draws, exact, *, within):
    for p in PROBABILITIES:
        assert exact.is_quantile(np.quantile(draws["contrast"], p, method="inverted_cdf"), p, within)
    assert np.mean(draws["beyond"]) == approx(exact.probability, abs=within)
