"""A forest of extremely randomised trees, grown only as finely as held-out rows reward."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logit
from sklearn.ensemble import ExtraTreesRegressor

from creditcell.arrays import Floats
from creditcell.training.kinds.growing import drawn_in, frozen, grown_from, prepared
from creditcell.training.kinds.learned import Learned
from creditcell.training.preparation import matrix
from creditcell.training.sample import Sample

TREES = 150
MOST_LEAVES = 1024
_MOST_DEPTH = 40
_PILOT_TREES = 12
_PILOT_ROWS = 10_000
_SPLIT_SIZES = np.array([2, 6, 20, 60, 200])


class Growth(NamedTuple):
    tried: float | str
    """How many features each split chooses among."""
    fewest_to_split: int


def learn_forest(sample: Sample) -> Learned:
    return forest(sample, best_growth(*sample.split(4)), TREES)


def draft_forest(sample: Sample) -> Learned:
    return forest(sample, Growth(0.3, max(20, len(sample) // 100)), 30)


def forest(sample: Sample, growth: Growth, trees: int, seed: int = 0) -> Learned:
    features, signs = prepared(sample)
    fitted = _fitted(matrix(features, sample, "float32"), sample, signs, growth, trees, seed)
    grown = [grown_from(one.tree_, 1 / trees) for one in fitted.estimators_]
    return Learned(
        frozen(grown, features, 0.0, sums_to_pd=True),
        lambda rows: logit(fitted.predict(matrix(features, rows))),
    )


def _fitted(
    x: Floats, sample: Sample, signs: list[int] | None, growth: Growth, trees: int, seed: int
) -> Any:
    return ExtraTreesRegressor(
        trees,
        max_features=growth.tried,
        min_samples_split=growth.fewest_to_split,
        max_leaf_nodes=MOST_LEAVES,
        max_depth=_MOST_DEPTH,
        monotonic_cst=signs,
        random_state=seed,
    ).fit(x, drawn_in(sample, 0.01), sample.relative_weights)


def best_growth(sample: Sample, watched: Sample) -> Growth:
    """A few trees are grown in full, and then judged as if they had stopped at each size."""
    features, signs = prepared(sample)
    watched = watched.thinned(_PILOT_ROWS)
    x, watched_x = (matrix(features, rows, "float32") for rows in (sample, watched))
    # Among many rows, the limit on leaves leaves no room for the smallest splits.
    sizes = _SPLIT_SIZES * max(1, len(sample) // _PILOT_ROWS)
    errors = {}
    for tried in ("sqrt", 0.5):
        pilot = _fitted(x, sample, signs, Growth(tried, int(sizes[0])), _PILOT_TREES, 0)
        pds = np.array([list(_cut_short(tree, watched_x, sizes)) for tree in pilot.estimators_])
        # The part of the error that comes of having few trees would vanish in the real forest.
        squares = (pds.mean(axis=0) - watched.bad) ** 2 - pds.var(axis=0, ddof=1) / _PILOT_TREES
        for size, error in zip(sizes.tolist(), (squares @ watched.weights).round(9).tolist()):
            errors[Growth(tried, size)] = error
    return min(errors, key=errors.__getitem__)


def _cut_short(tree: Any, x: Floats, sizes: np.ndarray) -> Iterator[Floats]:
    """Each row's PD if no node with fewer rows than a size had been split."""
    paths = tree.decision_path(x)
    firsts, lasts = paths.indptr[:-1], paths.indptr[1:] - 1
    rows = tree.tree_.n_node_samples[paths.indices]
    for size in sizes:
        ends = np.minimum(firsts + np.add.reduceat(rows >= size, firsts, dtype=np.intp), lasts)
        yield tree.tree_.value[paths.indices[ends], 0, 0]
