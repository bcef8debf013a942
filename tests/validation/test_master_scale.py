from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.special import xlogy
from statsmodels.stats.proportion import proportions_ztest

from creditcell.ratings import DEFAULT_SCALE
from creditcell.validation.master_scale import DISTINCT_Z, MOST_GRADES, fit_scale
from creditcell.validation.performance import Performance


def performance(pds, seed):
    bad = 1.0 * (np.random.default_rng(seed).random(len(pds)) < pds)
    return Performance(pds, bad, np.ones(len(pds)), DEFAULT_SCALE)


def likelihood(places, bad):
    """Minus infinity unless each grade defaults clearly more than the one before."""
    rows, defaults = np.bincount(places), np.bincount(places, bad)
    for pair in pairwise(range(len(rows))):
        if not -proportions_ztest(defaults[list(pair)], rows[list(pair)])[0] >= DISTINCT_Z:
            return -np.inf
    return (xlogy(defaults, defaults / rows) + xlogy(rows - defaults, 1 - defaults / rows)).sum()


@pytest.mark.parametrize("rows", [60, 1000, 50_000])
def test_default_rates_rise_distinctly(rows):
    judged = performance(np.random.default_rng(rows).beta(0.7, 5, rows), seed=1)
    scale = fit_scale(judged)
    assert likelihood(scale.places(judged.pds), judged.bad) > -np.inf
    assert len(scale.grades) == MOST_GRADES or rows < 50_000


@pytest.mark.parametrize("seed", range(3))
def test_no_other_scale_is_likelier(seed):
    levels = np.array([0.03, 0.05, 0.07, 0.12, 0.16, 0.3, 0.36])
    judged = performance(np.repeat(levels, 300), seed)
    every = (np.array(cuts) for size in range(7) for cuts in combinations(levels[:-1], size))
    best = max(likelihood(cuts.searchsorted(judged.pds), judged.bad) for cuts in every)
    assert likelihood(fit_scale(judged).places(judged.pds), judged.bad) == pytest.approx(best)


def test_equal_pds_give_one_grade():
    assert len(fit_scale(performance(np.full(500, 0.1), 0)).grades) == 1
