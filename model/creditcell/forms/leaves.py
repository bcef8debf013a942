"""Finding the leaf that each row reaches in each tree, quickly and with NumPy alone."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from creditcell.arrays import Floats, Indices, Objects
from creditcell.forms.features import Preparation, Source
from creditcell.forms.trees import LEAF, Trees

_CELLS_IN_CACHE = 1 << 16
"""Rows times trees worked on at once."""
_CELLS_A_WALK = 1 << 14
_GAP, _PLACE = 16, 38
"""The bits at which the parts of a packed node start."""
_MOST_MASKS = 1 << 24
_MOST_PATH_CELLS = 1 << 22


class _Nodes:
    """The nodes of all the trees, numbered through."""

    def __init__(self, form: Trees) -> None:
        def joined(field: str, dtype: type) -> Objects:
            return np.fromiter(chain.from_iterable(getattr(t, field) for t in form.trees), dtype)

        sizes = np.array([len(tree.feature) for tree in form.trees])
        self.roots = sizes.cumsum() - sizes
        self.tree = np.repeat(np.arange(len(sizes)), sizes)
        self.feature = joined("feature", np.intp)
        self.threshold = joined("threshold", float)
        self.right = joined("right", np.intp) + self.roots[self.tree]
        self.value = joined("value", float)
        self.is_leaf = self.feature == LEAF
        self.most_leaves = int(sizes.max() + 1) // 2

    def splits_by_feature(self, features: int) -> list[Indices]:
        order = self.feature.argsort(kind="stable")
        return np.split(order, self.feature[order].searchsorted(range(features)))[1:]

    def splits_by_depth(self) -> Iterator[Indices]:
        nodes = self.roots
        while len(nodes := nodes[~self.is_leaf[nodes]]):
            yield nodes
            nodes = np.concatenate([nodes + 1, self.right[nodes]])


class _Masks:
    """For trees of up to 64 leaves: the QuickScorer method.

    Each slot of each input has, for each tree, a bit for every leaf that it does not rule out.
    A row's leaf is the first that none of its inputs rules out.
    """

    def __init__(self, nodes: _Nodes, preparation: Preparation) -> None:
        self._slots = preparation.slots
        width = max(8, 1 << (nodes.most_leaves - 1).bit_length())
        word = np.dtype(f"uint{width}")
        before = nodes.is_leaf.cumsum() - nodes.is_leaf
        rank = (before - before[nodes.roots][nodes.tree]).astype(np.uint64)
        self._firsts = np.arange(len(nodes.roots)) * width - 1
        leaves = np.flatnonzero(nodes.is_leaf)
        self.nodes = np.zeros(len(nodes.roots) * width, dtype=np.intp)
        self.nodes[nodes.tree[leaves] * width + rank[leaves].astype(np.intp)] = leaves

        self._used = np.unique(preparation.owners) if len(preparation.owners) else np.zeros(1, int)
        self._masks = np.full((self._slots.count, len(nodes.roots)), ~word.type(0))
        by_feature = nodes.splits_by_feature(len(preparation.owners))
        for splits, owner, levels in zip(by_feature, preparation.owners, preparation.levels):
            on_left = ((1 << rank[nodes.right[splits]]) - (1 << rank[splits])).astype(word)
            steps = np.unique(levels)
            masks = np.full((len(steps) + 1, len(nodes.roots)), ~word.type(0))
            first_right = steps.searchsorted(nodes.threshold[splits])
            np.bitwise_and.at(masks, (first_right, nodes.tree[splits]), ~on_left)
            own = self._masks[self._slots.firsts[owner, 0] :][: len(levels)]
            own &= np.bitwise_and.accumulate(masks)[steps.searchsorted(levels)]

    def prepare(self, values: Floats) -> Objects:
        return self._slots.find(values)[self._used]

    def find(self, slots: Objects) -> Indices:
        if slots.shape[1] == 1:
            left = np.bitwise_and.reduce(self._masks.take(slots, axis=0))
        else:
            left = self._masks.take(slots[0], axis=0)
            for own in slots[1:]:
                left &= self._masks.take(own, axis=0)
        left ^= left - 1
        places: Indices = np.bitwise_count(left) + self._firsts
        return places


class _Walk:
    """For larger trees: every row steps down every tree together.

    A node is one integer: its left child's place, a gap, and its feature. Each right child stands
    next to the left one. Adding a row's rank among the feature's thresholds to the gap carries one
    into the place exactly when the row goes right, so a step needs no comparison.
    """

    def __init__(self, nodes: _Nodes, preparation: Preparation) -> None:
        splits = np.flatnonzero(~nodes.is_leaf)
        self.nodes = np.append(nodes.roots, np.column_stack([splits + 1, nodes.right[splits]]))
        self._roots = np.arange(len(nodes.roots))
        place = self.nodes.argsort()
        packed = place << _PLACE
        ranks = []
        for feature, own in enumerate(nodes.splits_by_feature(len(preparation.levels))):
            thresholds, below = np.unique(nodes.threshold[own], return_inverse=True)
            packed[own] = (place[own + 1] + 1 << _PLACE) - (below + 1 << _GAP) + feature
            ranks.append(thresholds.searchsorted(preparation.levels[feature], "right") << _GAP)
        self._packed, self._splits = packed[self.nodes], ~nodes.is_leaf[self.nodes]
        self._preparation, self._ranks = preparation, np.concatenate(ranks)

    def prepare(self, values: Floats) -> Objects:
        return self._ranks.take(self._preparation.places(values).T).T

    def find(self, ranks: Objects) -> Indices:
        width, rows = ranks.shape
        flat, starts = ranks.T.ravel(), np.arange(rows) * width
        step = _CELLS_A_WALK // rows + 1
        groups = (self._roots[first : first + step] for first in range(0, len(self._roots), step))
        found = [self._down(g.repeat(rows), np.tile(starts, len(g)), flat) for g in groups]
        return np.ascontiguousarray(np.concatenate(found).reshape(-1, rows).T)

    def _down(self, at: Indices, starts: Indices, ranks: Indices, steps: int = 8) -> Indices:
        for _ in range(steps):
            at = self._packed.take(at, mode="wrap")
            cells = at & (1 << _GAP) - 1
            cells += starts
            at += ranks.take(cells, mode="wrap")
            at >>= _PLACE
        if len(still := np.flatnonzero(self._splits.take(at))):
            at[still] = self._down(at.take(still), starts.take(still), ranks, 4)
        return at


class Leaves:
    """Scores trees. An input contributes the changes of value at the splits on it, along a row's
    path through each tree (Saabas' method)."""

    def __init__(self, form: Trees, sources: Sequence[Source]) -> None:
        self._form, self._inputs = form, len(sources)
        self._nodes = nodes = _Nodes(form)
        self._preparation = preparation = Preparation(form.features, sources)
        masks = (preparation.slots.count + sum(map(len, preparation.levels))) * len(form.trees)
        small = not form.features or (nodes.most_leaves <= 64 and masks < _MOST_MASKS)
        self._finder = (_Masks if small else _Walk)(nodes, preparation)
        self._values = nodes.value[self._finder.nodes]
        self._average = form.base + nodes.value[nodes.roots].sum()
        self.baseline = float(self._linked(self._average))

    def _linked(self, sums: Floats) -> Floats:
        return np.log(sums / (1 - sums)) if self._form.sums_to_pd else sums

    def _places(self, values: Floats) -> Iterator[tuple[slice, Indices]]:
        """Some rows at a time, and the leaf of each in each tree."""
        prepared = self._finder.prepare(values)
        step = _CELLS_IN_CACHE // len(self._form.trees) + 1
        for start in range(0, values.shape[1], step):
            rows = slice(start, start + step)
            yield rows, self._finder.find(prepared[:, rows])

    def log_odds(self, values: Floats) -> Floats:
        sums = np.empty(values.shape[1])
        for rows, places in self._places(values):
            sums[rows] = self._values.take(places).sum(axis=1)
        return self._linked(sums + self._form.base)

    @cached_property
    def _paths(self) -> Floats:
        """For each leaf, what each input contributed on the way to it."""
        nodes, (parents, inputs, changes) = self._nodes, self._steps
        paths = np.zeros((len(nodes.value), self._inputs))
        for splits in nodes.splits_by_depth():
            children = np.concatenate([splits + 1, nodes.right[splits]])
            paths[children] = paths[parents[children]]
            paths[children, inputs[children]] += changes[children]
        return paths[self._finder.nodes]

    def _looked_up(self, places: Indices) -> Floats:
        step = max(1, _CELLS_IN_CACHE // (len(places) * self._inputs))
        parts = np.zeros((len(places), self._inputs))
        for first in range(0, places.shape[1], step):
            parts += self._paths.take(places[:, first : first + step].T, axis=0).sum(axis=0)
        return parts

    @cached_property
    def _steps(self) -> tuple[Indices, Indices, Floats]:
        """For each node: its parent, the input that led from there, and the change of value."""
        nodes = self._nodes
        parents = np.arange(len(nodes.value))
        splits = np.flatnonzero(~nodes.is_leaf)
        parents[splits + 1] = parents[nodes.right[splits]] = splits
        inputs = np.append(self._preparation.owners, 0)[nodes.feature[parents]]
        return parents, inputs, nodes.value - nodes.value[parents]

    def _climbed(self, places: Indices) -> Floats:
        """Slower than looking paths up, but it needs no table of leaves by inputs."""
        parents, inputs, changes = self._steps
        parts = np.zeros(len(places) * self._inputs)
        at = self._finder.nodes.take(places).ravel()
        starts = np.repeat(np.arange(len(places)) * self._inputs, places.shape[1])
        while len(at):
            parts += np.bincount(starts + inputs.take(at), changes.take(at), len(parts))
            above = parents.take(at)
            at, starts = above[above != at], starts[above != at]
        return parts.reshape(len(places), -1)

    def contributions(self, values: Floats) -> Floats:
        parts = np.empty(values.shape[::-1])
        fits = max(len(self._values), len(self._nodes.value)) * self._inputs <= _MOST_PATH_CELLS
        for rows, places in self._places(values):
            parts[rows] = self._looked_up(places) if fits else self._climbed(places)
        if self._form.sums_to_pd:
            # Shares of the change in PD become the same shares of the change in log-odds.
            change = parts.sum(axis=1)
            tangent = np.full(len(change), 1 / (self._average * (1 - self._average)))
            rise = self._linked(self._average + change) - self.baseline
            parts *= np.divide(rise, change, out=tangent, where=np.abs(change) > 1e-9)[:, None]
        return parts.T
