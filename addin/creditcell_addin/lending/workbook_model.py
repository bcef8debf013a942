"""A workbook's own model: the file that its cell named CreditModel points at."""

from functools import lru_cache
from pathlib import Path

from creditcell.errors import CreditcellError
from creditcell.model import Model, load
from creditcell.wording import quoted
from creditcell_addin.lending.paths import path_from, path_text
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.book import Book, named_area, named_value, text_formula
from creditcell_addin.sheets.edits import DefineName, Edit, PutColumn
from creditcell_addin.sheets.marks import PREFIX, put_own_page, sheet_for
from creditcell_addin.sheets.page import Page

NAME = "CreditModel"
EMBEDDED = PREFIX + "embedded"
EMBEDDED_STATE, AS_TRAINED = "CreditModelState", "As trained"


def load_cached(path: Path) -> Model:
    """A model, read again only when its file has changed."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        raise CreditcellError(f"There is no model file at {path}.") from None
    return _load(path, status.st_mtime_ns, status.st_size, status.st_ino)


@lru_cache(maxsize=8)
def _load(path: Path, *version: int) -> Model:
    return load(path)


def workbook_model_path(book: Book) -> Path:
    text = named_value(book, NAME)
    if not isinstance(text, str) or not text.strip():
        raise CreditcellError(
            f"The workbook names no model: train one, score with --model, or type the model "
            f"file's path in a cell named {NAME}."
        )
    return path_from(text, book.path.parent if book.path else None)


def workbook_model(book: Book) -> Model:
    model = load_cached(workbook_model_path(book))
    check_embedded(book, model)
    return model


def has_embedded(book: Book) -> bool:
    return bool(named_value(book, EMBEDDED))


def check_embedded(book: Book, model: Model) -> None:
    """Refuse to put one model's answers beside another's formulas."""
    if not has_embedded(book):
        return
    if (embedded := named_value(book, EMBEDDED)) != model.id:
        raise CreditcellError(
            f"The workbook has model {embedded} embedded, but {quoted(model.name)} is {model.id}: "
            "embed this one, or use the other."
        )
    state = named_value(book, EMBEDDED_STATE)
    if isinstance(state, str) and state != AS_TRAINED:
        raise CreditcellError(
            "The workbook's embedded model was edited, so it differs from the model file: "
            "embed it again."
        )


def point_at(book: Book, model_file: Path, folder: Path | None) -> list[Edit]:
    """Make a file the model of a workbook that will be saved in `folder`."""
    text = path_text(model_file, folder)
    if text == named_value(book, NAME):
        return []
    if found := named_area(book, NAME):
        return [PutColumn(found[0], found[1].left, [found[1].top], [text])]
    if book.sheets_are_locked:
        return [DefineName(NAME, text_formula(text))]
    return model_page(sheet_for(book, "model", "Credit model"), text)


def model_page(sheet: str, path: str) -> list[Edit]:
    page = Page(sheet, widths={0: 12, 1: 70})
    page.put_title("Credit model", "The cell functions and buttons of this workbook use this file.")
    page.put(3, 0, "Model file", styles.LABEL)
    cell = page.put(3, 1, path, styles.ENTRY)
    page.put(4, 1, "A relative path starts at this workbook's folder.", styles.REMARK)
    return [*put_own_page(page, "model"), DefineName(NAME, cell.on(sheet))]
