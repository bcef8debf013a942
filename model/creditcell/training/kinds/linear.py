"""Kinds that weigh one feature of each input: logistic, bagged logistic and linear SVM."""

from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.special import logit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeRegressor

from creditcell.arrays import Floats
from creditcell.development import Coefficient
from creditcell.forms.features import Curve, Feature, Levels
from creditcell.training.evidence import Evidence
from creditcell.training.kinds.learned import Learned, no_signal
from creditcell.training.kinds.terms import additive
from creditcell.training.preparation import (
    by_bins,
    curve,
    knots_of,
    matrix,
    risks,
    standardised,
)
from creditcell.training.sample import Sample

_MOST_LEAVES = 6
_COST_OF_A_LEAF = 4.0
"""In units of chi-square."""
_MOST_VIF = 10
_LEAST_CHI_SQUARE = 2.0
"""Akaike's rule for keeping a term."""
_BAGS = 25


def linearised(one: Evidence) -> Feature:
    """A feature on which the log-odds rise in a straight line.

    That is the number itself, capped, unless a shallow tree's bins fit clearly better. Each
    blank or code is moved to the place on the line that its own default rate gives it.
    """
    risk, ordered = risks(one), one.bins.ordered
    knots, _ = knots_of(one)
    if ordered < 2 or not len(knots):
        return by_bins(one, risk)
    rows, bads = one.rows[:ordered] + 1e-9, one.bads[:ordered]
    capped = curve(one, knots[[0, -1]], np.array([0.0, 1.0]), 0.0)
    sums = np.bincount(one.places, one.weights * capped.at(one.column.values, one.column), ordered)
    places = sums[:ordered] / rows
    own = logit((bads + one.rate) / (rows + 1))
    information = (bads + one.rate) * (1 - (bads + one.rate) / (rows + 1))

    tree = DecisionTreeRegressor(
        max_leaf_nodes=_MOST_LEAVES,
        min_weight_fraction_leaf=0.01,
        min_impurity_decrease=_COST_OF_A_LEAF * one.rate * (1 - one.rate) / rows.sum(),
        random_state=0,
    )
    order = np.arange(ordered)[:, None]
    leaves = tree.fit(order, bads / rows, rows).apply(order)
    in_leaf = [np.bincount(leaves, counts)[leaves] for counts in (bads, rows)]
    binned = logit((in_leaf[0] + 2 * one.rate) / (in_leaf[1] + 2))
    level, slope = np.linalg.lstsq(
        np.c_[np.ones(ordered), places] * information[:, None] ** 0.5, own * information**0.5
    )[0]
    gain = information @ ((own - level - slope * places) ** 2 - (own - binned) ** 2)
    if gain > _COST_OF_A_LEAF * (tree.get_n_leaves() - 1) or abs(slope) < 1e-6:
        return by_bins(one, np.concatenate([binned, risk[ordered:]]))
    moved = ((risk[ordered:] - level) / slope).clip(-1e4, 1e4).tolist()
    return replace(capped, codes=tuple(zip(one.bins.codes.tolist(), moved)), blank=moved[-2])


def _prepared(sample: Sample) -> tuple[list[Feature], Floats]:
    features = standardised([linearised(one) for one in sample.evidence], sample)
    return features, matrix(features, sample)


def learn_logistic(sample: Sample) -> Learned:
    features, x = _prepared(sample)
    correlation = (x.T * sample.weights) @ x / sample.weights.sum()
    strength = np.abs((sample.weights * (sample.bad - sample.rate)) @ x).round(6)
    distinct = _distinct(correlation, np.argsort(-strength, kind="stable").tolist())
    kept = _significant(_regression(x[:, distinct], sample), distinct)
    if not kept:
        return no_signal(sample)
    fitted, chosen = _regression(x[:, kept], sample), [features[place] for place in kept]
    table = zip(
        ["Intercept", *map(_term_name, chosen)],
        *(figures.round(8).tolist() for figures in (fitted.params, fitted.bse, fitted.pvalues)),
        [None, *_inflation(correlation[np.ix_(kept, kept)])],
    )
    related = f"other inputs nearly determine it (VIF over {_MOST_VIF})"
    return Learned(
        additive(fitted.params[0], chosen, fitted.params[1:], sample),
        lambda rows: fitted.predict(_with_constant(matrix(chosen, rows)), which="linear"),
        coefficients=tuple(Coefficient(*row) for row in table),
        set_aside={f.input: related for place, f in enumerate(features) if place not in distinct},
    )


