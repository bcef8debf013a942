"""Decision trees whose leaves are summed: one tree, a forest or a boosted sequence."""

from collections.abc import Sequence

from creditcell.errors import CreditcellError
from creditcell.forms.engine import Engine
from creditcell.forms.features import LARGEST, Levels, Source, Steps, require_moderate
from creditcell.frozen import Frozen, require

LEAF = -1
MOST_DEPTH = 64
MOST_TREES = 5000
MOST_NODES = 1_000_000


class Tree(Frozen, frozen=True, omit_defaults=True):
    """Nodes in preorder, the root first.

    A row goes from a node to the next one if its `feature` is under the `threshold`, and otherwise
    to the node numbered `right`. At a leaf, `feature` is -1.
    """

    feature: tuple[int, ...]
    threshold: tuple[float, ...]
    right: tuple[int, ...]
    value: tuple[float, ...]
    """What a leaf adds; at a split, the average over the training rows that reached it."""
    rows: tuple[float, ...] = ()
    defaults: tuple[float, ...] = ()
    """Training counts, kept for a tree that is meant to be read."""

    def __post_init__(self) -> None:
        size = len(self.feature)
        require(
            size == len(self.threshold) == len(self.right) == len(self.value) > 0
            and len(self.rows) == len(self.defaults) in (0, size)
            and self._is_preorder(),
            "a tree's nodes do not fit together",
        )
        require(max(map(abs, self.value)) < LARGEST, "a tree has absurd values")

    def _is_preorder(self) -> bool:
        due = [(0, 0)]
        for node, (feature, right) in enumerate(zip(self.feature, self.right)):
            expected, depth = due.pop() if due else (None, 0)
            if node != expected or feature < LEAF:
                return False
            if depth > MOST_DEPTH:
                raise CreditcellError(f"a tree is over {MOST_DEPTH} splits deep")
            if feature != LEAF:
                due += [(right, depth + 1), (node + 1, depth + 1)]
            elif right:
                return False
        return not due


def require_few(trees: Sequence[Tree]) -> None:
    require(
        len(trees) <= MOST_TREES and sum(len(tree.feature) for tree in trees) <= MOST_NODES,
        f"it has over {MOST_TREES:,} trees or {MOST_NODES:,} nodes",
    )


class Trees(Frozen, frozen=True, tag="trees", tag_field="form"):
    """`base` plus one leaf of each tree is the log-odds or, with `sums_to_pd`, the PD."""

    base: float
    sums_to_pd: bool
    features: tuple[Steps | Levels, ...]
    trees: tuple[Tree, ...]

    def __post_init__(self) -> None:
        require(self.trees, "it has no trees")
        require_few(self.trees)
        require(
            all(max(tree.feature) < len(self.features) for tree in self.trees),
            "a tree splits on a feature that is not there",
        )
        require_moderate([self.base], "the trees' base")
        if self.sums_to_pd:
            least, most = (sum(end(tree.value) for tree in self.trees) for end in (min, max))
            require(self.base + least > 0 and self.base + most < 1, "the trees do not sum to a PD")

    def engine(self, sources: Sequence[Source]) -> Engine:
        from creditcell.forms.leaves import Leaves

        return Leaves(self, sources)
