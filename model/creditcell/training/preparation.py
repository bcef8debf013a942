"""Turning an input into the features that suit a kind of model, from the rows at hand."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np
from msgspec.structs import replace
from scipy.special import logit, ndtri

from creditcell.arrays import Floats
from creditcell.forms.features import Curve, Feature, Levels, Steps
from creditcell.training.evidence import Evidence
from creditcell.training.freezing import OUTLIERS
from creditcell.training.sample import Sample
from creditcell.validation.bands import round_edges

F = TypeVar("F", bound=Feature)

_FEWEST_TO_FLAG = 10
_MOST_FLAGS = 8
_CAP = 0.01
_MOST_KNOTS = 16


def matrix(features: Sequence[Feature], sample: Sample, dtype: str = "float64") -> Floats:
    """A row for each borrower and a column for each feature, as libraries take them."""
    columns = dict(zip(sample.names, sample.columns))
    rows: Floats = np.empty((len(features), len(sample)), dtype)
    for row, feature in zip(rows, features):
        row[:] = feature.at(columns[feature.input].values, columns[feature.input])
    return rows.T


def by_bins(one: Evidence, per_bin: Floats) -> Steps | Levels:
    """The feature that has a given value in each fine bin."""
    bins, name, values = one.bins, one.column.name, per_bin.tolist()
    codes = bins.codes.tolist()
    if bins.edges is None:
        return Levels(
            input=name,
            categories=tuple(one.column.categories[int(code)] for code in codes),
            values=tuple(per_bin[bins.places(bins.codes)].tolist()),
            others=values[bins.coded],
            blank=values[bins.blank],
        )
    changes = np.flatnonzero(np.diff(per_bin[: bins.ordered]))
    return Steps(
        input=name,
        edges=tuple(bins.edges[changes].tolist()),
        values=(values[0], *per_bin[changes + 1].tolist()),
        codes=tuple(zip(codes, values[bins.ordered :])),
        blank=values[bins.blank],
    )


def risks(one: Evidence) -> Floats:
    """Each fine bin's log-odds, drawn to the average as far as the bins look alike."""
    seen = one.rows > 0
    noise = one.rate * (1 - one.rate)
    squares = one.rows[seen] @ (one.bads[seen] / one.rows[seen] - one.rate) ** 2
    between = (squares - noise * (seen.sum() - 1)) / one.rows.sum()
    pull = np.clip(noise / max(between, 1e-12), 2, 1000)
    found: Floats = logit((one.bads + pull * one.rate) / (one.rows + pull))
    return found


def flags(one: Evidence) -> Iterator[Steps | Levels]:
    """A 0 or 1 for each of the commonest bins that stand alone: blanks, codes or categories."""
    alone = np.arange(one.bins.ordered, one.bins.unreadable)
    for place in alone[np.argsort(-one.rows[alone], kind="stable")][:_MOST_FLAGS]:
        if _FEWEST_TO_FLAG <= one.rows[place] < one.rows.sum():
            yield by_bins(one, np.eye(one.bins.count)[place])


def _inner(values: Floats, rows: Floats, share: float) -> tuple[float, float]:
    """The ends of the numbers without a share of outliers at each, if that leaves any range."""
    low, high = values[(rows.cumsum() / rows.sum()).searchsorted([share, 1 - share])].tolist()
    return (low, high) if low < high else (float(values[0]), float(values[-1]))


def curve(one: Evidence, knots: Floats, values: Floats, elsewhere: float) -> Curve:
    return Curve(
        input=one.column.name,
        knots=tuple(knots.tolist()),
        values=tuple(values.tolist()),
        codes=tuple((code, elsewhere) for code in one.bins.codes.tolist()),
        blank=elsewhere,
    )


