"""Adaptive hinge terms, as in Friedman's MARS without interactions, in a logistic regression."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from creditcell.arrays import Floats
from creditcell.forms.features import Feature
from creditcell.training.evidence import Evidence
from creditcell.training.kinds.learned import Learned, no_signal
from creditcell.training.kinds.terms import additive
from creditcell.training.preparation import by_bins, curve, flags, knots_of, matrix, risks
from creditcell.training.sample import Sample

_COST_OF_A_TERM = 6.0
"""In units of chi-square: more than Akaike's 2, because the knot was searched for."""
_MOST_TERMS = 100
_MOST_INPUTS = 80
_ROWS_TO_SEARCH = 50_000
_ROUNDS = 3


def learn_splines(sample: Sample) -> Learned:
    strongest = sorted(sample.evidence, key=lambda one: -one.signal)[:_MOST_INPUTS]
    candidates = [term for one in strongest for term in _terms(one)]
    searched = sample.thinned(_ROWS_TO_SEARCH)
    searched_x = matrix(candidates, searched)
    log_odds = np.full(len(searched), logit(sample.rate))
    regression = LogisticRegression(C=3, solver="newton-cholesky")
    for _ in range(_ROUNDS):
        pds = expit(log_odds).clip(1e-3, 1 - 1e-3)
        curvature = pds * (1 - pds)
        working = logit(pds) + (searched.bad - pds) / curvature
        chosen = _stepwise(searched_x, working, searched.weights * curvature)
        if not chosen:
            return no_signal(sample)
        terms = [candidates[place] for place in chosen]
        regression.fit(matrix(terms, sample), sample.bad, sample.weights)
        log_odds = regression.decision_function(searched_x[:, chosen])
    return Learned(
        additive(regression.intercept_[0], terms, regression.coef_[0], sample),
        lambda rows: regression.decision_function(matrix(terms, rows)),
    )


def _terms(one: Evidence) -> Iterator[Feature]:
    """Both hinges at each knot, each running from 0 to 1, and flags for what stands alone."""
    if one.bins.edges is None:
        yield by_bins(one, risks(one) - logit(one.rate))
        return
    knots, _ = knots_of(one)
    for place in range(len(knots) - 1):
        yield curve(one, knots[[place, -1]], np.array([0.0, 1.0]), 0.0)
        yield curve(one, knots[[0, place + 1]], np.array([1.0, 0.0]), 0.0)
    yield from flags(one)


def _stepwise(x: Floats, outcome: Floats, weights: Floats) -> list[int]:
    """Add the term that helps most, and drop any that no longer pays, by the sweep operator."""
    table = np.column_stack([x, outcome])
    table -= np.average(table, 0, weights)
    table *= np.sqrt(weights)[:, None]
    swept = table.T @ table
    sizes = swept.diagonal()[:-1].copy()
    inside = np.zeros(len(sizes), dtype=bool)
    for _ in range(4 * _MOST_TERMS if len(sizes) else 0):
        pivots = np.abs(swept.diagonal()[:-1])
        worth = swept[-1, :-1] ** 2 / np.maximum(pivots, 1e-300)
        idle = np.where(inside, worth, np.inf)
        fresh = np.where(~inside & (pivots > 1e-4 * sizes + 1e-9), worth, 0)
        if idle.min() < _COST_OF_A_TERM:
            place = idle.argmin()
        elif fresh.max() > _COST_OF_A_TERM and inside.sum() < _MOST_TERMS:
            place = fresh.round(6).argmax()
        else:
            break
        pivot, row = swept[place, place], swept[place].copy()
        swept -= np.outer(row, row / pivot)
        swept[place] = swept[:, place] = row / abs(pivot)
        swept[place, place] = -1 / pivot
        inside[place] = not inside[place]
    return np.flatnonzero(inside).tolist()
