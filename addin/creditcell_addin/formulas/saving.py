"""Embedding a model file in a workbook file."""

import re
from pathlib import Path

from creditcell.errors import CreditcellError
from creditcell.model import load
from creditcell_addin.files.opening import FileBook
from creditcell_addin.files.saving import save_book
from creditcell_addin.formulas.embed import embed
from creditcell_addin.formulas.functions import HELP
from creditcell_addin.lending.workbook_model import point_at
from creditcell_addin.sheets.edits import Change


def save_embedded(
    book: FileBook, model_file: Path, output: Path, where: str | None = None, classic: bool = False
) -> Change:
    """The file also becomes the workbook's model, so that the add-in and commands agree with it."""
    if book.path and book.path.suffix.lower() == ".xlsm" and not classic:
        _refuse_macros_of_our_names(book.path)
    change = embed(book, load(model_file), where, classic)
    save_book(book, [*change.edits, *point_at(book, model_file, output.parent)], output)
    return change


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
