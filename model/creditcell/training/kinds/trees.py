"""Kinds made of decision trees: one readable tree, a forest, and gradient boosting."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.special import logit
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeRegressor

from creditcell.arrays import Floats, Indices
from creditcell.forms.features import Levels, Steps
from creditcell.forms.trees import LEAF, Tree, Trees
from creditcell.training.kinds.learned import Learned, no_signal
from creditcell.training.preparation import cautious, matrix, ranks
from creditcell.training.sample import Sample

MOST_LEAVES_TO_READ = 16
MOST_BOOSTED_TREES = 400
_BANDS = 240
_SIGNS = {None: 0, "riskier": 1, "safer": -1}
P = dict(
    lr=0.05,
    mf=0.3,
    l2=5.0,
    leaves=31,
    msl=20,
    pat=20,
    fmf=0.5,
    fleaves=1024,
    fmsl=1,
    fs=1.0,
    fpull=0.01,
)


class _Grown(NamedTuple):
    """A library's tree, with nodes in any order. `value` is needed at the leaves alone."""

    feature: Indices
    threshold: Floats
    left: Indices
    right: Indices
    value: Floats
    rows: Floats


def _prepared(sample: Sample, bands: int | None) -> tuple[list[Steps | Levels], list[int] | None]:
    """The features, and the sign that each must keep if any has a direction."""
    features, signs = [], []
    for one in sample.evidence:
        for place, feature in enumerate(ranks(one, bands)):
            features.append(feature)
            signs.append(0 if place else _SIGNS[one.column.wishes.direction])
    return cautious(features, sample), signs if any(signs) else None


def _drawn_in(sample: Sample, share: float) -> Floats:
    """Outcomes moved a little towards the default rate, so that no leaf's PD is 0 or 1."""
    return sample.bad * (1 - share) + sample.rate * share


def learn_tree(sample: Sample) -> Learned:
    features, signs = _prepared(sample, None)
    total = sample.weights.sum()
    smallest = min(max(20, total / 100), total / 4)
    tree = DecisionTreeRegressor(
        max_leaf_nodes=MOST_LEAVES_TO_READ,
        min_weight_fraction_leaf=smallest / total,
        # A split must have a chi-square of about 8.
        min_impurity_decrease=8 * sample.rate * (1 - sample.rate) / total * P.get("tk", 0.5),
        monotonic_cst=signs,
        random_state=0,
    )
    x = matrix(features, sample, np.float32)
    tree.fit(x, _drawn_in(sample, min(0.5 / smallest, 0.01)), sample.weights)
    grown = _grown(tree.tree_)
    grown = grown._replace(value=logit(grown.value))
    defaults = tree.decision_path(x).T @ (sample.weights * sample.bad)
    return Learned(
        _frozen([grown], features, 0.0, defaults=defaults),
        lambda rows: logit(tree.predict(matrix(features, rows))),
    )


def learn_forest(sample: Sample, trees: int = 150, seed: int = 0) -> Learned:
    features, signs = _prepared(sample, _BANDS)
    forest = ExtraTreesRegressor(
        trees,
        max_features=P["fmf"],
        max_leaf_nodes=P["fleaves"],
        min_samples_leaf=P["fmsl"],
        monotonic_cst=signs,
        random_state=seed,
    )
    x = matrix(features, sample, np.float32)
    forest.fit(x, _drawn_in(sample, P["fpull"]), sample.relative_weights)
    grown = [_grown(one.tree_, 1 / trees) for one in forest.estimators_]
    return Learned(
        _frozen(grown, features, 0.0, sums_to_pd=True),
        lambda rows: logit(forest.predict(matrix(features, rows))),
    )


def learn_boosting(sample: Sample) -> Learned:
    """A fifth of the rows show how many trees to grow; then they are grown on all the rows."""
    _, trees = boosted(*sample.split(5))
    return boosted(sample, None, trees)[0] if trees else no_signal(sample)


