"""Making a feature's edits in a workbook that is open in Excel."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from creditcell.errors import CreditcellError
from creditcell.wording import quoted
from creditcell_addin.excel.blocks import cells_of
from creditcell_addin.excel.column_writer import write_columns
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

    def apply(self, edits: Sequence[Edit]) -> None:
        """Excel's settings are put back, and every formula is recalculated, whatever happens."""
        try:
            with self.workbook.app.properties(**_QUIET):
                self._apply(edits)
        finally:
            self.macro("Recalculate")

    def _apply(self, edits: Sequence[Edit]) -> None:
        showing = self.workbook.sheets.active.name
        pages = [edit for edit in edits if isinstance(edit, PutPage)]
        # A name needs its sheet, and a formula needs its names.
        sheets = [self._sheet_for(edit.page.name) for edit in pages]
        for edit in edits:
            if isinstance(edit, DefineName):
                self._define(edit)
        for sheet, edit in zip(sheets, pages):
            self.macro("Show", self.name, edit.page.name)
            self.macro("ClearSheet", self.name, edit.page.name)
            self.remarks += write_page(sheet, edit.page, self.macro)
            showing = edit.page.name if edit.activate else showing
        on_sheets = [edit for edit in edits if not isinstance(edit, PutPage | DefineName)]
        for name in dict.fromkeys(edit.sheet for edit in on_sheets):
            with self._unfiltered(name):
                self._change(name, [edit for edit in on_sheets if edit.sheet == name])
        self.macro("Show", self.name, showing)

    def _sheet_for(self, name: str) -> Any:
        sheets = self.workbook.sheets
        if name in self.workbook.sheet_names:
            return sheets[name]
        if self.macro("IsLocked", self.name):
            raise CreditcellError(
                f"Sheet {quoted(name)} cannot be added: on the Review tab, turn off Protect "
                "Workbook, and click again."
            )
        return sheets.add(name, after=sheets[len(sheets) - 1])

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
        write_columns(sheet, [edit for edit in edits if isinstance(edit, PutColumn)])
        for edit in edits:
            if isinstance(edit, ResizeFilter):
                self.macro("SetFilter", self.name, name, edit.area.fixed)

    @contextmanager
    def _unfiltered(self, sheet: str) -> Iterator[None]:
        self.macro("LiftFilters", self.name, sheet)
        try:
            yield
        finally:
            if self.macro("RestoreFilters"):
                self.remarks.append(f"A filter on {quoted(sheet)} was cleared: set it again.")
