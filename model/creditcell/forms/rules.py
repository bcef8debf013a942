"""A tree's leaves as rules about the inputs, in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from creditcell.arrays import Floats, Mask
from creditcell.forms.features import Levels, Steps
from creditcell.forms.trees import LEAF, Tree
from creditcell.inputs import NEW_CATEGORY, CategoryInput, Input
from creditcell.values.cells import BLANK
from creditcell.wording import listed


def rules(
    tree: Tree, features: Sequence[Steps | Levels], inputs: Sequence[Input]
) -> Iterator[tuple[int, list[str]]]:
    """Each leaf's node, and what every row in it has in common: a condition an input."""
    cases = {input_.name: _Cases(input_, features) for input_ in inputs}

    def under(node: int, allowed: dict[str, Mask]) -> Iterator[tuple[int, list[str]]]:
        if tree.feature[node] == LEAF:
            yield node, [cases[name].condition(mask) for name, mask in allowed.items()]
            return
        feature = features[tree.feature[node]]
        own = cases[feature.input]
        left = feature.at(own.examples, own.input) < tree.threshold[node]
        for child, side in ((node + 1, left), (tree.right[node], ~left)):
            yield from under(
                child, allowed | {feature.input: side & allowed.get(feature.input, True)}
            )

    return under(0, {})


class _Cases:
    """An example of each case of an input that a tree can tell from the others; a blank last."""

    def __init__(self, input_: Input, features: Sequence[Steps | Levels]) -> None:
        self.input = input_
        steps = [f for f in features if f.input == input_.name and isinstance(f, Steps)]
        self._edges = sorted({edge for feature in steps for edge in feature.edges})
        self._codes = sorted({code for feature in steps for code, _ in feature.codes})
        # Just above each edge, in case a special code stands on it.
        numbers = [*np.nextafter([-np.inf, *self._edges], np.inf), *self._codes]
        places = [*range(len(input_.categories)), NEW_CATEGORY]
        self.examples: Floats = np.array([*(numbers if steps else places), BLANK])

    def condition(self, allowed: Mask) -> str:
        input_ = self.input
        if isinstance(input_, CategoryInput):
            names = [*input_.categories, "any other"]
            words = [name for name, yes in zip(names, allowed) if yes]
        else:
            bounds = [None, *self._edges, None]
            words = []
            for yes, run in groupby(range(len(bounds) - 1), allowed.__getitem__):
                places = list(run)
                words += [input_.range_label(bounds[places[0]], bounds[places[-1] + 1])] * bool(yes)
            codes = zip(self._codes, allowed[len(bounds) - 1 :])
            words += [f"code {input_.written(code)}" for code, yes in codes if yes]
        words += ["blank"] * bool(allowed[-1])
        return f"{input_.name} is {listed(words, most=len(words), last='or')}"
