"""What the kinds made of trees share: their features, and freezing the library's trees."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from creditcell.arrays import Floats, Indices
from creditcell.forms.features import Levels, Steps
from creditcell.forms.trees import LEAF, Tree, Trees
from creditcell.training.preparation import cautious, ranks
from creditcell.training.sample import Sample

_BANDS = 240
_SIGNS = {None: 0, "riskier": 1, "safer": -1}


class Grown(NamedTuple):
    """A library's tree, with nodes in any order. `value` is needed at the leaves alone."""

    feature: Indices
    threshold: Floats
    left: Indices
    right: Indices
    value: Floats
    rows: Floats


def prepared(
    sample: Sample, bands: int | None = _BANDS
) -> tuple[list[Steps | Levels], list[int] | None]:
    """The features, and the sign that each must keep if any has a direction."""
    features, signs = [], []
    for one in sample.evidence:
        for place, feature in enumerate(ranks(one, bands)):
            features.append(feature)
            signs.append(0 if place else _SIGNS[one.column.wishes.direction])
    return cautious(features, sample), signs if any(signs) else None


def drawn_in(sample: Sample, share: float) -> Floats:
    """Outcomes moved a little towards the default rate, so that no leaf's PD is 0 or 1."""
    return sample.bad * (1 - share) + sample.rate * share


def grown_from(tree: Any, share: float = 1.0) -> Grown:
    return Grown(
        np.where(tree.children_left < 0, LEAF, tree.feature),
        tree.threshold,
        tree.children_left,
        tree.children_right,
        tree.value[:, 0, 0] * share,
        tree.weighted_n_node_samples,
    )


def frozen(
    grown: Sequence[Grown],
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


def _in_preorder(tree: Grown, defaults: Floats | None) -> Tree:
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
