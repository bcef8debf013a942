"""Applying edits to a workbook file."""

from collections.abc import Iterator, Sequence
from typing import IO

from creditcell.errors import CreditcellError
from creditcell_addin.files.drawing import drawn
from creditcell_addin.files.xlsx.book import XlsxBook
from creditcell_addin.files.xlsx.grafting import Graft
from creditcell_addin.files.xlsx.package import Package, Stream
from creditcell_addin.files.xlsx.sheet_editing import edited_sheet
from creditcell_addin.files.xlsx.styles_part import StylesPart
from creditcell_addin.files.xlsx.tables import resize_table
from creditcell_addin.files.xlsx.workbook_part import WorkbookPart
from creditcell_addin.progress import Advance, unseen
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.edits import (
    DefineName,
    Edit,
    PutColumn,
    PutPage,
    ResizeFilter,
    ResizeTable,
)


def write_edited(
    book: XlsxBook, edits: Sequence[Edit], file: IO[bytes], advance: Advance = unseen
) -> None:
    package = Package(book.data)
    workbook = WorkbookPart(package)
    if workbook.is_strict:
        raise CreditcellError(
            f"{book.path} is in the Strict Open XML format: save it as an ordinary Excel workbook."
        )
    styles = StylesPart(package, workbook.part)
    if pages := [edit for edit in edits if isinstance(edit, PutPage)]:
        graft = Graft(drawn(pages, workbook.dates_from_1904), package, workbook, styles)
        for edit in pages:
            graft.put(edit.page)

    columns: dict[str, list[PutColumn]] = {}
    filters: dict[str, Area] = {}
    for one in edits:
        if isinstance(one, DefineName):
            workbook.define(one)
        elif isinstance(one, ResizeTable):
            resize_table(package, workbook.parts[one.sheet], one)
        elif isinstance(one, ResizeFilter):
            filters[one.sheet] = one.area
            workbook.move_filter(one.sheet, one.area)
        elif isinstance(one, PutColumn) and len(one.rows):
            columns.setdefault(one.sheet, []).append(one)
            area = Area(one.rows[0], one.column, one.rows[-1], one.column)
            if one.sheet in book.sheets and book.formulas(one.sheet, area):
                workbook.forget_calculation_order()

    for sheet in columns | filters:
        part, own = workbook.parts[sheet], columns.get(sheet, [])
        dates = workbook.dates_from_1904
        is_new = sheet not in book.sheets or any(edit.page.name == sheet for edit in pages)
        outlines = () if is_new else book.outlines(sheet)
        package.put(
            part,
            edited_sheet(package, part, outlines, own, filters.get(sheet), styles, dates, advance),
        )
    workbook.save()
    package.put_last(styles.part, Stream(_once_cells_are_written(styles), 0))
    package.write(file)


def _once_cells_are_written(styles: StylesPart) -> Iterator[bytes]:
    yield styles.saved().xml.encode()