def knots_of(one: Evidence) -> tuple[Floats, Floats]:
    """Round numbers from cap to cap, if the input has a range, and the share of rows below each."""
    values, rows = one.ordinary()
    if one.bins.edges is None or len(values) < 2:
        return np.empty(0), np.empty(0)
    low, high = _inner(values, rows, _CAP)
    inside = one.bins.edges[(one.bins.edges > low) & (one.bins.edges < high)]
    knots = np.array([low, *inside[:: len(inside) // (_MOST_KNOTS - 2) + 1], high])
    # A line between two knots needs a slope that is more than rounding error.
    knots = knots[np.abs(knots) < 1e100]
    knots = knots[np.diff(knots, prepend=-np.inf) > 1e-9 * np.abs(knots) + 1e-100]
    if len(knots) < 2:
        return np.empty(0), np.empty(0)
    below = np.concatenate([[0], rows.cumsum()]) / rows.sum()
    under, up_to = (below[values.searchsorted(knots, side)] for side in ("left", "right"))
    return knots, (under + up_to) / 2


def normal_scores(one: Evidence) -> Iterator[Curve]:
    """A number's place in its distribution, on a normal scale: no outlier can stretch it."""
    knots, shares = knots_of(one)
    if len(knots):
        yield curve(one, knots, ndtri(shares.clip(1e-4, 1 - 1e-4)), 0.0)


def standardised(features: Sequence[Feature], sample: Sample, least: float = 0) -> list[Feature]:
    """Features with a mean of 0 and a spread of 1. Those that never vary are dropped.

    A spread under `least`, as of a rare flag, counts as that much.
    """
    scaled = []
    for feature, values in zip(features, matrix(features, sample).T):
        mean = float(np.average(values, weights=sample.weights))
        spread = float(np.average((values - mean) ** 2, weights=sample.weights)) ** 0.5
        if np.ptp(values) > 1e-9:
            unit = max(spread, least)
            scaled.append(feature.scaled(1 / unit, -mean / unit))
    return scaled


def ranks(one: Evidence, bands: int | None) -> Iterator[Steps | Levels]:
    """Whole numbers on which trees can split. Without `bands`, the fine bins' edges are used.

    Categories are put in order of risk. Codes and blanks are moved to an end of the numbers, or
    to both in two features, unless the input has a direction: then they are flagged.
    """
    risk = risks(one)
    if one.bins.edges is None:
        yield by_bins(one, np.unique(risk.round(9), return_inverse=True)[1] * 1.0)
        return
    values, rows = one.ordinary()
    edges = one.bins.edges.tolist() if bands is None else round_edges(values, rows, bands)
    if edges:
        low, high = _inner(values, rows, OUTLIERS)
        edges = [edge for edge in edges if low < edge <= high]
    top, codes = len(edges), one.bins.codes.tolist()

    def steps(blank: float, of_codes: Sequence[float]) -> Steps:
        return Steps(
            input=one.column.name,
            edges=tuple(edges),
            values=tuple(map(float, range(top + 1))),
            codes=tuple(zip(codes, map(float, of_codes))),
            blank=float(blank),
        )

    if one.column.wishes.direction:
        yield steps(top // 2, [top // 2] * len(codes))
        yield from flags(one)
        return
    # A wide gap, so that a threshold drawn at random often falls in it.
    gap = top // 4 + 1
    ends = -gap - len(codes), top + gap + len(codes)
    of_codes = [
        top + 1 + place if len(values) and code > values[-1] else place - len(codes)
        for place, code in enumerate(codes)
    ]
    blanks = one.rows[one.bins.blank]
    if blanks >= max(2 * _FEWEST_TO_FLAG, one.rows.sum() / 200):
        yield from (steps(end, of_codes) for end in ends)
    else:
        nearer = np.abs(risk[[0, one.bins.ordered - 1]] - risk[one.bins.blank]).argmin()
        yield steps(ends[nearer], of_codes)


def cautious(features: Sequence[F], sample: Sample, additive: bool = False) -> list[F]:
    """Give what training never saw, a blank, a code or a new category, the riskiest value.

    An additive term knows its own riskiest value. Any other feature takes the bin of its input
    in which defaults were commonest.
    """
    evidence = dict(zip(sample.names, sample.evidence))
    changed = []
    for feature in features:
        one = evidence[feature.input]
        if additive:
            seen = one.column.values[one.column.values != np.inf]
            value = float(feature.at(seen, one.column).max())
        else:
            value = float(feature.at(np.array([one.riskiest_value]), one.column)[0])
        unseen = one.rows[one.bins.ordered :] == 0
        if isinstance(feature, Levels):
            fields: dict[str, object] = {"others": value if unseen[-3] else feature.others}
        else:
            codes = [(c, value if new else v) for (c, v), new in zip(feature.codes, unseen)]
            fields = {"codes": tuple(codes)}
        changed.append(replace(feature, blank=value if unseen[-2] else feature.blank, **fields))
    return changed
