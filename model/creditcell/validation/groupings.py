"""Splitting borrowers by a column: into segments, periods or age bands."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from creditcell.arrays import Floats, Indices, Mask
from creditcell.table import Table
from creditcell.training.columns import Column, read_column
from creditcell.training.settings import Wishes
from creditcell.validation.bands import range_labels, round_edges, tally
from creditcell.values.dates import EPOCH, LAST_DAY, date_of, read_date
from creditcell.wording import figure

MOST_SEGMENTS = 20
MOST_PERIODS = 24
OTHERS, BLANK = UNDATED = ("all others", "blank")
_NUMBER_BANDS = 5
_MONTHS = {
    name.lower(): str(number)
    for names in (calendar.month_name, calendar.month_abbr)
    for number, name in enumerate(names)
}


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
    distinct, places = np.unique(column.values, return_inverse=True)
    filled = distinct[np.isfinite(distinct)]
    as_days = filled if column.kind == "date" else _day_numbers(filled)
    if as_days is None:
        if len(filled) > 2 * MOST_PERIODS:
            return segments_of(column)
        return _grouping(column, [f"{value:.15g}" for value in distinct], places)
    days = as_days[filled.searchsorted(column.values).clip(max=len(filled) - 1)].clip(0, LAST_DAY)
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


def _day_numbers(values: Floats) -> Floats | None:
    """Of numbers such as 202403 or 20240331, or a sheet's dates that have lost their format."""
    if len(values) and values[0] >= 190_001 and values[-1] <= 20_991_231:
        texts = (f"{value:.0f}".ljust(7, "0").ljust(8, "1") for value in values)
        values = np.array([read_date(text) for text in texts])
    from_1980_to_2060 = len(values) and values.min() >= 29_221 and values.max() <= 58_441
    return values if from_1980_to_2060 else None


def _categories(column: Column, most: int) -> Grouping:
    distinct, rows = tally(column.values, np.ones(len(column.values)))
    common = distinct[np.argsort(-rows, kind="stable")[:most]].astype(int).tolist()
    common.sort(key=lambda place: natural_order(column.categories[place]))
    places = np.full(len(column.values), len(common))
    for place, value in enumerate(common):
        places[column.values == value] = place
    return _grouping(column, [*(column.categories[value] for value in common), OTHERS], places)


def natural_order(text: str) -> list[str]:
    """Sorts numbers by size, months by the calendar, and a year before all else.

    >>> sorted(["Month 10", "Month 2"], key=natural_order)
    ['Month 2', 'Month 10']
    >>> sorted(["Q1 2025", "Q4 2024"], key=natural_order), sorted(["apr", "Feb"], key=natural_order)
    (['Q4 2024', 'Q1 2025'], ['Feb', 'apr'])
    """
    parts = [_MONTHS.get(part, part) for part in re.findall(r"\d+|[^\W\d]+|\S", text.lower())]
    parts.sort(key=lambda part: not re.fullmatch(r"(19|20)\d\d", part))
    return [part.zfill(20) if part.isdigit() else part for part in parts]


def _grouping(column: Column, labels: list[str], places: Indices) -> Grouping:
    places = np.where(np.isfinite(column.values), places, len(labels))
    return Grouping(column.name, (*labels, BLANK), places)
