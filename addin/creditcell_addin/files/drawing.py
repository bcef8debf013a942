"""Pages as a new workbook, through XlsxWriter."""

import datetime as dt
import io
import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import xlsxwriter

from creditcell.values.cells import CellError, is_blank
from creditcell_addin.files.chart_drawing import draw_chart
from creditcell_addin.files.xlsx.markup import Element
from creditcell_addin.files.xlsx.package import Package
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.edits import PutPage
from creditcell_addin.sheets.page import DEFAULT_WIDTH, LINE_HEIGHT, Formula, Page
from creditcell_addin.sheets.styles import Style

_A4 = 9
_RULES = {"under": ["bottom"], "over": ["top"], "around": ["top", "bottom", "left", "right"]}
_AMENDMENTS = [
    (
        "xl/worksheets/sheet{}.xml",
        re.compile(r'(<c r="\w+"(?: (?:s|cm)="\d+")*)(><f[^>]*>[^<]*</f><v></v>)'),
        r'\1 t="str"\2',
    ),
    (
        "xl/drawings/drawing{}.xml",
        re.compile(r'<xdr:sp macro=""( textlink=""><xdr:nvSpPr><xdr:cNvPr [^>]*?descr="([^"]*)")'),
        r'<xdr:sp macro="[0]!\2"\1',
    ),
]


def drawn(pages: Sequence[PutPage], dates_from_1904: bool = False) -> bytes:
    file = io.BytesIO()
    options = {"in_memory": True, "date_1904": dates_from_1904, "remove_timezone": True}
    with xlsxwriter.Workbook(file, options) as workbook:
        format_of = cache(lambda style: workbook.add_format(_properties(style)))
        sheets = [workbook.add_worksheet(edit.page.name) for edit in pages]
        for edit, sheet in zip(pages, sheets):
            _Drawing(workbook, sheet, edit.page, format_of).draw()
        shown = [place for place, edit in enumerate(pages) if not edit.page.hidden]
        if shown:
            sheets[next((place for place in shown if pages[place].activate), shown[0])].activate()
    return _amended(file.getvalue(), len(pages))


def _properties(style: Style) -> dict[str, Any]:
    properties = {
        "num_format": style.number_format,
        "font_size": style.size,
        "bold": style.bold,
        "italic": style.italic,
        "font_color": style.colour,
        "bg_color": style.fill,
        "align": style.align,
        "valign": style.valign,
        "indent": style.indent,
        "text_wrap": style.wrap,
    }
    for side in _RULES.get(style.rule or "", []):
        properties |= {
            side: 1,
            f"{side}_color": styles.GREY if style.rule == "over" else styles.RULE,
        }
    return {name: value for name, value in properties.items() if value}


