"""A stand-in for Excel on Windows, with the add-in loaded.

pyOpenVBA plays Excel: its object model, its formula engine, and its interpreter, which runs the
VBA of the built .xlam. From there a call takes xlwings' real `CallUDF`, `call_udf` and `Range`
code. Only the DLL and pywin32 are faked.
"""

import tempfile
from functools import cache
from pathlib import Path

from pyopenvba import ExcelFile
from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.interpreter._objects import VBAObject, method
from pyopenvba.interpreter._values import MISSING

from creditcell_addin.excel import xlam
from creditcell_addin.excel.binding import this_python
from creditcell_addin.excel.error_values import with_errors
from fake_excel import members  # noqa: F401
from fake_excel.com import Com, to_python, to_vba
from fake_excel.user import User
from fake_excel.windows import xlwings_for_windows

xlwings = xlwings_for_windows()

_DLL = """
Public Dll As Object
Public Function LoadLibraryW(ByVal file As Variant) As Long
    LoadLibraryW = 1
End Function
Public Function StrPtr(ByVal text As String) As String
    StrPtr = text
End Function
Public Function XLPyDLLActivateAuto(ByRef server, ByVal commandLine, ByVal mode) As Long
    If Dll.Starts(commandLine) Then
        Set server = Dll
    Else
        server = "Python process exited."
        XLPyDLLActivateAuto = -1
    End If
End Function
"""


class _Server(VBAObject):
    def __init__(self, log):
        self.log, self.commands, self.starts = log, [], True

    @method
    def Starts(self, command):
        self.commands.append(command)
        return self.starts

    @method
    def CallUDF(self, *sent):
        reply = xlwings.com_server.XLPython().CallUDF(*(to_python(x, self.log) for x in sent))
        assert not isinstance(reply, tuple), "pywin32 takes a tuple for output arguments."
        return to_vba(reply)


@cache
def addin_sources():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "creditcell.xlam")
        path.write_bytes(xlam.build(this_python()))
        with ExcelFile(path) as addin:
            return addin.vba_modules()


class Excel:
    """Excel with one workbook open: the file at `path`, or a new one that was never saved."""

    def __init__(self, path=None):
        self.host = ExcelApplication()
        self.host.add_workbook().name = "creditcell.xlam"
        application = self.host.application
        application.callers, application.help = [], {}
        self.trips = []
        """Each member of Excel that Python has reached, such as "Range.Value=" for a write."""
        self.server = _Server(self.trips)
        for name, source in addin_sources().items():
            if name != "Sheet2":
                self.host.add_module(
                    source.replace("WithEvents ", ""), name=name
                ).parsed.declares.clear()
        dll = self.host.add_module(_DLL, name="FakeDll")
        dll.initialise()
        dll.variables["dll"].value = self.server
        self.workbook = self.host.open_workbook(path) if path else self.host.add_workbook()
        self.api = Com(self.workbook, [])
        """The workbook's COM object, for a test to use as a user would."""

    @property
    def book(self):
        """The workbook as xlwings has it."""
        return xlwings.Book(impl=xlwings._xlwindows.Book(Com(self.workbook, self.trips)))

    def write(self, address, rows):
        """Type rows of values, from a cell such as "Loans!B2". A missing sheet is added."""
        sheet, _, cell = address.rpartition("!")
        if sheet and sheet not in self.sheets:
            self.api.Sheets.Add(After=self.api.Sheets(len(self.sheets))).Name = sheet
        first = (self.api.Sheets(sheet) if sheet else self.api.ActiveSheet).Range(cell)
        first.GetResize(len(rows), len(rows[0])).Value = _as_cells(rows)

    def read(self, address):
        """Rows of values, of a range such as "Loans!A1:C9" or of a whole sheet from A1."""
        sheet, _, cells = address.partition("!")
        sheet = self.api.Sheets(sheet)
        return _rows(sheet.Range(cells) if cells else sheet.Range("A1", sheet.UsedRange))

    def evaluate(self, formula):
        """The rows that a formula spills, on a sheet that is removed afterwards."""
        active = self.api.ActiveSheet
        scratch = self.api.Sheets.Add()
        cell = scratch.Range("A1")
        cell.Formula2 = formula
        rows = _rows(cell.SpillingToRange if cell.HasSpill else cell)
        scratch.Delete()
        active.Activate()
        return rows

    def call(self, name, *arguments):
        """The rows that a function returns for values or lists of rows. `...` leaves one out."""
        sent = [MISSING if each is ... else to_vba(_as_cells(each)) for each in arguments]
        return _block(to_python(self.host.interpreter.run(name, sent), []))

    def press(self, button, *answers, at=None):
        """Press a button with the cell `at` selected, and return the last message shown.

        `answers` go to the questions in turn: text, a path, True for Yes, or `...` to take what is
        suggested. A question beyond them is cancelled. `self.dialogs` then holds the text of every
        question and message.
        """
        if at:
            sheet, _, cell = at.partition("!")
            self.api.Sheets(sheet).Activate()
            self.api.Sheets(sheet).Range(cell or "A1").Select()
        self.host.application.user = user = User(answers)
        interpreter = self.host.interpreter
        interpreter.ask_for_input, interpreter.show_message = user.input_box, user.message_box
        self.host.run(f"Creditcell_{button}")
        self.dialogs = user.seen
        return self.dialogs[-1] if self.dialogs else None

    def event(self, name, *arguments):
        """Raise one of Excel's application events, such as "WorkbookOpen", in the add-in."""
        interpreter = self.host.interpreter
        module = interpreter.module("ThisWorkbook")
        handler = module.procedure(f"host_{name}")
        interpreter.call(handler, module, list(map(to_vba, arguments)), {})

    @property
    def sheets(self):
        return [sheet.name for sheet in self.workbook.sheets_]

    def recorded(self, sheet):
        """What was asked of a sheet's charts, colour rules and page set-up, which are not drawn."""
        return vars(self.workbook.sheet_named(sheet)).get("recorded", [])

    def save(self, path):
        return self.host.save(path, workbook=self.workbook)


def _as_cells(value):
    if isinstance(value, list | tuple):
        return list(map(_as_cells, value))
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, float) and value != value:
        return None
    return float(value) if type(value) is int else value


def _rows(cells):
    return _block(cells.Value)


def _block(value):
    if not isinstance(value, tuple):
        value = (value,)
    return [list(with_errors(row)) for row in (value if isinstance(value[0], tuple) else [value])]
