"""Each input's bins in training, with their weights of evidence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from creditcell.arrays import Floats
from creditcell.scorecard import Scorecard
from creditcell.validation.drift import band_labels
from creditcell.validation.sample import Sample
from creditcell.validation.stability import Shift


@dataclass(frozen=True)
class InputBins:
    name: str
    labels: list[str]
    rows: Floats
    defaults: Floats
    points: Floats | None = None

    @property
    def rate(self) -> Floats:
        return self.defaults / self.rows

    @property
    def _bad_to_good(self) -> Shift:
        """The information value is the PSI between bad borrowers and good ones."""
        return Shift(self.defaults, (self.rows - self.defaults).round(6))

    @property
    def woe(self) -> Floats:
        """The log of the bin's share of goods over its share of bads."""
        return self._bad_to_good.log_ratios

    @property
    def iv_parts(self) -> Floats:
        return self._bad_to_good.terms

    @property
    def iv(self) -> float:
        return self._bad_to_good.psi


def input_bins(sample: Sample, bad: Floats) -> Iterator[InputBins]:
    """A scorecard's own bins, or for any other kind about ten even ones. None is empty."""
    model = sample.model
    for place, input_ in enumerate(model.inputs):
        points = None
        if isinstance(model.predictor, Scorecard):
            term = model.predictor.terms[place]
            labels = term.labels(input_, most=6)
            rows, defaults, points = np.array([(b.rows, b.defaults, b.points) for b in term.bins]).T
        else:
            spread = sample.baseline.inputs[place]
            labels = band_labels(input_, spread)
            rows, defaults = (
                spread.count(sample.values[place], sample.weights * each) for each in (1, bad)
            )
        seen = rows > 0
        yield InputBins(
            input_.name,
            [label for label, kept in zip(labels, seen) if kept],
            rows[seen],
            defaults[seen],
            None if points is None else points[seen],
        )