class _Drawing:
    def __init__(self, workbook: Any, sheet: Any, page: Page, format_of: Any) -> None:
        self.workbook, self.sheet, self.page, self.format_of = workbook, sheet, page, format_of
        self.heights = page.row_heights()

    def draw(self) -> None:
        sheet, page = self.sheet, self.page
        self._set_up()
        for area in page.merged:
            style = page.cells.get(area[:2], (None, styles.PLAIN))[1]
            sheet.merge_range(*area, None, self.format_of(style))
        for name, area in page.tables.items():
            columns = [{"header": page.cells[area.top, column][0]} for column in area.columns]
            sheet.add_table(
                *area, {"name": name, "columns": columns, "style": "Table Style Light 1"}
            )
        # A spill's first cell goes first, since writing it blanks the others.
        for place, (value, style) in sorted(page.cells.items()):
            self._put(*place, value, self.format_of(style))
        for one in page.choices:
            source = f"={one.options}" if isinstance(one.options, str) else list(one.options)
            sheet.data_validation(
                *one.area, {"validate": "list", "source": source, "show_error": False}
            )
        for rule in page.highlights:
            colours = {"font_color": rule.style.colour, "bg_color": rule.style.fill}
            look = self.workbook.add_format({key: one for key, one in colours.items() if one})
            options = {"type": "formula", "criteria": f"={rule.formula}", "format": look}
            sheet.conditional_format(*rule.area, options)
        for chart in page.charts:
            made = draw_chart(self.workbook, chart, page.name)
            made.set_size(self._pixels(chart.area))
            sheet.insert_chart(*chart.area[:2], made, {"description": chart.title})
        for button in page.buttons:
            look = {
                "font": {"bold": True, "color": styles.WHITE, "size": 11},
                "align": {"vertical": "middle", "horizontal": "center", "text": "center"},
                "fill": {"color": styles.BLUE},
                "line": {"none": True},
                "description": button.macro,
                "object_position": 3,
            }
            sheet.insert_textbox(*button.area[:2], button.label, look | self._pixels(button.area))

    def _set_up(self) -> None:
        sheet, page = self.sheet, self.page
        sheet.hide_gridlines(2 if page.cells else 0)
        sheet.set_paper(_A4)
        sheet.set_margins(0.5, 0.5, 0.6, 0.6)
        if page.cells:
            sheet.set_footer("&L&8&A&R&8Page &P of &N", {"margin": 0.25})
        sheet.fit_to_pages(1, int(page.one_page))
        sheet.set_h_pagebreaks(page.page_breaks)
        if page.landscape:
            sheet.set_landscape()
        if page.hidden:
            sheet.hide()
        if any(page.frozen):
            sheet.freeze_panes(*page.frozen)
        if page.filter:
            sheet.autofilter(*page.filter)
        for column, width in page.widths.items():
            sheet.set_column(column, column, width or DEFAULT_WIDTH, None, {"hidden": not width})
        for row, height in self.heights.items():
            sheet.set_row(row, height)

    def _pixels(self, area: Area) -> dict[str, float]:
        widths = (self.page.widths.get(column, 8.43) for column in area.columns)
        heights = (self.heights.get(row, LINE_HEIGHT) for row in area.rows)
        return {
            "width": sum(int(7 * width + 5.5) for width in widths if width) - 2,
            "height": sum(int(height * 4 / 3) for height in heights) - 2,
        }

    def _put(self, row: int, column: int, value: Any, look: Any) -> None:
        sheet = self.sheet
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, Formula):
            result = _result(value.value)
            if value.spill:
                last = row + value.spill[0] - 1, column + value.spill[1] - 1
                sheet.write_dynamic_array_formula(
                    row, column, *last, f"={value.text}", look, result
                )
            else:
                sheet.write_formula(row, column, f"={value.text}", look, result)
        elif isinstance(value, CellError):
            sheet.write_formula(row, column, "=NA()", look, "#N/A")
        elif isinstance(value, str) and value:
            # XlsxWriter would take text between these tags as markup.
            rich = value.startswith("<r>") and value.endswith("</r>")
            sheet.write_string(row, column, value + " " * rich, look)
        elif is_blank(value):
            sheet.write_blank(row, column, None, look)
        elif isinstance(value, bool):
            sheet.write_boolean(row, column, value, look)
        elif isinstance(value, dt.date | dt.time | dt.timedelta):
            sheet.write_datetime(row, column, value, look)
        elif math.isinf(value):
            sheet.write_formula(row, column, "=NA()", look, "#N/A")
        else:
            sheet.write_number(row, column, _Exact(value), look)


class _Exact(float):
    """XlsxWriter keeps 16 digits of a number, which can move it across a model's threshold."""

    def __format__(self, spec: str) -> str:
        return repr(float(self)).removesuffix(".0")


def _result(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return value.value if isinstance(value, CellError) else "" if is_blank(value) else value


def _amended(data: bytes, sheets: int) -> bytes:
    """Add what XlsxWriter cannot say: that a formula gives empty text, and a shape's macro."""
    package, copy = Package(data), io.BytesIO()
    for number in range(1, sheets + 1):
        for part, pattern, instead in _AMENDMENTS:
            if (name := part.format(number)) in package:
                package.put(name, Element(pattern.sub(instead, package.read(name).xml)))
    package.write(copy)
    return copy.getvalue()
