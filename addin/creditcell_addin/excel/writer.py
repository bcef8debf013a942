"""Making a feature's edits in a workbook that is open in Excel."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from creditcell.errors import CreditcellError
from creditcell.wording import quoted
from creditcell_addin.excel.blocks import cells_of
from creditcell_addin.excel.column_writer import write_columns
from creditcell_addin.excel.failures import plain_message
from creditcell_addin.excel.open_book import hidden_sheets
from creditcell_addin.excel.page_writer import write_page
from creditcell_addin.sheets.edits import (
    DefineName,
    Edit,
    PutColumn,
    PutPage,
    ResizeFilter,
    ResizeTable,
)

_QUIET = {
    "screen_updating": False,
    "enable_events": False,
    "display_alerts": False,
    "calculation": "manual",
}


class Writer:
    def __init__(self, workbook: Any, macro: Callable[..., Any]) -> None:
        self.workbook = workbook
        self.name: str = workbook.name
        self.macro = macro
        self.remarks: list[str] = []

    def check(self, edits: Sequence[Edit]) -> None:
        """Refuse before the first change, since Excel cannot undo any."""
        pages = [edit.page.name for edit in edits if isinstance(edit, PutPage)]
        if pages and self.macro("IsLocked", self.name):
            showing = set(self.workbook.sheet_names) - hidden_sheets(self.workbook)
            if absent := [name for name in pages if name not in showing]:
                raise CreditcellError(
                    f"Sheet {quoted(absent[0])} cannot be written: on the Review tab, turn off "
                    "Protect Workbook, and click again."
                )

    def apply(self, edits: Sequence[Edit]) -> None:
        """Excel's settings are put back, and every formula is recalculated, whatever happens."""
        with self.workbook.app.properties(**_QUIET):
            try:
                self._apply(edits)
            except Exception as error:
                raise CreditcellError(
                    f"{plain_message(error)}\n\nSome results may have been written and others not: "
                    "click again before you rely on them."
                ) from error
            finally:
                self.macro("Recalculate")

    def _apply(self, edits: Sequence[Edit]) -> None:
        showing = self.workbook.sheets.active.name
        self.macro("Show", self.name, showing)
        pages = [edit for edit in edits if isinstance(edit, PutPage)]
        hidden = hidden_sheets(self.workbook) if pages else frozenset()
        # A name needs its sheet, and a formula needs its names.
        for name in dict.fromkeys(edit.page.name for edit in pages):
            if name not in self.workbook.sheet_names:
                self.macro("AddSheet", self.name, name)
        for edit in edits:
            if isinstance(edit, DefineName):
                self._define(edit)
        for edit in pages:
            name = edit.page.name
            self.macro("Show", self.name, name)
            self.macro("ClearSheet")
            self.remarks += write_page(self.workbook.sheets[name], edit.page, self.macro)
            if edit.activate:
                showing = name
            elif edit.page.hidden or name in hidden:
                self.macro("Hide")
        on_sheets = [edit for edit in edits if not isinstance(edit, PutPage | DefineName)]
        for name in dict.fromkeys(edit.sheet for edit in on_sheets):
            self.macro("WorkOn", self.name, name)
            with self._unfiltered(name):
                self._change(name, [edit for edit in on_sheets if edit.sheet == name])
        self.macro("Show", self.name, showing)

    def _define(self, edit: DefineName) -> None:
        if edit.formula is None:
            self.macro("DeleteName", self.name, edit.name)
        else:
            formula = "=" + edit.formula
            self.macro("DefineName", self.name, edit.name, formula, not edit.hidden, edit.comment)

    def _change(self, name: str, edits: Sequence[PutColumn | ResizeTable | ResizeFilter]) -> None:
        sheet = self.workbook.sheets[name]
        for edit in edits:
            if isinstance(edit, ResizeTable):
                sheet.tables[edit.name].resize(cells_of(sheet, edit.area))
        write_columns(sheet, [edit for edit in edits if isinstance(edit, PutColumn)], self.macro)
        for edit in edits:
            if isinstance(edit, ResizeFilter):
                self.macro("SetFilter", edit.area.fixed)

    @contextmanager
    def _unfiltered(self, sheet: str) -> Iterator[None]:
        self.macro("LiftFilters")
        try:
            yield
        finally:
            if self.macro("RestoreFilters"):
                self.remarks.append(f"A filter on {quoted(sheet)} was cleared: set it again.")