def boosted(
    sample: Sample, watched: Sample | None, trees: int = MOST_BOOSTED_TREES, seed: int = 0
) -> tuple[Learned, int]:
    """Boosting that stops when it no longer helps the `watched` rows, and the trees it kept."""
    features, signs = _prepared(sample, _BANDS)
    booster = HistGradientBoostingClassifier(
        learning_rate=P["lr"],
        max_iter=trees,
        max_leaf_nodes=P["leaves"],
        max_depth=10,
        min_samples_leaf=P["msl"],
        l2_regularization=P["l2"],
        max_features=P["mf"],
        monotonic_cst=signs,
        early_stopping=watched is not None,
        n_iter_no_change=P["pat"],
        random_state=seed,
    )
    watching = watched and {
        "X_val": matrix(features, watched),
        "y_val": watched.bad,
        "sample_weight_val": watched.relative_weights,
    }
    booster.fit(matrix(features, sample), sample.bad, sample.relative_weights, **(watching or {}))
    if watched:
        trees = int(booster.validation_score_.argmax())
    if not trees:
        return no_signal(sample), 0
    del booster._predictors[trees:]
    grown = [_grown_by_boosting(one.nodes) for (one,) in booster._predictors]
    form = _frozen(grown, features, booster._baseline_prediction.item())
    return Learned(form, lambda rows: booster.decision_function(matrix(features, rows))), trees


def _grown(tree: Any, share: float = 1.0) -> _Grown:
    return _Grown(
        np.where(tree.children_left < 0, LEAF, tree.feature),
        tree.threshold,
        tree.children_left,
        tree.children_right,
        tree.value[:, 0, 0] * share,
        tree.weighted_n_node_samples,
    )


def _grown_by_boosting(nodes: Any) -> _Grown:
    feature = np.where(nodes["is_leaf"], LEAF, nodes["feature_idx"])
    return _Grown(
        feature, *(nodes[f] for f in ("num_threshold", "left", "right", "value", "count"))
    )


def _frozen(
    grown: Sequence[_Grown],
    features: Sequence[Steps | Levels],
    base: float,
    sums_to_pd: bool = False,
    defaults: Floats | None = None,
) -> Trees:
    """Trees in preorder, with only the features and edges on which they split."""
    split_on = np.concatenate([tree.feature for tree in grown])
    thresholds = np.concatenate([_whole(tree.threshold) for tree in grown])
    used = np.unique(split_on[split_on != LEAF])
    renumbered = np.full(len(features) + 1, LEAF)
    renumbered[used] = np.arange(len(used))
    trees = tuple(_in_preorder(t._replace(feature=renumbered[t.feature]), defaults) for t in grown)
    kept = tuple(_coarsened(features[place], thresholds[split_on == place]) for place in used)
    return Trees(base, sums_to_pd, kept, trees)


def _whole(thresholds: Floats) -> Floats:
    """Features are whole numbers, so "at most 2.5" is "under 3"."""
    return np.floor(thresholds) + 1


def _coarsened(feature: Steps | Levels, thresholds: Floats) -> Steps | Levels:
    if isinstance(feature, Levels):
        return feature
    sides = np.unique(thresholds).searchsorted(feature.values, "right")
    needed = np.flatnonzero(np.diff(sides)).tolist()
    values = feature.values[0], *(feature.values[place + 1] for place in needed)
    return replace(feature, edges=tuple(feature.edges[place] for place in needed), values=values)


def _in_preorder(tree: _Grown, defaults: Floats | None) -> Tree:
    feature, left, right, value, rows = (
        part.tolist() for part in (tree.feature, tree.left, tree.right, tree.value, tree.rows)
    )
    order, due = [], [0]
    while due:
        order.append(node := due.pop())
        if feature[node] != LEAF:
            due += right[node], left[node]
    for node in reversed(order):
        if feature[node] != LEAF:
            one, other = left[node], right[node]
            value[node] = (value[one] * rows[one] + value[other] * rows[other]) / rows[node]
    splits = tree.feature[order] != LEAF
    places = np.argsort(order)
    counts = () if defaults is None else (tree.rows, defaults)
    return Tree(
        tuple(tree.feature[order].tolist()),
        tuple((_whole(tree.threshold[order]) * splits + 0.0).tolist()),
        tuple(np.where(splits, places[tree.right[order]], 0).tolist()),
        tuple(np.array(value)[order].round(15).tolist()),
        *(tuple(count[order].round(6).tolist()) for count in counts),
    )
