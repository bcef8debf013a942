"""The cell functions. Each is declared once, in any module of this folder.

Its VBA wrapper, help text and reference entry are derived from the declaration. Every module here
is imported before the first cell answers, so each imports its feature inside the function.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from creditcell_addin.excel.discovery import declared_in


@dataclass(frozen=True)
class Parameter:
    name: str
    help: str
    optional: bool


@dataclass(frozen=True)
class CellFunction:
    name: str
    parameters: tuple[Parameter, ...]
    help: str
    """One sentence, which Excel's Insert Function box shows."""
    details: str
    example: str
    calculate: Callable[..., object]
    refusal_as_text: bool

    @property
    def usage(self) -> str:
        names = (f"[{each.name}]" if each.optional else each.name for each in self.parameters)
        return f"{self.name}({', '.join(names)})"


def cell_function(
    example: str, /, *, refusal_as_text: bool = False, **helps: str
) -> Callable[[Callable[..., object]], CellFunction]:
    """Declare a function, given a formula that uses it and a line of help for each argument.

    The Python function takes a `Call`, then an `Argument` for each of the cell's arguments, with
    None as the default of an optional one. It returns a value or a list of rows. Its name, in
    capitals, is the name in Excel, and its docstring is the help text and the reference entry.
    A `CreditcellError` shows as #VALUE!, or as its message if `refusal_as_text`.
    """

    def declare(calculate: Callable[..., object]) -> CellFunction:
        _, *declared = inspect.signature(calculate).parameters.values()
        parameters = tuple(
            Parameter(each.name, helps[each.name], each.default is None) for each in declared
        )
        summary, _, details = (inspect.getdoc(calculate) or "").partition("\n\n")
        name, summary = calculate.__name__.upper(), " ".join(summary.split())
        return CellFunction(name, parameters, summary, details, example, calculate, refusal_as_text)

    return declare


@cache
def cell_functions() -> dict[str, CellFunction]:
    return {function.name: function for function in declared_in(__name__, CellFunction)}
