"""From smooth effects on many bins to a card: few bins, in a shape that can be defended."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import isotonic_regression

from creditcell.arrays import Floats, Indices
from creditcell.training.fine_bins import FineBins
from creditcell.training.settings import Wishes
from creditcell.training.smoothing import Smooth, runs

MOST_BINS = 10
# Losses of fit are in units of chi-square.
_COST_OF_A_TURN = 1.0
_COST_OF_A_BIN = 0.02
# Holds each input near its smooth shape, so that two near-twins cannot cancel each other out.
_ANCHOR = 0.003


class _Freedom(NamedTuple):
    """The moves open to one input's effects, of which the first `signed` go one way only."""

    moves: Floats
    signed: int


def shape(fit: Smooth, inputs: list[tuple[FineBins, Wishes]]) -> list[Floats]:
    """The effects nearest to the smooth ones that have the allowed shapes and few enough values."""
    weights = fit.information.diagonal() + 1e-9
    spans = runs([len(effects) for effects in fit.effects])
    freedoms = [_Freedom(np.ones((1, 1)), 0)] + [
        _freedom(bins, wishes, effects, weights[own])
        for (bins, wishes), effects, own in zip(inputs, fit.effects[1:], spans[1:])
    ]
    moves = block_diag(*(freedom.moves for freedom in freedoms))
    signed = np.concatenate([np.arange(f.moves.shape[1]) < f.signed for f in freedoms])
    weighted = moves.T @ (fit.information + np.diag(_ANCHOR * weights + 1e-3))
    normal, aim = weighted @ moves, weighted @ np.concatenate(fit.effects)

    free = np.ones(len(aim), dtype=bool)
    while True:
        sizes = np.zeros(len(aim))
        sizes[free] = np.linalg.solve(normal[np.ix_(free, free)], aim[free])
        backwards = signed & (sizes < 0)
        if not backwards.any():
            shaped = moves @ sizes
            return [shaped[own] for own in spans]
        free &= ~backwards


def _freedom(bins: FineBins, wishes: Wishes, effects: Floats, weights: Floats) -> _Freedom:
    alone = np.eye(bins.count)
    if wishes.groups:
        return _Freedom(alone, 0)
    if bins.edges is None:
        seen = np.flatnonzero(weights[: bins.blank] > 1e-8)
        order = seen[np.argsort(effects[seen].round(9), kind="stable")]
        groups = np.split(order, _cuts(effects[order], weights[order]))
        together = np.array([alone[group].sum(axis=0) for group in groups])
        return _Freedom(np.vstack([together, alone[bins.blank :]]).T, 0)

    weights = weights[: bins.ordered]
    curve = _simplest_curve(effects[: bins.ordered], weights, wishes)
    cuts = np.flatnonzero(np.diff(curve)) + 1 if wishes.edges else _cuts(curve, weights)
    starts = np.concatenate([[0], cuts])
    levels = np.add.reduceat(curve * weights, starts) / np.add.reduceat(weights, starts)
    steps = np.zeros((len(cuts), bins.count))
    for step, cut, sign in zip(steps, cuts, np.sign(np.diff(levels))):
        step[cut : bins.ordered] = sign
        step[: bins.ordered] -= np.average(step[: bins.ordered], weights=weights)
    return _Freedom(np.vstack([steps, alone[bins.ordered :]]).T, len(cuts))


def _simplest_curve(effects: Floats, weights: Floats, wishes: Wishes) -> Floats:
    """The nearest curve that goes one way, or turns once if that fits clearly better."""

    def run(part: slice, rising: bool) -> Floats:
        fitted: Floats = isotonic_regression(
            effects[part], weights=weights[part], increasing=rising
        ).x
        return fitted

    if wishes.direction:
        return run(slice(None), wishes.direction == "riskier")

    def loss(curve: Floats) -> float:
        return float(weights @ (curve - effects) ** 2)

    straight = min((run(slice(None), rising) for rising in (True, False)), key=loss)
    if loss(straight) <= _COST_OF_A_TURN:
        return straight
    slopes = np.sign(np.diff(effects))
    turning = (
        np.concatenate(
            [run(slice(turn), slopes[turn - 1] > 0), run(slice(turn, None), slopes[turn - 1] < 0)]
        )
        for turn in np.flatnonzero(slopes[:-1] != slopes[1:]) + 1
    )
    bent = min(turning, key=loss, default=straight)
    return bent if loss(bent) + _COST_OF_A_TURN < loss(straight) else straight


def _cuts(curve: Floats, weights: Floats) -> Indices:
    """Where to cut a curve into flat pieces at the least loss, by dynamic programming."""
    mass, moment = (np.concatenate([[0], np.cumsum(v)]) for v in (weights, weights * curve))
    pieces = np.triu_indices(len(mass), 1)
    gain = np.full((len(mass), len(mass)), -np.inf)
    gain[pieces] = (moment[pieces[1]] - moment[pieces[0]]) ** 2 / (
        mass[pieces[1]] - mass[pieces[0]]
    )
    best, starts = gain[0], []
    for _ in range(MOST_BINS - 1):
        extended = best[:, None] + gain
        if extended[:, -1].max() <= best[-1] + _COST_OF_A_BIN:
            break
        starts.append(extended.argmax(axis=0))
        best = extended.max(axis=0)
    cuts = [len(curve)]
    for start in reversed(starts):
        cuts.append(start[cuts[-1]])
    return np.array(cuts[:0:-1], dtype=np.intp)
