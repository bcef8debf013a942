"""A whole sheet of ours, laid out as plain data."""

import datetime as dt
import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.charts import Chart
from creditcell_addin.sheets.styles import Style

DEFAULT_WIDTH = 10.0
LINE_HEIGHT = 15.0


@dataclass(frozen=True)
class Formula:
    text: str
    """As a file stores it: without "=", and with prefixes such as _xlfn."""
    value: Any = None
    """Its result, for readers that do not calculate."""
    spill: tuple[int, int] | None = None
    """The rows and columns that a dynamic array formula fills."""


@dataclass(frozen=True)
class Choices:
    """A drop-down list: a few short options, or a reference or name. Others can still be typed."""

    area: Area
    options: tuple[str, ...] | str


@dataclass(frozen=True)
class Highlight:
    """Gives the style's colour and fill where a formula, written for the first cell, is true."""

    area: Area
    formula: str
    style: Style


@dataclass(frozen=True)
class Button:
    label: str
    macro: str
    area: Area


@dataclass
class Page:
    """A value is text, a number, a date, a boolean, a CellError, a Formula or None.

    Text always stays text, and NaN leaves its cell empty. For many thousands of rows, put the
    headings on a page and the rest in `PutColumn` edits, which are far quicker.
    """

    name: str
    cells: dict[tuple[int, int], tuple[Any, Style]] = field(default_factory=dict)
    widths: dict[int, float] = field(default_factory=dict)
    """In characters. A width of 0 hides its column."""
    heights: dict[int, float] = field(default_factory=dict)
    merged: list[Area] = field(default_factory=list)
    choices: list[Choices] = field(default_factory=list)
    highlights: list[Highlight] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    frozen: tuple[int, int] = (0, 0)
    """How many rows and columns stay in view."""
    filter: Area | None = None
    tables: dict[str, Area] = field(default_factory=dict)
    """Excel tables by name, each over cells that start with a row of headings."""
    hidden: bool = False
    landscape: bool = False
    one_page: bool = False
    """Every page prints one page wide; this one is also one page tall."""
    page_breaks: list[int] = field(default_factory=list)
    _paragraphs: list[Area] = field(default_factory=list)

    @property
    def area(self) -> Area:
        corners = [(0, 0), *self.cells, *(area[2:] for area in self.merged)]
        return Area(0, 0, max(row for row, _ in corners), max(column for _, column in corners))

    def put(self, row: int, column: int, value: Any, style: Style = styles.PLAIN) -> Area:
        self.cells[row, column] = value, style
        return Area.at(row, column)

    def put_row(
        self, row: int, column: int, values: Iterable[Any], looks: Style | Sequence[Style]
    ) -> None:
        for place, value in enumerate(values):
            self.put(
                row, column + place, value, looks if isinstance(looks, Style) else looks[place]
            )

    def put_title(self, title: str, subtitle: str = "", column: int = 0) -> None:
        """Fills the first two rows."""
        self.put(0, column, title, styles.TITLE)
        self.put(1, column, subtitle, styles.REMARK)
        self.heights[0] = 30

    def put_across(
        self, row: int, column: int, span: int, value: Any, style: Style = styles.PLAIN
    ) -> None:
        """A value over `span` merged columns. Text wraps, and its row grows to show it all."""
        area = Area(row, column, row, column + span - 1)
        self.put(row, column, value, style.but(wrap=True))
        self._paragraphs.append(area)
        if span > 1:
            self.merged.append(area)

    def put_table(
        self,
        row: int,
        column: int,
        headings: Sequence[str],
        rows: Iterable[Sequence[Any]],
        looks: Sequence[Style],
    ) -> Area:
        """Headings over rows, with a style for each column. Returns the area under the headings.

        Columns widen to fit, but for those whose style wraps: give these a width.
        """
        heading_looks = [styles.HEADING.but(align=one.align, indent=one.indent) for one in looks]
        self.put_row(row, column, headings, heading_looks)
        body = list(rows)
        for number, values in enumerate(body, row + 1):
            self.put_row(number, column, values, looks)
        for place, (heading, look) in enumerate(zip(headings, looks)):
            if not look.wrap:
                least = max(map(len, textwrap.wrap(heading, 14, break_long_words=False)), default=0)
                most = max((_length(values[place], look) for values in body), default=0)
                self.widen(column + place, min(max(least + 1, most), 70) + 2 + 1.5 * look.indent)
        return Area(row + 1, column, row + len(body), column + len(headings) - 1)

    def widen(self, column: int, width: float) -> None:
        self.widths[column] = max(self.widths.get(column, 0), width)

    def row_heights(self) -> dict[int, float]:
        """The heights that were set, and those that wrapped text needs at the final widths."""
        spans = {area[:2]: area.columns for area in self._paragraphs}
        heights: dict[int, float] = {}
        for (row, column), (value, style) in self.cells.items():
            text = value.value if isinstance(value, Formula) else value
            if style.wrap and isinstance(text, str) and self.widths.get(column) != 0:
                columns = spans.get((row, column), [column])
                room = sum(self.widths.get(one, DEFAULT_WIDTH) for one in columns)
                letters = max(int((room - 1 - 1.5 * style.indent) * 11 / style.size), 1)
                lines = sum(len(textwrap.wrap(line, letters)) or 1 for line in text.split("\n"))
                height = min(lines * LINE_HEIGHT * style.size / 11 + 3, 409)
                heights[row] = max(heights.get(row, 0), height)
        return heights | self.heights


def _length(value: Any, style: Style) -> int:
    """About how many characters a value takes up."""
    if isinstance(value, Formula):
        value = value.value
    if isinstance(value, dt.date):
        return 10
    if isinstance(value, float | int) and style.number_format != "General":
        pattern = style.number_format.split(";")[0]
        shown = value * 100 if "%" in pattern else value
        return len(f"{shown:,.0f}") + len(pattern.lstrip("#,0")) if math.isfinite(shown) else 0
    return len(f"{value:.10g}" if isinstance(value, float) else str(value or ""))
