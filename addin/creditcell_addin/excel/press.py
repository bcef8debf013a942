"""One press of a button: what it can see, ask and change."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from creditcell.errors import CreditcellError
from creditcell.version import __version__
from creditcell.wording import quoted
from creditcell_addin.excel.buttons import buttons
from creditcell_addin.excel.dialogs import CancelledError, Dialogs
from creditcell_addin.excel.failures import plain_message
from creditcell_addin.excel.open_book import OpenBook
from creditcell_addin.excel.writer import Writer
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.edits import Change


class Press(Dialogs):
    def __init__(self, workbook: Any) -> None:
        super().__init__(workbook.app)
        self.workbook = workbook
        """The xlwings Book."""
        self.sheet: str = workbook.sheets.active.name
        self._selected: str = self.macro("SelectedCell")

    @property
    def cell(self) -> tuple[int, int]:
        """The row and column of the selected cell."""
        if not self._selected:
            raise CreditcellError("Select a cell in the table first.")
        return Area.parse(self._selected)[:2]

    @cached_property
    def book(self) -> OpenBook:
        """The workbook as it stands, with its formulas calculated even if calculation is manual."""
        self.macro("Calculate")
        return OpenBook(self.workbook, self.macro)

    @property
    def where(self) -> str:
        """The selected cell, as `find_table` takes it."""
        return Area.at(*self.cell).on(self.sheet)

    def apply(self, change: Change, first_step: Callable[[], object] = lambda: None) -> str:
        """Make a feature's edits, and return what to tell the user.

        `first_step` is taken once nothing is left to refuse.
        """
        # On macOS the user can go on working, and even sort the rows, while Python does.
        if sys.platform == "darwin" and (changed := self.book.changed_sheets()):
            raise CreditcellError(
                f"Sheet {quoted(changed[0])} was changed meanwhile, so nothing was written: "
                "click again."
            )
        self.progress("writing")
        writer = Writer(self.workbook, self.macro)
        writer.check(change.edits)
        first_step()
        writer.apply(change.edits)
        vars(self).pop("book", None)
        return "\n".join([*change.lines, *writer.remarks])

    def progress(self, text: str) -> None:
        self.app.status_bar = f"creditcell: {text}"

    def show(self, sheet: str) -> None:
        self.macro("Show", self.workbook.name, sheet)

    def open(self, path: Path) -> None:
        self.app.books.open(str(path))

    def save_copy(self, path: Path) -> None:
        """Save the workbook as it stands, in its own format. The open one keeps its name."""
        self.macro("SaveCopy", self.workbook.name, str(path))


def press(name: str, workbook: Any) -> None:
    dialogs = Dialogs(workbook.app)
    try:
        if name not in buttons() or dialogs.macro("Version") != __version__:
            raise CreditcellError(
                "The add-in is from another release of creditcell: quit Excel, and run "
                "creditcell install again."
            )
        with _status_cleared(workbook.app):
            message = buttons()[name].act(Press(workbook))
    except CancelledError:
        return
    except Exception as error:
        dialogs.tell(plain_message(error), problem=True)
    else:
        if message:
            dialogs.tell(message)


@contextmanager
def _status_cleared(app: Any) -> Iterator[None]:
    try:
        yield
    finally:
        app.status_bar = False
