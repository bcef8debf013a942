"""What only a sheet's XML tells: its formulas, merged cells, filter and protection."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import IO

from creditcell_addin.files.xlsx.markup import Element
from creditcell_addin.files.xlsx.sheet_xml import Outline, SheetXml
from creditcell_addin.sheets.addresses import Area, column_number


@dataclass(frozen=True)
class Survey:
    formulas: dict[int, dict[int, str]]
    """By column and row, still escaped."""
    uncalculated: dict[int, list[int]]
    """By column, the rows of formulas that have no result."""
    merged: list[Area]
    filter: Area | None
    protected: bool
    outlines: list[Outline | None]
    """Of each piece, for an edit. They cost nothing while another core reads the values."""


def survey(file: IO[bytes], zero_is_placeholder: bool) -> Survey:
    """With `zero_is_placeholder`, a column whose formulas all give 0 was never calculated."""
    sheet = SheetXml(file)
    p = sheet.prefix
    formula_cell = re.compile(
        rf'<{p}c r="([A-Z]+)(\d+)"([^>]*)>\s*<{p}f\b[^>]*?(?:/>|>([^<]*)</{p}f>)\s*'
        rf"(?:<{p}(v|is)\b[^>]*>([^<]*))?"
    )
    formulas: dict[str, dict[int, str]] = defaultdict(dict)
    valueless, not_zero = defaultdict(list), set()
    outlines = []
    for piece in sheet.pieces():
        outlines.append(outline := sheet.outline(piece))
        if outline and ("f" not in piece or f"<{p}f" not in piece):
            continue
        for letters, row, attributes, text, holder, value in formula_cell.findall(
            sheet.regular(piece, outline)
        ):
            formulas[letters][int(row) - 1] = text
            if not value.strip() and not (holder and "str" in attributes.lower()):
                valueless[letters].append(int(row) - 1)
            if value != "0":
                not_zero.add(letters)
    if zero_is_placeholder:
        valueless.update({key: list(formulas[key]) for key in formulas.keys() - not_zero})

    rest = Element("<sheet>" + sheet.tail())
    children = {child.name: child for child in rest.children()}
    merged = children["mergeCells"].children() if "mergeCells" in children else []
    filter_ = children["autoFilter"].get("ref") if "autoFilter" in children else ""
    return Survey(
        {column_number(letters): rows for letters, rows in formulas.items()},
        {column_number(letters): rows for letters, rows in valueless.items()},
        [Area.parse(one.get("ref")) for one in merged],
        Area.parse(filter_) if filter_ else None,
        "sheetProtection" in children and children["sheetProtection"].flag("sheet"),
        outlines,
    )
