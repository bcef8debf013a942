"""Embedding a model file in a workbook file."""

from pathlib import Path

from creditcell.model import load
from creditcell_addin.files.opening import FileBook
from creditcell_addin.files.saving import save_book
from creditcell_addin.formulas.embed import embed
from creditcell_addin.lending.workbook_model import point_at
from creditcell_addin.sheets.edits import Change


def save_embedded(
    book: FileBook, model_file: Path, output: Path, where: str | None = None, classic: bool = False
) -> Change:
    """The file also becomes the workbook's model, so that the add-in and commands agree with it."""
    change = embed(book, load(model_file), where, classic)
    save_book(book, [*change.edits, *point_at(book, model_file, output.parent)], output)
    return change
