"""A stack of unlike kinds, weighted by how they do on rows that they did not see."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from creditcell.arrays import Floats
from creditcell.forms.blend import Blend, Member
from creditcell.frozen import require
from creditcell.training.kinds import kinds_for
from creditcell.training.kinds.boosting import MANY_LEAVES, boosted
from creditcell.training.kinds.forest import best_growth, forest
from creditcell.training.kinds.learned import Learned, loss
from creditcell.training.kinds.neural import network
from creditcell.training.kinds.scorecard import learn_scorecard
from creditcell.training.sample import Sample

_MANY_ROWS = 15_000
_TREES_A_FOLD = 30
_LEAST_WEIGHT = 0.03
_PULL = 20.0
"""How firmly the weights are held to a plain average, in units of log-likelihood."""


def learn_ensemble(sample: Sample) -> Learned:
    """Each kind is fitted on each fold. The fits of one kind are averaged, not refitted."""
    folds = sample.folds(5 if len(sample) < _MANY_ROWS else 3)
    splits = [(sample.take(~fold), sample.take(fold)) for fold in folds]
    require(
        all(rest.fewer_class and len(held) for rest, held in splits),
        "An ensemble needs more borrowers of each outcome than this table has: bring more, "
        "or choose another kind.",
    )
    growth = best_growth(*splits[0])
    learners: dict[str, Callable[[Sample, Sample, int], Learned]] = {
        "scorecard": lambda rest, held, seed: learn_scorecard(rest),
        "boosting": lambda rest, held, seed: boosted(rest, held, MANY_LEAVES, seed=seed).learned,
        "forest": lambda rest, held, seed: forest(rest, growth, _TREES_A_FOLD, seed),
        "neural": network,
    }
    directed = any(one.column.wishes.direction for one in sample.pool)
    kinds = [kind for kind in learners if kind in kinds_for(directed)]
    fits: dict[str, list[Learned]] = {kind: [] for kind in kinds}
    held_out = np.empty((len(kinds), len(sample)))
    for seed, fold in enumerate(folds):
        rest, held = splits.pop(0)  # Each split holds a copy of its rows until it is let go.
        for kind, log_odds in zip(kinds, held_out):
            fits[kind].append(learners[kind](rest, held, seed))
            log_odds[fold] = fits[kind][-1].log_odds(held)
    intercept, weights = _stacked(held_out, sample)
    members = [
        (kind, weight / len(fits[kind]), fit)
        for kind, weight in zip(kinds, weights.tolist())
        for fit in fits[kind]
        if weight
    ]
    return Learned(
        Blend(intercept, tuple(_member(*member) for member in members)),
        lambda rows: sum(
            (weight * (fit.library or fit.log_odds)(rows) for _, weight, fit in members),
            np.full(len(rows), intercept),
        ),
        out_of_fold=intercept + weights @ held_out,
    )


def _member(kind: str, weight: float, fit: Learned) -> Member:
    assert not isinstance(fit.form, Blend)
    return Member(kind, weight, fit.form)


def _stacked(log_odds: Floats, sample: Sample) -> tuple[float, Floats]:
    """A logistic regression on the kinds' log-odds, with no weight below zero."""
    x = np.vstack([np.ones(len(sample)), log_odds])
    even = np.append(0, np.full(len(log_odds), 1 / len(log_odds)))
    pull = np.append(0, np.full(len(log_odds), _PULL / len(sample)))
    shares = sample.weights / sample.weights.sum()

    def cost(weights: Floats) -> tuple[float, Floats]:
        total, away = weights @ x, weights - even
        slope = x @ (shares * (expit(total) - sample.bad)) + pull * away
        return loss(total, sample) + pull @ away**2 / 2, slope

    def best(most: Floats) -> Floats:
        bounds = [(None, None), *((0, one) for one in most)]
        found: Floats = minimize(cost, even, jac=True, bounds=bounds, tol=1e-10).x.round(6)
        return found

    weights = best(np.full(len(log_odds), np.inf))[1:]
    weights = best(np.where(weights >= min(_LEAST_WEIGHT, weights.max()), np.inf, 0))
    return float(weights[0]), weights[1:]
