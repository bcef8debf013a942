"""Writing a workbook with its edits: whole, or not at all."""

from collections.abc import Callable, Sequence
from pathlib import Path

from creditcell.atomic import replacing
from creditcell.errors import CreditcellError
from creditcell_addin.files.drawing import drawn
from creditcell_addin.files.faults import reading
from creditcell_addin.files.opening import FileBook
from creditcell_addin.files.xlsx.book import XlsxBook
from creditcell_addin.files.xlsx.editing import write_edited
from creditcell_addin.progress import Advance, unseen
from creditcell_addin.sheets.edits import Edit, PutPage


def saved_suffix(book: FileBook) -> str:
    return book.path.suffix.lower() if isinstance(book, XlsxBook) and book.path else ".xlsx"


def save_book(
    book: FileBook,
    edits: Sequence[Edit],
    path: Path,
    advance: Advance = unseen,
    last_step: Callable[[], object] = lambda: None,
) -> None:
    """A book that cannot be edited becomes a new workbook of its values.

    `last_step` is taken once the new file is complete, just before it takes its place.
    """
    if not isinstance(book, XlsxBook):
        book, edits = _new_book([*book.copy(), *edits])
    if path.suffix.lower() != (suffix := saved_suffix(book)):
        raise CreditcellError(f"The result is an {suffix} workbook: end its name with {suffix}.")
    _refuse_if_open(path)
    with replacing(path) as file:
        with reading(book.path, os_errors=False):
            write_edited(book, edits, file, advance)
        in_place = book.path and path.exists() and path.resolve() == book.path.resolve()
        if in_place and path.read_bytes() != book.data:
            raise CreditcellError(f"{path} was changed meanwhile, so it was left alone: run again.")
        _refuse_if_open(path)
        last_step()


def write_workbook(path: Path, edits: Sequence[Edit]) -> None:
    """A new workbook of pages, with any other edits made to them."""
    save_book(*_new_book(edits), path)


def _new_book(edits: Sequence[Edit]) -> tuple[XlsxBook, list[Edit]]:
    pages = [edit for edit in edits if isinstance(edit, PutPage)]
    return XlsxBook(drawn(pages)), [edit for edit in edits if not isinstance(edit, PutPage)]


def _refuse_if_open(path: Path) -> None:
    """Excel on a Mac and LibreOffice do not lock a file, but would save over our changes."""
    for lock in (f"~${path.name}", f".~lock.{path.name}#"):
        if path.exists() and path.with_name(lock).exists():
            raise CreditcellError(
                f"{path} is open in a spreadsheet program: close it "
                f"(or, if it is not, delete {lock})."
            )