def _with_constant(x: Floats) -> Floats:
    return np.column_stack([np.ones(len(x)), x])


def _regression(x: Floats, sample: Sample) -> Any:
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    def fitted(outcomes: Floats) -> Any:
        model = GLM(outcomes, _with_constant(x), Binomial(), freq_weights=sample.weights)
        return model.fit(maxiter=25)

    plain = fitted(sample.bad)
    if plain.converged and np.abs(plain.params[1:]).max(initial=0) < 10 > plain.bse.max():
        return plain
    # Some inputs part good from bad completely. One made-up borrower keeps the answer finite.
    share = 1 / (sample.weights.sum() + 1)
    return fitted(sample.bad * (1 - share) + sample.rate * share)


def _distinct(correlation: Floats, strongest_first: list[int]) -> list[int]:
    """Take features one by one, unless that would push any variance inflation factor too high."""
    kept: list[int] = []
    for place in strongest_first:
        trial = [*kept, place]
        inverse = np.linalg.inv(correlation[np.ix_(trial, trial)] + 1e-9 * np.eye(len(trial)))
        if inverse.diagonal().max() <= _MOST_VIF:
            kept = trial
    return kept


def _significant(fitted: Any, places: list[int]) -> list[int]:
    """Backward elimination on Wald's statistic, updating the one fit in place of refitting."""
    values, covariance = fitted.params.copy(), np.array(fitted.cov_params())
    left = list(range(1, len(values)))
    while left:
        chi_square, weakest = min((values[k] ** 2 / covariance[k, k], k) for k in left)
        if chi_square >= _LEAST_CHI_SQUARE:
            break
        left.remove(weakest)
        pull = covariance[weakest] / covariance[weakest, weakest]
        values -= pull * values[weakest]
        covariance -= np.outer(pull, covariance[weakest])
    return [places[k - 1] for k in left]


def _inflation(correlation: Floats) -> list[float]:
    from statsmodels.stats.outliers_influence import variance_inflation_factor

    # A few rows with the same correlations give the same factors as all the weighted rows.
    root = np.linalg.cholesky(correlation).T
    rows = _with_constant(np.vstack([root, -root]))
    return [round(float(variance_inflation_factor(rows, k + 1)), 4) for k in range(len(root))]


def _term_name(feature: Feature) -> str:
    how = "capped" if isinstance(feature, Curve) else "binned"
    return f"{feature.input} ({'by category' if isinstance(feature, Levels) else how}, per SD)"


def learn_bagged(sample: Sample) -> Learned:
    features, x = _prepared(sample)
    if not features:
        return no_signal(sample)
    regression = LogisticRegression(C=0.3, solver="newton-cholesky")
    bags = BaggingClassifier(regression, _BAGS, max_samples=len(sample), random_state=0)
    bags.fit(x, sample.bad, sample.relative_weights)
    weights = np.zeros(len(features))
    for one, used in zip(bags.estimators_, bags.estimators_features_):
        weights[used] += one.coef_[0] / _BAGS
    intercept = np.mean([one.intercept_[0] for one in bags.estimators_])
    return Learned(
        additive(intercept, features, weights, sample),
        lambda rows: bags.decision_function(matrix(features, rows)),
    )


def learn_svm(sample: Sample) -> Learned:
    features, x = _prepared(sample)
    if not features or sample.fewer_class < 3:
        return no_signal(sample)
    # With classes of equal weight the margin lies where it ranks well, however rare defaults are.
    balance = {0: 0.5 / (1 - sample.rate), 1: 0.5 / sample.rate}
    machine = LinearSVC(C=0.05, dual=False, class_weight=balance, random_state=0)
    platt = CalibratedClassifierCV(machine, method="sigmoid", cv=3, ensemble=False)
    (fitted,) = platt.fit(x, sample.bad.astype(int), sample.weights).calibrated_classifiers_
    margin, (sigmoid,) = fitted.estimator, fitted.calibrators
    intercept = -sigmoid.a_ * margin.intercept_[0] - sigmoid.b_

    def library(rows: Sample) -> Floats:
        found: Floats = logit(platt.predict_proba(matrix(features, rows))[:, 1])
        return found

    return Learned(additive(intercept, features, -sigmoid.a_ * margin.coef_[0], sample), library)
