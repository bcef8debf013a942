"""What users type on our sheets. A formula is carried over when its sheet is rewritten."""

from collections.abc import Sequence
from typing import Any

from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.page import Formula

Rows = Sequence[Sequence[Any]]

TYPED_TEXT = styles.ENTRY.but(align="left", indent=1)
TYPED_AMOUNT = styles.ENTRY.but(align="right", indent=1, number_format="#,##0;-#,##0;0")
HELP = styles.TEXT.but(colour=styles.GREY, size=10, wrap=True)


def entries_on(book: Book, sheet: str | None) -> Rows:
    """A sheet's rows, with a `Formula` in each cell that has one."""
    if sheet is None or not (grid := book.grid(sheet)).columns:
        return []
    area = Area(0, 0, grid.row_numbers[-1], grid.column_numbers[-1])
    formulas = book.formulas(sheet, area)
    return [
        [
            Formula(text, cell) if (text := formulas.get((row, column))) else cell
            for column, cell in zip(grid.column_numbers, cells)
        ]
        for row, cells in zip(grid.row_numbers, grid.rows())
    ]


def value_of(entry: Any) -> Any:
    return entry.value if isinstance(entry, Formula) else entry
