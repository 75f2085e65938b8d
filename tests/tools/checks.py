"""What the checks of the four tools share. `python3 run.py verify` puts the tools on the PATH."""

import shutil
import subprocess

import numpy as np
from pytest import approx

PROBABILITIES = (0.05, 0.25, 0.5, 0.75, 0.95)


def output_of(program, *arguments, folder):
    assert shutil.which(program), f"{program} is not on the PATH. Run these checks with `python3 run.py verify`."
    done = subprocess.run([program, *map(str, arguments)], cwd=folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def points_across(exact):
    return np.array([exact.quantile(p) for p in PROBABILITIES])


def assert_log_density_matches(log_densities, points, exact):
    """Up to a constant, which samplers drop, and to single precision, which PyMC uses for some constants."""
    gaps = log_densities - np.log(exact.posterior(points))
    assert gaps == approx(gaps[0], abs=1e-5), "The log density is not the posterior's"


def assert_draws_match(draws, points, *, within):
    """`points` are from `points_across`."""
    shares = [np.mean(np.less(draws, point)) for point in points]
    assert shares == approx(PROBABILITIES, abs=within), "The draws are not from the posterior"
