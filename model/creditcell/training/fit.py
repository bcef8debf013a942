"""Choosing a scorecard's inputs and fitting their effects to the rows at hand."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from creditcell.arrays import Floats
from creditcell.training.evidence import Evidence
from creditcell.training.shaping import shape
from creditcell.training.smoothing import Binned, smooth

_MOST_CANDIDATES = 80
"""The joint fit grows with the cube of its inputs, so only the strongest take part in it."""
_TWIN_CORRELATION = 0.98


@dataclass(frozen=True)
class Fitted:
    intercept: float
    inputs: list[tuple[Evidence, Floats]]
    """Each input that was kept, with the log-odds of default that each of its fine bins adds."""
    set_aside: dict[str, str]
    """Why a column took no part in the joint fit."""


def fit(candidates: list[Evidence], bad: Floats, weights: Floats) -> Fitted:
    ranked = sorted(candidates, key=lambda one: (not _forced(one), -one.signal, one.column.name))
    set_aside = {
        one.column.name: f"not among the {_MOST_CANDIDATES} strongest"
        for one in ranked[_MOST_CANDIDATES:]
    }
    set_aside |= _twins(ranked[:_MOST_CANDIDATES], weights)
    entrants = [one for one in ranked if one.column.name not in set_aside]
    binned = [
        Binned(e.places.astype(np.intp), e.bins.count, e.bins.ordered, _head_start(e))
        for e in entrants
    ]
    smoothed = smooth(binned, bad, weights)
    kept = [entrants[place] for place in smoothed.kept]
    _, *effects = shape(smoothed, [(one.bins, one.column.wishes) for one in kept])

    log_odds = np.zeros(len(bad))
    for one, effect in zip(kept, effects):
        log_odds += effect.take(one.places)
    return Fitted(_level(log_odds, bad, weights), list(zip(kept, effects)), set_aside)


def _forced(candidate: Evidence) -> bool:
    return candidate.column.wishes.is_binned


def _head_start(candidate: Evidence) -> float:
    """A column that predicts on its own has the benefit of the doubt; any other must earn it."""
    return np.inf if _forced(candidate) else min(max(candidate.signal / 2 - 1, -1), 0.5)


def _twins(ranked: list[Evidence], weights: Floats) -> dict[str, str]:
    """The columns that order the rows almost exactly as a stronger one does."""
    ranks = np.empty((len(ranked), len(weights)), dtype=np.float32)
    scale = np.sqrt(weights / weights.sum())
    for row, one in zip(ranks, ranked):
        order = np.arange(one.bins.count) if one.bins.ordered else one.by_risk
        shares = one.rows[order] / one.rows.sum()
        rank = (shares.cumsum() - shares / 2 - 0.5)[order.argsort()]
        row[:] = rank.take(one.places) * scale / max(np.sqrt(rank[order] ** 2 @ shares), 1e-9)
    alike = np.abs(ranks @ ranks.T) > _TWIN_CORRELATION
    kept: list[int] = []
    twins = {}
    for place, one in enumerate(ranked):
        stronger = [
            other
            for other in kept
            if alike[place, other]
            and _alike_in_detail(ranks[[place, other]], ranked[other], weights)
        ]
        if stronger and not _forced(one):
            twins[one.column.name] = f"nearly the same as {ranked[stronger[0]].column.name}"
        else:
            kept.append(place)
    return twins


def _alike_in_detail(scaled_ranks: Floats, stronger: Evidence, weights: Floats) -> bool:
    """Two columns that are mostly blank together are twins only if their other rows agree too."""
    rest = stronger.places != stronger.rows.argmax()
    if np.count_nonzero(stronger.rows) <= 2:
        return bool(np.ptp(scaled_ranks[0, rest] / np.sqrt(weights[rest])) < 1e-6)
    pair = np.cov(scaled_ranks[:, rest] / np.sqrt(weights[rest]), aweights=weights[rest])
    return bool(pair[0, 1] ** 2 > _TWIN_CORRELATION**2 * pair[0, 0] * pair[1, 1])


def _level(log_odds: Floats, bad: Floats, weights: Floats) -> float:
    """The intercept at which the mean PD is the default rate."""
    rate = np.average(bad, weights=weights)
    level = np.log(rate / (1 - rate)) - np.average(log_odds, weights=weights)
    for _ in range(100):
        pds = expit(log_odds + level)
        step = np.clip(weights @ (bad - pds) / (weights @ (pds * (1 - pds))), -1, 1)
        level += step
        if abs(step) < 1e-6:
            break
    return float(level)
