"""Splitting borrowers by a column: into segments, periods or age bands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from creditcell.arrays import Floats, Indices, Mask
from creditcell.table import Table
from creditcell.training.columns import Column, read_column
from creditcell.training.settings import Wishes
from creditcell.validation.bands import range_labels, round_edges, tally
from creditcell.values.dates import EPOCH, LAST_DAY, date_of
from creditcell.wording import figure

MOST_SEGMENTS = 20
MOST_PERIODS = 24
_NUMBER_BANDS = 5


@dataclass(frozen=True)
class Grouping:
    name: str
    labels: tuple[str, ...]
    places: Indices

    def of_rows(self, rows: Mask) -> "Grouping":
        """Groups that the rows leave empty are dropped."""
        used, places = np.unique(self.places[rows], return_inverse=True)
        return Grouping(self.name, tuple(self.labels[place] for place in used), places)

    def members(self) -> list[Indices]:
        order = self.places.argsort(kind="stable")
        return np.split(order, np.bincount(self.places).cumsum()[:-1])


def column_named(table: Table, name: str) -> Column:
    return read_column(table, table.find(name), Wishes())


def segments_of(column: Column, edges: Sequence[float] | None = None) -> Grouping:
    """A group for each common category or each of a few numbers, or else a few equal bands."""
    if column.kind == "category":
        return _categories(column, MOST_SEGMENTS)
    distinct, rows = tally(column.values, np.ones(len(column.values)))
    written = (lambda day: date_of(day).isoformat()) if column.kind == "date" else figure
    if edges is None and len(distinct) <= MOST_SEGMENTS:
        return _grouping(column, list(map(written, distinct)), distinct.searchsorted(column.values))
    edges = edges or round_edges(distinct, rows, _NUMBER_BANDS)
    places = np.searchsorted(edges, column.values, "right")
    return _grouping(column, range_labels(edges, written), places)


def periods_of(column: Column) -> Grouping:
    """Dates go by month, quarter or year: the finest that gives few enough periods."""
    if column.kind == "category":
        return _categories(column, 2 * MOST_PERIODS)
    filled = column.values[np.isfinite(column.values)]
    if column.kind == "number" and len(np.unique(filled)) <= 2 * MOST_PERIODS:
        distinct, places = np.unique(column.values, return_inverse=True)
        if not len(filled) or not _are_day_numbers(filled):
            return _grouping(column, [f"{value:.15g}" for value in distinct], places)
    if column.kind == "number" and not _are_day_numbers(filled):
        return segments_of(column)
    days = np.nan_to_num(column.values, nan=filled[0], posinf=filled[0]).clip(0, LAST_DAY)
    months = (np.datetime64(EPOCH) + days.astype("timedelta64[D]")).astype("datetime64[M]")
    for length in (1, 3, 12):
        distinct, places = np.unique(months.astype(int) // length, return_inverse=True)
        if len(distinct) <= MOST_PERIODS:
            break
    labels = []
    for year, month in (divmod(int(period) * length, 12) for period in distinct):
        within = {1: f"-{month + 1:02}", 3: f" Q{month // 3 + 1}", 12: ""}[length]
        labels.append(f"{1970 + year}{within}")
    return _grouping(column, labels, places)


def _are_day_numbers(values: Floats) -> bool:
    """Whether numbers look like a sheet's dates from 1980 to 2060 that have lost their format."""
    return bool(values.min() >= 29_221 and values.max() <= 58_441)


def _categories(column: Column, most: int) -> Grouping:
    distinct, rows = tally(column.values, np.ones(len(column.values)))
    common = distinct[np.argsort(-rows, kind="stable")[:most]].astype(int).tolist()
    common.sort(key=lambda place: _natural(column.categories[place]))
    places = np.full(len(column.values), len(common))
    for place, value in enumerate(common):
        places[column.values == value] = place
    return _grouping(
        column, [*(column.categories[value] for value in common), "all others"], places
    )


def _natural(text: str) -> list[str]:
    """Sorts "Month 2" before "Month 10"."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", text.lower())]


def _grouping(column: Column, labels: list[str], places: Indices) -> Grouping:
    places = np.where(np.isfinite(column.values), places, len(labels))
    return Grouping(column.name, (*labels, "blank"), places)
