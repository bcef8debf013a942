"""The members of Excel's object model that the add-in uses and pyOpenVBA lacks."""

import inspect
import os
from pathlib import Path

from pyopenvba.apps.excel import _model as model
from pyopenvba.apps.excel._engine_book import scalar
from pyopenvba.apps.excel._io import save_workbook
from pyopenvba.apps.excel._tables import ListObject
from pyopenvba.formula._calc import evaluator, nodes, values
from pyopenvba.interpreter import _values as vba
from pyopenvba.interpreter._inventory import member_exists
from pyopenvba.interpreter._objects import MemberSpec

from fake_excel.com import to_vba
from fake_excel.recorder import Recorder

ERRORS = {"#N/A": 2042, "#VALUE!": 2015, "#DIV/0!": 2007, "#REF!": 2023, "#NUM!": 2036}


def adds(owner, kind="property"):
    """Add or replace a member, which Excel's type library must list for that class."""

    def add(getter):
        name, code = getter.__name__, getter.__code__
        known = name.lower() in owner._vba_members
        assert known or member_exists(owner.vba_type_name, name, "excel"), name
        parameters = code.co_varnames[1 : code.co_argcount]
        varargs = bool(code.co_flags & inspect.CO_VARARGS)
        owner._vba_members[name.lower()] = MemberSpec(
            name, kind, getter, parameters=parameters, varargs=varargs
        )

    return add


@adds(model.Application)
def Caller(application):
    return application.callers[-1] if application.callers else vba.VBAErrorValue(2023)


@adds(model.Application)
def Hwnd(application):
    return vba.VBAInt(1)


@adds(model.Application, "method")
def CalculateFull(application):
    for book in application.workbooks_.books:
        book.calculator.rebuild()
    return application.Calculate()


@adds(model.Application, "method")
def GetOpenFilename(application, FileFilter, FilterIndex, Title):
    return application.user.input_box(Title, "", "") or False


@adds(model.Application, "method")
def MacroOptions(application, Macro, Description, Category, ArgumentDescriptions):
    application.help[Macro] = Description, ArgumentDescriptions.items
    return vba.EMPTY


@adds(model.Workbook, "method")
def SaveCopyAs(book, Filename):
    save_workbook(book, Path(Filename))
    return vba.EMPTY


@adds(model.Range, "method")
def Dirty(cells):
    for place in cells.cell_positions():
        cells.sheet.cell(*place, create=True).stale = True
    return vba.EMPTY


@adds(ListObject)
def AutoFilter(table):
    return vba.NOTHING


@adds(model.Range)
def FormatConditions(cells):
    return _recorder(cells.sheet, "FormatConditions", cells.vba_get("Address"))


@adds(model.Worksheet)
def ChartObjects(sheet):
    return _recorder(sheet, "ChartObjects")


@adds(model.Worksheet)
def PageSetup(sheet):
    return _recorder(sheet, "PageSetup")


@adds(model.Workbook)
def FullName(book):
    return (
        f"{book.path}{'/' if '://' in book.path else os.sep}{book.name}" if book.path else book.name
    )


@adds(model.Workbooks, "method")
def Open(books, *given, load=model.Workbooks.Open):
    return load(books, given[0])


def _resize(table, cells, resize=ListObject._vba_members["resize"].getter):
    totals, table.table.totals = table.table.totals, False
    try:
        return resize(table, cells)
    finally:
        table.table.totals = totals


def _recorder(sheet, kind, *arguments):
    return Recorder(kind, vars(sheet).setdefault("recorded", []), arguments)


def _argument(context, node):
    if isinstance(node, nodes.Missing):
        return vba.MISSING
    value = context.evaluate_array(node)
    if isinstance(value, values.Reference):
        areas = [model.Area(a.top, a.left, a.bottom, a.right, a.sheet) for a in value.areas]
        return model.Range(context.book.book.sheet_named(areas[0].sheet), areas)
    if not isinstance(value, values.Array):
        return _constant(value)
    cells = [_constant(value.at(r, c)) for c in range(value.width) for r in range(value.height)]
    bounds = [(1, value.height), (1, value.width)]
    return vba.VBAArray(bounds[value.height == 1 :], items=cells)


def _constant(value):
    if isinstance(value, values.CellError):
        return vba.VBAErrorValue(ERRORS[value.code])
    return to_vba(None if isinstance(value, values.Empty) else value)


def _result(value):
    if not isinstance(value, vba.VBAArray):
        return scalar(value)
    cells = list(map(scalar, value.items))
    height = 1 if value.dimensions == 1 else value.bounds[0][1] - value.bounds[0][0] + 1
    return values.Array([cells[row::height] for row in range(height)])


def _call(context, node, built_in=evaluator.Context._call):
    """Let a formula call a VBA function, unless the workbook has a name like it."""
    book = getattr(context.book, "book", None)
    application = getattr(book, "application", None)
    if (
        not hasattr(application, "callers")
        or not application.interpreter.module("Formulas").procedure(node.function)
        or context.book.defined_name(node.function, None)
    ):
        return built_in(context, node)
    arguments = [_argument(context, each) for each in node.args]
    sheet = book.sheet_named(context.sheet)
    application.callers.append(sheet.vba_get("Cells", [context.row, context.column]))
    try:
        return _result(application.interpreter.run(node.function, arguments))
    finally:
        application.callers.pop()


def _run(application, Macro, *arguments):
    return application.interpreter.run(Macro.removeprefix("creditcell.xlam!"), list(arguments))


ListObject._vba_members["resize"].getter = _resize
evaluator.Context._call = _call
model.Application._vba_members["run"].getter = _run
