"""The contrast of a two-group link, from each group's textbook posterior and nothing from the app."""

from urllib.parse import parse_qsl, urlencode

import numpy as np
from scipy import special

from tests.textbook import AnyTextbook, JointTextbook

_CELLS = 20_000
_HAIR = 1e-6  # more than the rounding of a printed value, which may have a probability of its own
# The first group's value, at which the contrast with b is t.
_FIRST_AT = {
    "difference": lambda t, b: b + t,
    "ratio": lambda t, b: b * t,
    "odds": lambda t, b: t * b / (1 - b + t * b),
}


class TwoTextbooks:
    def __init__(self, query):
        self.keys = dict(parse_qsl(query))
        shared = {name: self.keys[name] for name in ("app", "sigma") if name in self.keys}
        own = {name.removeprefix("b_"): value for name, value in self.keys.items() if name.startswith("b_")}
        queries = query, urlencode(shared | own)
        if self.keys["app"] == "normal-gamma":
            self.first, self.second = map(JointTextbook, queries)
            self._tables = [_table_of_means(each) for each in (self.first, self.second)]
            self._atoms = [{}, {}]
        else:
            self.first, self.second = map(AnyTextbook, queries)
            self._tables = [_table(each) for each in (self.first, self.second)]
            self._atoms = [self.first.atoms, self.second.atoms]
        self.contrast = self.keys.get("contrast", "difference")

    def cdf(self, t):
        (edges, masses), (b_edges, b_masses) = self._tables
        atoms, b_atoms = self._atoms
        values = np.append((b_edges[1:] + b_edges[:-1]) / 2, list(b_atoms))
        at = _FIRST_AT[self.contrast](t, values)
        below = np.interp(at, edges, np.append(0, masses.cumsum()))
        below += sum(p * (x <= at) for x, p in atoms.items())
        return below @ np.append(b_masses, list(b_atoms.values()))

    def is_quantile(self, value, p, within):
        return self.cdf(value - _HAIR) - within <= p <= self.cdf(value + _HAIR) + within

    @property
    def probability(self):
        """Of being strictly beyond the threshold."""
        threshold = float(self.keys.get("threshold", self.contrast != "difference"))
        is_below = self.keys.get("direction") == "below"
        return self.cdf(threshold - _HAIR) if is_below else 1 - self.cdf(threshold + _HAIR)


def _table(exact):
    """The edges of fine cells, and the probability that the density gives to each."""
    if not exact.measure.marks:
        return np.zeros(1), np.zeros(0)
    marks = np.unique(np.clip(exact.measure.marks, *(exact.mean + np.array([-40, 40]) * exact.variance**0.5)))
    edges = np.unique(np.linspace(marks[:-1], marks[1:], _CELLS))
    return edges, np.nan_to_num(exact.posterior((edges[1:] + edges[:-1]) / 2), posinf=0) * np.diff(edges)


def _table_of_means(exact):
    """The same for an unknown SD, with the joint density summed over a grid of log precisions."""
    edges = exact.mean + exact.variance**0.5 * np.sinh(np.linspace(-5, 5, 3001))
    log_tau = np.linspace(-14, 8, 221)[:, None]
    logs = special.logsumexp(exact.log_joint((edges[1:] + edges[:-1]) / 2, np.exp(log_tau)) + log_tau, axis=0)
    return edges, special.softmax(logs + np.log(np.diff(edges)))
