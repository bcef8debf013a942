"""Embedding a model file in a workbook file."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from creditcell.errors import CreditcellError
from creditcell.inputs import NumberInput
from creditcell.model import Model, load
from creditcell.table import UNSETTLED
from creditcell.values.cells import as_array
from creditcell.values.conventions import Conventions
from creditcell.values.dates import date_of
from creditcell_addin.files.opening import FileBook
from creditcell_addin.files.saving import save_book
from creditcell_addin.files.values_book import ValuesBook
from creditcell_addin.formulas.embed import embed
from creditcell_addin.formulas.functions import HELP
from creditcell_addin.formulas.live_columns import has_table
from creditcell_addin.lending.workbook_model import point_at
from creditcell_addin.sheets.edits import Change
from creditcell_addin.sheets.finding import find_table


def save_embedded(
    book: FileBook,
    model_file: Path,
    output: Path,
    where: str | None = None,
    classic: bool = False,
    stated: Conventions = UNSETTLED,
) -> Change:
    """The file also becomes the workbook's model, so that the add-in and commands agree with it."""
    if book.path and book.path.suffix.lower() == ".xlsm" and not classic:
        _refuse_macros_of_our_names(book.path)
    model = load(model_file)
    if isinstance(book, ValuesBook) and has_table(book, model, book.sheets):
        book = _typed(book, model, where, stated)
    change = embed(book, model, where, classic)
    save_book(book, [*change.edits, *point_at(book, model_file, output.parent)], output)
    return change


def _typed(book: ValuesBook, model: Model, where: str | None, stated: Conventions) -> ValuesBook:
    """A file that is to be copied, with inputs such as "$1,200" as the numbers they stand for."""
    assumed = book.implied.otherwise(model.conventions)
    found = find_table(book, model.input_names, where, stated, assumed)
    grid = book.grid(found.sheet)
    columns, rows = list(grid.columns), np.searchsorted(grid.row_array, found.rows)
    for input_ in model.inputs:
        if isinstance(input_, NumberInput):
            own = found.table.find(input_.name)
            values = input_.read(found.table, own)
            readable = np.isfinite(values)
            numbers = values[readable].tolist()
            place = grid.column_numbers.index(found.columns[own])
            columns[place] = cells = as_array(columns[place]).astype(object)
            cells[rows[readable]] = list(map(date_of, numbers)) if input_.dates else numbers
    grids = {found.sheet: replace(grid, columns=columns)}
    return ValuesBook(
        book.path,
        book.sheets,
        lambda sheet: grids.get(sheet) or book.grid(sheet),
        book.hidden_sheets,
    )


def _refuse_macros_of_our_names(path: Path) -> None:
    from pyopenvba import ExcelFile, PyOpenVBAError

    try:
        with ExcelFile(path) as workbook:
            code = "\n".join(workbook.vba_modules().values())
    except PyOpenVBAError:
        return
    declared = rf"^[ \t]*(?:Public |Static )*Function ({'|'.join(HELP)})\b"
    if found := re.search(declared, code, re.IGNORECASE | re.MULTILINE):
        raise CreditcellError(
            f"The workbook's macros have a function {found[1]}, and the formulas need that name: "
            "rename yours."
        )
