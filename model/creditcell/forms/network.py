"""A dense network with ReLU between its layers."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from creditcell.arrays import Floats
from creditcell.forms.engine import Engine
from creditcell.forms.features import Feature, Preparation, Source, require_moderate
from creditcell.frozen import Frozen, require

MOST_LAYERS = 8
MOST_UNITS = 1000


class Layer(Frozen, frozen=True):
    weights: tuple[tuple[float, ...], ...]
    """A row for each number that comes in, and in it a weight for each unit."""
    biases: tuple[float, ...]


class Network(Frozen, frozen=True, tag="network", tag_field="form"):
    """The features are 0 for the average borrower. The last layer's one unit is the log-odds."""

    features: tuple[Feature, ...]
    layers: tuple[Layer, ...]

    def __post_init__(self) -> None:
        widths = [len(self.features), *(len(layer.biases) for layer in self.layers)]
        require(
            0 < len(self.layers) <= MOST_LAYERS and max(widths) <= MOST_UNITS,
            f"a network has 1 to {MOST_LAYERS} layers, of at most {MOST_UNITS:,} units",
        )
        require(
            all(widths)
            and widths[-1] == 1
            and all(
                list(map(len, layer.weights)) == [len(layer.biases)] * width
                for layer, width in zip(self.layers, widths)
            ),
            "the network's layers do not fit together",
        )
        for layer in self.layers:
            require_moderate(chain(layer.biases, *layer.weights), "the network")

    def engine(self, sources: Sequence[Source]) -> Engine:
        return _Layers(self, sources)


class _Layers:
    def __init__(self, form: Network, sources: Sequence[Source]) -> None:
        self._preparation = Preparation(form.features, sources)
        self._weights = [np.array(layer.weights) for layer in form.layers]
        self._biases = [np.array(layer.biases)[:, None] for layer in form.layers]
        self._average = self._sums(np.zeros((len(form.features), 1)))
        self.baseline = float(self._average[-1][0, 0])

    def _sums(self, features: Floats) -> list[Floats]:
        """What reaches each layer's units, before ReLU."""
        sums = []
        for weights, biases in zip(self._weights, self._biases):
            sums.append(weights.T @ features + biases)
            features = np.maximum(sums[-1], 0)
        return sums

    def log_odds(self, values: Floats) -> Floats:
        log_odds: Floats = self._sums(self._preparation.apply(values))[-1][0]
        return log_odds

    def contributions(self, values: Floats) -> Floats:
        """DeepLIFT's rescale rule: a unit passes on the share of a change that got through it."""
        features = self._preparation.apply(values)
        sums = self._sums(features)
        effect = self._weights[-1]
        for layer in reversed(range(len(sums) - 1)):
            own, average = sums[layer], self._average[layer]
            passed, change = np.maximum(own, 0) - np.maximum(average, 0), own - average
            share = np.divide(passed, change, out=(own > 0) * 1.0, where=change != 0)
            effect = self._weights[layer] @ (effect * share)
        return self._preparation.by_input(effect * features)
