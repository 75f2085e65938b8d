"""SciPy and R code for a prior of any shape: prior × likelihood, summed over single values and a fine grid."""

import math

import numpy as np

from explorer.base.errors import InputError
from explorer.exports.code.blocks import Blocks, rendered
from explorer.exports.code.grid import Grid
from explorer.exports.code.likelihood import log_likelihood
from explorer.exports.code.pieces import Piece, Pieces
from explorer.exports.code.spelling import on_scale
from explorer.exports.code.text import LOG, data_literals, literal, literals
from explorer.scenario import link_keys as k
from explorer.scenario.scenario import Scenario
from explorer.stats.distributions.distribution import Distribution
from explorer.stats.distributions.mixture import Mixture


def write(scenario: Scenario, tool: str, suffix: str) -> Blocks:
    group = scenario.group
    pieces = Pieces.of(group.prior, scenario.model)
    posterior = group.posterior
    mass = scenario[k.MASS]
    if len(pieces.values) and not posterior.proper:
        raise InputError("These data are impossible at every value that the prior allows. Change the prior.")
    shown = scenario.scale.view(posterior)
    has_mean = not suffix and shown.proper and math.isfinite(shown.mean)
    is_mixed = bool(len(pieces.values) and pieces.densities)
    highest = scenario[k.INTERVAL] == "hdi" and shown.proper and (is_mixed or bool(shown.modes))
    grid = None
    if pieces.densities and posterior.proper:
        grid = Grid(_smooth_part(posterior, pieces), scenario.scale, (1 - mass) / 2, has_mean)
        on_values = float(posterior.atoms.probabilities.sum())
        if highest and on_values < mass and grid.is_level_at((mass - on_values) / (1 - on_values)):
            raise InputError(
                "The density is level where the highest-density region ends, so many regions are equally short. "
                "Choose the equal-tailed interval to export code."
            )
    alone = len(pieces.densities) == 1 and not is_mixed
    return rendered(
        "numerical",
        scenario,
        tool,
        suffix,
        names=[key.name for key in scenario.family.data.sufficient],
        likelihood=log_likelihood(scenario, "x", tool),
        has_earlier=alone and bool(pieces.densities[0].earlier),
        terms=[_term(scenario, pieces, piece, alone, tool) for piece in pieces.densities],
        notes=pieces.notes_on_scales if alone else pieces.notes,
        values=literals(pieces.values, tool),
        weights="" if pieces.underflows else literals(pieces.weights, tool),
        log_weights=literals(pieces.logs.round(10), tool),
        infinite=not np.isfinite([scenario.scale.point(value) for value in pieces.values]).all(),
        cuts=literals(grid.cuts, tool) if grid else "",
        cells=grid.cells if grid else 0,
        digits=good_digits(shown, mass) if grid else 10,
        on_scale=on_scale(scenario.scale.name, ["", ""], tool)[:2],
        has_mean=has_mean,
        highest=highest,
    )


def _smooth_part(posterior: Distribution, pieces: Pieces) -> Distribution:
    """If the data leave the densities no weight, any grid on which they are finite will do."""
    return posterior.continuous or Mixture.of((piece.weight, piece.whole) for piece in pieces.densities)


def _term(scenario: Scenario, pieces: Pieces, piece: Piece, alone: bool, tool: str) -> str:
    """One that is alone needs no weight and no constant."""
    if alone:
        earlier = (", ".join(data_literals(scenario, data, tool).values()) for data in piece.earlier)
        text = " + ".join([piece.log_base("x", tool), *(f"log_likelihood(x, {each})" for each in earlier)])
    else:
        text = f"{LOG[tool]}({literal(piece.weight * pieces.share, tool)}) + {piece.log_density('x', tool)}"
    inside = piece.condition("x", scenario.model.support, tool)
    if not inside:
        return text
    if tool == "r":
        if not piece.is_drawn and piece.spelling.jags_through and scenario.model.support != piece.base.support:
            text = f"suppressWarnings({text})"  # ifelse works out a function such as the logit at every value
        return f"ifelse({inside}, {text}, -Inf)"
    return f"np.where({inside}, {text}, -np.inf)"


def good_digits(shown: Distribution, mass: float) -> int:
    """As many as the grid gets right, or one more."""
    low, high = shown.quantile(np.array([1 - mass, 1 + mass]) / 2).tolist()
    if not 0 < high - low < math.inf:
        return 6
    return min(5 + max(0, math.floor(math.log10(max(-low, high) / (high - low)))), 15)
