"""Freezing a linear model of features into additive terms, one an input."""

from collections.abc import Iterable, Sequence

import numpy as np

from creditcell.arrays import Floats
from creditcell.forms.additive import Additive
from creditcell.forms.features import Curve, Feature
from creditcell.training.evidence import Evidence
from creditcell.training.preparation import by_bins, cautious
from creditcell.training.sample import Sample
from creditcell.values.cells import BLANK


def additive(
    intercept: float, features: Sequence[Feature], weights: Iterable[float], sample: Sample
) -> Additive:
    by_input: dict[str, list[tuple[Feature, float]]] = {}
    for feature, weight in zip(features, weights):
        by_input.setdefault(feature.input, []).append((feature, weight))
    terms = []
    for one in sample.evidence:
        if one.column.name in by_input:
            term = _sum_of(by_input[one.column.name], one)
            values = term.at(one.column.values, one.column)
            mean = float(np.average(values, weights=sample.weights))
            if np.ptp(values):
                terms.append(term.scaled(1, -mean))
            intercept += mean
    return Additive(float(intercept), tuple(cautious(terms, sample, additive=True)))


def _sum_of(parts: list[tuple[Feature, float]], one: Evidence) -> Feature:
    """Beside a curve, the other parts are flags for blanks and codes."""

    def total(values: Iterable[float]) -> Floats:
        at = np.fromiter(values, float)
        return sum((weight * part.at(at, one.column) for part, weight in parts), np.zeros(len(at)))

    knots = sorted({knot for part, _ in parts if isinstance(part, Curve) for knot in part.knots})
    if not knots:
        return by_bins(one, total(one.bins.examples))
    codes = one.bins.codes.tolist()
    # A code may stand exactly on a knot, where the curve itself is wanted.
    on_curve = [np.nextafter(knot, np.inf) if knot in codes else knot for knot in knots]
    return Curve(
        input=one.column.name,
        knots=tuple(knots),
        values=tuple(total(on_curve).tolist()),
        codes=tuple(zip(codes, total(codes).tolist())),
        blank=float(total([BLANK])[0]),
    )
