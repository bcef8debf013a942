"""Laying out one of our pages on an empty sheet of an open workbook."""

import re
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

from xlwings.constants import AxisGroup, AxisType, ChartType

from creditcell.wording import quoted
from creditcell_addin.excel.blocks import as_typed, cells_of, write
from creditcell_addin.excel.looks import colour_number, style_arguments
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.charts import Axis, Chart
from creditcell_addin.sheets.page import DEFAULT_WIDTH, Formula, Page
from creditcell_addin.sheets.styles import Style

_FILE_PREFIX = re.compile(r'("[^"]*")|_xl(?:fn|ws|pm)\.')
_CHART_TYPES = {
    "columns": (ChartType.xlColumnClustered, ChartType.xlColumnClustered),
    "line": (ChartType.xlLine, ChartType.xlXYScatterLinesNoMarkers),
    "dashed": (ChartType.xlLine, ChartType.xlXYScatterLinesNoMarkers),
    "dots": (ChartType.xlLineMarkers, ChartType.xlXYScatter),
    "line and dots": (ChartType.xlLineMarkers, ChartType.xlXYScatterLines),
}
"""For each look, on an axis of categories and on one of numbers."""


def write_page(sheet: Any, page: Page, macro: Callable[..., Any]) -> list[str]:
    """The sheet must be the one shown. Returns a remark on anything that Excel would not take."""
    _write_cells(sheet, page)
    _write_styles(sheet, page, macro)
    for area in page.merged:
        cells_of(sheet, area).merge()
    for name, area in page.tables.items():
        sheet.tables.add(cells_of(sheet, area), name=name)
    for choices in page.choices:
        macro("AddChoices", choices.area.fixed, _source(choices.options))
    remarks = _write_highlights(page, macro)
    for chart in page.charts:
        _draw(chart, page.name, macro)
    for button in page.buttons:
        macro("AddButton", button.area.fixed, button.label, button.macro)
    if page.filter:
        macro("SetFilter", page.filter.fixed)
    macro("SetView", *page.frozen, page.landscape, page.one_page)
    return remarks


def _write_cells(sheet: Any, page: Page) -> None:
    area = page.area
    rows: list[list[Any]] = [[""] * len(area.columns) for _ in area.rows]
    spills = {}
    for (row, column), (value, _) in page.cells.items():
        if not isinstance(value, Formula):
            rows[row][column] = as_typed(value)
        elif value.spill:
            spills[Area(row, column, row + value.spill[0] - 1, column + value.spill[1] - 1)] = value
        else:
            rows[row][column] = _as_shown(value.text)
    write(sheet, area, rows)
    for spill, formula in spills.items():
        cells_of(sheet, spill).clear_contents()
        cells_of(sheet, Area.at(spill.top, spill.left)).formula2 = _as_shown(formula.text)


def _as_shown(stored: str) -> str:
    """
    >>> _as_shown('_xlfn.IFNA(A1,"_xlfn.")')
    '=IFNA(A1,"_xlfn.")'
    """
    return "=" + _FILE_PREFIX.sub(lambda match: match[1] or "", stored)


def _write_styles(sheet: Any, page: Page, macro: Callable[..., Any]) -> None:
    for area, style in [(page.area, styles.PLAIN), *_blocks_of_one_style(page)]:
        macro("Style", area.fixed, *style_arguments(style, area))
    cells_of(sheet, page.area).column_width = DEFAULT_WIDTH
    for column, width in page.widths.items():
        cells_of(sheet, Area.at(0, column)).column_width = width
    for row, height in page.row_heights().items():
        cells_of(sheet, Area.at(row, 0)).row_height = height


def _blocks_of_one_style(page: Page) -> Iterator[tuple[Area, Style]]:
    """Each block grows across and then down, so that a table takes a few, not one for a cell."""
    left = {place: style for place, (_, style) in page.cells.items() if style != styles.PLAIN}
    for top, first in sorted(left):
        if (style := left.get((top, first))) is None:
            continue
        last, bottom = first, top
        while left.get((top, last + 1)) == style:
            last += 1
        while all(left.get((bottom + 1, column)) == style for column in range(first, last + 1)):
            bottom += 1
        area = Area(top, first, bottom, last)
        for row in area.rows:
            for column in area.columns:
                del left[row, column]
        yield area, style


def _source(options: tuple[str, ...] | str) -> str:
    return "=" + options.removeprefix("=") if isinstance(options, str) else ",".join(options)


def _write_highlights(page: Page, macro: Callable[..., Any]) -> list[str]:
    taken = [
        macro(
            "Highlight",
            rule.area.fixed,
            _as_shown(rule.formula),
            colour_number(rule.style.colour),
            colour_number(rule.style.fill),
        )
        for rule in page.highlights
    ]
    return [] if all(taken) else [f"Excel did not take the colour rules of {quoted(page.name)}."]


def _draw(chart: Chart, sheet: str, macro: Callable[..., Any]) -> None:
    macro("AddChart", chart.area.fixed)
    for series, colour in zip(chart.series, cycle((styles.BLUE, styles.ORANGE, styles.GREY))):
        macro(
            "AddSeries",
            series.name,
            series.sheet or sheet,
            series.x.fixed,
            series.y.fixed,
            _CHART_TYPES[series.look][chart.scatter],
            AxisGroup.xlSecondary if series.second_axis else AxisGroup.xlPrimary,
            colour_number(series.colour or colour),
            series.look == "dashed",
        )
    macro("LabelChart", chart.title, len(chart.series) > 1)
    macro("SetAxis", AxisType.xlCategory, AxisGroup.xlPrimary, *_settings(chart.x))
    macro("SetAxis", AxisType.xlValue, AxisGroup.xlPrimary, *_settings(chart.y))
    if chart.second_y:
        macro("SetAxis", AxisType.xlValue, AxisGroup.xlSecondary, *_settings(chart.second_y))


def _settings(axis: Axis) -> tuple[object, ...]:
    ends = ("" if end is None else float(end) for end in (axis.low, axis.high))
    return axis.title, axis.number_format or "", *ends, axis.logarithmic
