"""Laying a report's sheets out from top to bottom, on one grid that prints a page wide."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from creditcell.validation.findings import Light
from creditcell.validation.words import Words
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.charts import Axis, Chart, Series
from creditcell_addin.sheets.page import Page
from creditcell_addin.sheets.styles import Style

COLUMNS = 12
COLUMN_WIDTH = 11.5
ROW_HEIGHT = 18.0
CHART_ROWS = 16
_PAGE_HEIGHT = 1060
"""In points: what A4 holds when the grid is shrunk to its width."""

P_VALUE = styles.NUMBER.but(number_format='[<0.001]"<0.001";0.000')
INDEX = styles.NUMBER.but(number_format="0.000")
LIGHTS = {
    Light.GREEN: styles.GREEN,
    Light.AMBER: styles.AMBER,
    Light.RED: styles.RED,
    Light.GREY: Style(colour=styles.GREY, fill=styles.MIST),
}


@dataclass(frozen=True)
class Column:
    heading: str
    values: Sequence[Any] | np.ndarray
    style: Style = styles.TEXT
    span: int = 1
    total: Any = None


@dataclass(frozen=True)
class Plot:
    """A chart that has no place yet."""

    title: str
    series: Sequence[Series]
    x: Axis
    y: Axis
    second_y: Axis | None = None
    scatter: bool = False
    sideways: bool = False


@dataclass
class Report:
    subtitle: str
    words: Words
    sheets: list["Sheet"] = field(default_factory=list)
    _figures: Page = field(default_factory=lambda: Page("Chart data", hidden=True))
    _columns_used: int = 0

    def sheet(self, name: str, title: str = "") -> "Sheet":
        self.sheets.append(Sheet(self, name, title or name))
        return self.sheets[-1]

    def curve(self, name: str, x: Iterable[Any], y: Iterable[Any], **looks: Any) -> Series:
        """A series whose figures are in no table."""
        left, rows = self._columns_used, list(zip(*map(_plain, (x, y))))
        self._columns_used += 2
        area = self._figures.put_table(0, left, ("x", name), rows, [styles.PLAIN] * 2)
        return Series(name, area.column(0), area.column(1), sheet=self._figures.name, **looks)

    def bars(self, title: str, values: Iterable[tuple[str, float]], axis: Axis) -> Plot:
        """The largest few of a figure that each input has."""
        names, sizes = zip(*sorted(values, key=lambda pair: -pair[1])[:8])
        series = self.curve(axis.title, short(names), sizes, colour=styles.BLUE)
        return Plot(title, [series], Axis(), axis, sideways=True)

    def pages(self) -> list[Page]:
        return [sheet.finished() for sheet in self.sheets] + [self._figures]


class Sheet:
    """Headings and notes are put into the report's words. Values and names are left alone."""

    def __init__(self, report: Report, name: str, title: str) -> None:
        self.report, self.words = report, report.words
        self.page = Page(name, widths=dict.fromkeys(range(COLUMNS), COLUMN_WIDTH))
        self.page.put_title(self.words(title), report.subtitle)
        self.row = 3
        self._starts = [0]
        self._attached = True

    def section(self, title: str, note: str = "", *, name: str = "") -> None:
        """`name` is a user's text, which leads the title."""
        self._start_block()
        self.page.put(self.row, 0, name + self.words(title), styles.SECTION)
        self.page.heights[self.row] = 24
        self.row += 1
        if note:
            self.paragraph(self.words(note), styles.REMARK.but(valign="top"))
        self._attached = True

    def paragraph(self, text: str, style: Style = styles.PLAIN) -> None:
        self.page.put_across(self.row, 0, COLUMNS, text, style)
        self.row += 1

    def gap(self) -> None:
        self.page.heights[self.row] = 10
        self.row += 1

    def facts(self, lines: Iterable[tuple[str, Any]], span: int = 3) -> None:
        self._start_block()
        for label, value in lines:
            self.put(self.row, 0, span, label, styles.TEXT.but(colour=styles.GREY))
            self.put(self.row, span, COLUMNS - span, value, styles.TEXT)
            self.row += 1
        self.gap()

    def table(self, *columns: Column) -> list[Area]:
        """Returns where each column's values stand."""
        self._start_block()
        areas, left, count = [], 0, len(columns[0].values)
        for column in columns:
            style, span = column.style, column.span
            heading = styles.HEADING.but(align=style.align, indent=style.indent, size=10)
            self.put(self.row, left, span, self.words(column.heading), heading)
            for row, value in enumerate(_plain(column.values), self.row + 1):
                self.put(row, left, span, value, style)
            if columns[0].total is not None:
                (total,) = _plain([column.total])
                self.put(self.row + count + 1, left, span, total, styles.as_total(style))
            areas.append(Area(self.row + 1, left, self.row + count, left))
            left += span
        self.row += 1 + count + (columns[0].total is not None)
        self.gap()
        return areas

    def put(self, row: int, column: int, span: int, value: Any, style: Style) -> None:
        if style.align == "right":  # LibreOffice draws a right indent in some cells only.
            style = style.but(indent=0)
        if isinstance(value, Light):
            look = LIGHTS[value]
            style = style.but(colour=look.colour, fill=look.fill, align="center", indent=0)
            value, style = (value.word if value else "–"), style.but(bold=True)
        if span > 1 or isinstance(value, str):
            self.page.put_across(row, column, span, value, style)
        else:
            self.page.put(row, column, value, style)

    def reserve(self, rows: int = CHART_ROWS) -> Area:
        """Room for charts of tables that come further down."""
        self._start_block()
        area = Area(self.row, 0, self.row + rows - 1, COLUMNS - 1)
        self.row += rows
        self.gap()
        return area

    def charts(self, *plots: Plot, room: Area | None = None) -> None:
        """Side by side."""
        room = room or self.reserve()
        width = COLUMNS // len(plots)
        for left, plot in zip(range(0, COLUMNS, width), plots):
            area = room._replace(left=left, right=left + width - 1)
            crowded = not plot.scatter and len(plot.series[0].x.rows) > 2 * width
            axes = (
                replace(plot.x, slanted=crowded),
                plot.y,
                plot.second_y,
                plot.scatter,
                plot.sideways,
            )
            self.page.charts.append(Chart(plot.title, area, tuple(plot.series), *axes))

    def _start_block(self) -> None:
        if not self._attached:
            self._starts.append(self.row)
        self._attached = False

    def keep_with_next(self) -> None:
        self._attached = True

    def finished(self) -> Page:
        """Sets row heights, and page breaks that cut no chart and no short table."""
        page = self.page
        needed = page.row_heights()
        page.heights = {
            row: page.heights.get(row) or max(needed.get(row, 0), ROW_HEIGHT)
            for row in range(self.row)
        }
        # Printing stops at the last cell, even where a chart goes on.
        page.put(self.row - 1, COLUMNS - 1, None, styles.PLAIN)
        used = 0.0
        for start, end in pairwise([*self._starts, self.row] if not page.one_page else []):
            height = sum(page.heights[row] for row in range(start, end))
            moves_whole = height <= _PAGE_HEIGHT or used > _PAGE_HEIGHT / 2
            for row in range(start, end):
                coming = height if row == start and moves_whole else page.heights[row]
                if used and used + coming > _PAGE_HEIGHT:
                    page.page_breaks.append(row)
                    used = 0
                used += page.heights[row]
        return page


def _plain(values: Iterable[Any]) -> list[Any]:
    plain = (value.item() if isinstance(value, np.generic) else value for value in values)
    return [None if isinstance(one, float) and not math.isfinite(one) else one for one in plain]


def lights(values: Sequence[Light], total: Light | None = None, heading: str = "Light") -> Column:
    return Column(heading, values, styles.TEXT.but(align="center", indent=0), total=total)


def percent_format(largest: float) -> str:
    """For an axis, with the decimals that keep its labels apart."""
    return "0%" if largest >= 0.1 else "0.0%" if largest >= 0.01 else "0.00%"


def short(labels: Iterable[str], most: int = 30) -> list[str]:
    """Labels for a chart's axis.

    >>> short(["under 5", "10 or more", "a very long name for just one category"])
    ['< 5', '≥ 10', 'a very long name …one category']
    """
    labels = (re.sub(r"^(\S+) or more$", r"≥ \1", label) for label in labels)
    labels = (re.sub(r"^under ", "< ", label).replace(" to under ", " – ") for label in labels)
    return [
        label if len(label) <= most else f"{label[: most - 13]}…{label[-12:]}" for label in labels
    ]
