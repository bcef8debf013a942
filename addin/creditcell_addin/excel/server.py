"""The module that xlwings' `call_udf` calls into: each cell function by its name, and `press`."""

from collections.abc import Callable
from functools import cache, partial
from itertools import zip_longest
from typing import Any

import xlwings

from creditcell_addin.excel.answers import answer_of
from creditcell_addin.excel.arguments import Argument
from creditcell_addin.excel.call import Call
from creditcell_addin.excel.error_values import REFUSED
from creditcell_addin.excel.failures import last_refusal, plain_message
from creditcell_addin.excel.functions import CellFunction, cell_functions


@cache
def __getattr__(name: str) -> object:
    if name == "press":
        return _exposed(_press)
    if name not in cell_functions():
        raise AttributeError(f"creditcell has no function {name}: run creditcell install again.")
    return _exposed(partial(_calculate, cell_functions()[name]))


def _exposed(respond: Callable[..., object]) -> object:
    # xlwings' own converters visit every cell, and make an error cell look like a blank.
    @xlwings.func
    @xlwings.arg("*sent", "raw")
    @xlwings.ret("raw")
    def exposed(*sent):  # type: ignore[no-untyped-def]  # xlwings takes a hint for a converter.
        return list(answer_of(respond(*sent)))

    return exposed


def _calculate(function: CellFunction, *sent: Any) -> object:
    """VBA sends the formula's arguments, and after them what it knows of the workbook."""
    count = len(function.parameters)
    *workbook, places = sent[count] if len(sent) > count else ((),)
    try:
        arguments = [
            None
            if parameter.optional and value is None and place is None
            else Argument(parameter.name, value, place)
            for parameter, value, place in zip_longest(function.parameters, sent[:count], places)
        ]
        return function.calculate(Call(*workbook), *arguments)
    except Exception as error:
        last_refusal[:] = [plain_message(error)]
        return last_refusal[0] if function.refusal_as_text else REFUSED


def _press(name: str, workbook: Any) -> None:
    from creditcell_addin.excel.press import press

    press(name, xlwings.Book(impl=xlwings._xlwindows.Book(workbook)))
