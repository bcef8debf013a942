"""Gradient-boosted trees, stopped when held-out rows stop improving."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from creditcell.forms.trees import LEAF
from creditcell.training.kinds.growing import Grown, frozen, prepared
from creditcell.training.kinds.learned import Learned, no_signal
from creditcell.training.preparation import matrix
from creditcell.training.sample import Sample

MOST_TREES = 300
FEW_LEAVES, MANY_LEAVES = 6, 31
_LEARNING_RATE = 0.07
_PATIENCE = 15


class Boosted(NamedTuple):
    learned: Learned
    leaves: int
    trees: int
    loss: float
    """The least on the watched rows, which that many trees gave."""


def learn_boosting(sample: Sample) -> Learned:
    """A fifth of the rows choose the size and number of the trees, which then grow on all rows."""
    rest, watched = sample.split(5)
    trials = (boosted(rest, watched, leaves) for leaves in (FEW_LEAVES, MANY_LEAVES))
    best = min(trials, key=lambda trial: round(trial.loss, 9))
    return boosted(sample, None, best.leaves, best.trees).learned if best.trees else best.learned


def draft_boosting(sample: Sample) -> Learned:
    return boosted(sample, None, FEW_LEAVES, trees=100, rate=0.15).learned


def boosted(
    sample: Sample,
    watched: Sample | None,
    leaves: int,
    trees: int = MOST_TREES,
    rate: float = _LEARNING_RATE,
    seed: int = 0,
) -> Boosted:
    """Up to so many trees, stopping a little after they last helped the `watched` rows.

    Those last few are kept, since an average of several fits gains by them.
    """
    features, signs = prepared(sample)
    booster = HistGradientBoostingClassifier(
        learning_rate=rate,
        max_iter=trees,
        max_leaf_nodes=leaves,
        max_depth=10,
        l2_regularization=0.5,
        max_features=0.3,
        monotonic_cst=signs,
        early_stopping=watched is not None,
        n_iter_no_change=_PATIENCE,
        random_state=seed,
    )
    watching = watched and {
        "X_val": matrix(features, watched),
        "y_val": watched.bad,
        "sample_weight_val": watched.relative_weights,
    }
    booster.fit(matrix(features, sample), sample.bad, sample.relative_weights, **(watching or {}))
    loss = np.nan
    if watched:
        trees, loss = int(booster.validation_score_.argmax()), -booster.validation_score_.max()
    if not trees:
        return Boosted(no_signal(sample), leaves, 0, loss)
    grown = [_grown(one.nodes) for (one,) in booster._predictors]
    form = frozen(grown, features, booster._baseline_prediction.item())
    learned = Learned(form, lambda rows: booster.decision_function(matrix(features, rows)))
    return Boosted(learned, leaves, trees, loss)


def _grown(nodes: Any) -> Grown:
    feature = np.where(nodes["is_leaf"], LEAF, nodes["feature_idx"])
    return Grown(feature, *(nodes[f] for f in ("num_threshold", "left", "right", "value", "count")))
