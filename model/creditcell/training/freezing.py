"""Turning fitted effects into the inputs and the card that a model stores."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from creditcell.arrays import Floats
from creditcell.inputs import CategoryInput, Input, NumberInput
from creditcell.points import EXACT, PointsScale
from creditcell.scorecard import (
    Bin,
    BlankBin,
    CategoryBin,
    CodeBin,
    RangeBin,
    Scorecard,
    Term,
)
from creditcell.training.columns import Column
from creditcell.training.evidence import Evidence
from creditcell.training.fine_bins import (
    FEWEST_ROWS,
    MOST_CATEGORIES,
    FineBins,
    roundest,
)
from creditcell.training.fit import Fitted
from creditcell.validation.bands import tally

# Of all training rows, the share that each end's limits may set aside as outliers.
OUTLIERS = 0.002


def freeze(
    fitted: Fitted, scale: PointsScale
) -> tuple[tuple[Input, ...], Scorecard, tuple[float, ...]]:
    """The inputs, strongest first; their card; and each one's average effect in points.

    Each input's riskiest bin gets no points, and so do the bins that training never saw.
    """
    base = scale.offset - scale.factor * fitted.intercept
    frozen = []
    for evidence, effects in fitted.inputs:
        column, fine = evidence.column, evidence.bins
        rows = evidence.rows[: fine.unreadable]
        effects = effects[: fine.unreadable]
        known = (rows > 0) | (np.arange(len(rows)) < fine.ordered)
        riskiest = effects[known].max()
        base -= scale.factor * riskiest
        points = np.where(known, scale.factor * (riskiest - effects), 0).round(scale.decimals)
        average = float(np.average(points, weights=rows))
        spread = float(np.average(np.abs(points - average), weights=rows))
        if not points.any() and not column.wishes.is_binned:
            continue
        counts = _Counts(points, rows, evidence.bads)
        bins = (_category_bins if fine.edges is None else _number_bins)(evidence, counts)
        bins.append(BlankBin(**counts.of([fine.blank])))
        term = Term(column.name, round(average, scale.decimals), tuple(bins))
        input_ = input_of(evidence, len(fitted.inputs))
        frozen.append((-round(spread, EXACT), column.name, input_, term))
    frozen.sort(key=lambda entry: entry[:2])
    card = Scorecard(round(float(base), scale.decimals), tuple(entry[3] for entry in frozen))
    return tuple(entry[2] for entry in frozen), card, tuple(-entry[0] for entry in frozen)


def input_of(evidence: Evidence, inputs: int) -> Input:
    """How a column is read, and which values are familiar, in a model of so many inputs."""
    column, fine = evidence.column, evidence.bins
    blanks_seen = bool(evidence.rows[fine.blank])
    if fine.edges is None:
        names = sorted((name for group in _members(evidence) for name in group), key=str.lower)
        return CategoryInput(column.name, blanks_seen, tuple(names))
    values, rows = evidence.ordinary()
    low = high = median = 0.0
    if len(values):
        low, high = _limits(values, rows, OUTLIERS / inputs)
        median = _round_median(values, rows)
    seen = tuple(fine.codes[evidence.rows[fine.ordered : fine.blank] > 0].tolist())
    return NumberInput(column.name, blanks_seen, low, high, seen, column.kind == "date", median)


def _round_median(values: Floats, rows: Floats) -> float:
    shares = rows.cumsum() / rows.sum()
    below, median, above = values[shares.searchsorted([0.48, 0.5, 0.52])].tolist()
    return roundest(below, above, median) if below < median < above else float(median)


@dataclass(frozen=True)
class _Counts:
    points: Floats
    rows: Floats
    defaults: Floats

    def of(self, fine: Any) -> dict[str, Any]:
        """The fields of the bin that is merged from some fine bins."""
        return {
            "points": float(self.points[fine[0]]) + 0.0,
            "rows": round(float(self.rows[fine].sum()), EXACT),
            "defaults": round(float(self.defaults[fine].sum()), EXACT),
        }


def _number_bins(evidence: Evidence, counts: _Counts) -> list[Bin]:
    fine = evidence.bins
    assert fine.edges is not None
    kept = (np.diff(counts.points[: fine.ordered]) != 0) | evidence.column.wishes.is_binned
    pieces = np.split(np.arange(fine.ordered), np.flatnonzero(kept) + 1)
    starts = [None, *fine.edges[kept].tolist()]
    codes = enumerate(fine.codes.tolist(), fine.ordered)
    bins: list[Bin] = [RangeBin(start=s, **counts.of(piece)) for s, piece in zip(starts, pieces)]
    return bins + [CodeBin(code=code, **counts.of([place])) for place, code in codes]


def _limits(values: Floats, rows: Floats, outliers: float) -> tuple[float, float]:
    """Round limits a fair way beyond what training saw, so that ordinary rows stay inside."""
    shares = rows.cumsum() / rows.sum()
    least, middle, most = values[shares.searchsorted([outliers, 0.5, 1 - outliers])].tolist()
    if least == most:
        least, most = float(values[0]), float(values[-1])
    if least == most:
        return least, most
    room_below, room_above = (
        max(gap / 2, (most - least) / 20) for gap in (middle - least, most - middle)
    )
    if least > middle / 50 > 0:  # Amounts far from zero: one a thousandth the size is a wrong unit.
        room_below = min(room_below, 0.6 * least)
    low = roundest(least - 1.25 * room_below, least - room_below, least - room_below)
    high = roundest(most + room_above, most + 1.25 * room_above, most + room_above)
    if not (values % 1).any():
        low, high = float(np.floor(low)), float(np.ceil(high))
    return (max(low, 0.0) if least >= 0 else low), high


def _category_bins(evidence: Evidence, counts: _Counts) -> list[Bin]:
    members = _members(evidence)
    pool = len(members) - 1
    seen = np.flatnonzero(counts.rows[: pool + 1])
    groups = [seen[counts.points[seen] == p].tolist() for p in np.unique(counts.points[seen])]
    if evidence.column.wishes.is_binned:
        groups = [[place] for place in seen.tolist()]
    bins: list[Bin] = []
    for group in groups:
        values = tuple(name for place in group for name in members[place])
        bins.append(CategoryBin(values=values, others=pool in group, **counts.of(group)))
    if not counts.rows[pool]:
        bins.append(CategoryBin(others=True, **counts.of([pool])))
    return bins


def _members(evidence: Evidence) -> list[list[str]]:
    """The categories that the model lists for each fine bin; the pool of rare ones is last."""
    column, fine = evidence.column, evidence.bins
    members: list[list[str]] = [[] for _ in range(fine.blank - 1)]
    for code, place in zip(fine.codes.tolist(), fine.places(fine.codes).tolist()):
        members[place].append(column.categories[int(code)])
    return [*members, list(_rare_categories(column, fine, evidence.weights))]


def _rare_categories(column: Column, fine: FineBins, weights: Floats) -> Iterator[str]:
    """The pooled categories that the model may list.

    In free text a rare value may be somebody's name, so there it has to recur to be listed.
    """
    values, rows = tally(column.values, weights)
    fixed_list = len(values) <= MOST_CATEGORIES and (rows <= 1).sum() <= 0.01 * rows.sum()
    listed = ~np.isin(values, fine.codes) & (fixed_list | (rows >= FEWEST_ROWS))
    return (column.categories[int(value)] for value in values[listed])
