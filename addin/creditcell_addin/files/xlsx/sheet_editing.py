"""Rewriting one worksheet part with new cells, widths and filter."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, repeat

from creditcell_addin.files.ahead import ahead
from creditcell_addin.files.xlsx.cell_xml import CellXml
from creditcell_addin.files.xlsx.markup import Element, tag
from creditcell_addin.files.xlsx.package import Package, Stream
from creditcell_addin.files.xlsx.sheet_xml import Outline, Rows, SheetXml
from creditcell_addin.files.xlsx.splicing import Splice, blocks
from creditcell_addin.files.xlsx.styles_part import StylesPart
from creditcell_addin.files.xlsx.tables import with_filter
from creditcell_addin.progress import Advance
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.edits import PutColumn

_BYTES_A_CELL = 200


def edited_sheet(
    package: Package,
    part: str,
    outlines: Sequence[Outline | None],
    columns: Sequence[PutColumn],
    filter_: Area | None,
    styles: StylesPart,
    dates_from_1904: bool,
    advance: Advance,
) -> Stream:
    """The work is done as the stream is read, and `advance` is given shares of it."""
    share = _first_free_share(package, part) if any(edit.formula for edit in columns) else 0
    sheet, size = SheetXml(package.open(part)), package.size(part)
    cells, p = CellXml(sheet.prefix, dates_from_1904), sheet.prefix

    def old_rows() -> Iterator[Rows]:
        for piece, outline in zip(ahead(sheet.pieces()), chain(outlines, repeat(None))):
            advance(len(piece) / size)
            yield sheet.rows(piece, outline)

    rows = old_rows()
    for block in blocks(columns):
        rows = Splice(block, sheet, styles, cells, share)(rows)
        share += len(block)

    def pieces() -> Iterator[bytes]:
        yield f"{_head(sheet.head, columns)}<{p}sheetData>".encode()
        for some in rows:
            yield sheet.joined(some).encode()
        tail = sheet.tail()
        if filter_:
            tail = with_filter(Element(f"<{p}sheet>{tail}"), filter_).xml.partition(">")[2]
        yield f"</{p}sheetData>{tail}".encode()

    return Stream(pieces(), size + _BYTES_A_CELL * sum(len(edit.rows) for edit in columns))


def _first_free_share(package: Package, part: str) -> int:
    pieces = SheetXml(package.open(part)).pieces()
    used = (int(number) for piece in pieces for number in re.findall(r"""\ssi=["'](\d+)""", piece))
    return max(used, default=-1) + 1


def _head(head: str, columns: Sequence[PutColumn]) -> str:
    ending = "</sheet>"
    root = Element(head + ending)
    written = [Area(e.rows[0], e.column, e.rows[-1], e.column) for e in columns if len(e.rows)]
    if dimension := root.child("dimension"):
        try:
            area = reduce(Area.around, written, Area.parse(dimension.get("ref")))
            root = root.put("dimension", dimension.set(ref=area.a1))
        except ValueError:
            root = root.put("dimension", None)
    if widths := {edit.column + 1: edit.width for edit in columns if edit.width}:
        spans = root.items("cols")
        for column, width in widths.items():
            spans = _with_width(spans, column, width)
        root = root.put_items("cols", spans, count=False)
    return root.xml.removesuffix(ending)


def _with_width(spans: list[Element], column: int, width: float) -> list[Element]:
    """Give a column its own entry, splitting the one that it shared."""
    own, kept = Element(tag("col")), []
    for span in spans:
        first, last = int(span.get("min")), int(span.get("max"))
        if first < column:
            kept.append(span.set(max=min(last, column - 1)))
        if last > column:
            kept.append(span.set(min=max(first, column + 1)))
        if first <= column <= last:
            own = span
    own = own.set(min=column, max=column, width=round(width, 2), customWidth=1, hidden=None)
    return sorted([*kept, own], key=lambda span: int(span.get("min")))
