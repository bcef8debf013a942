"""Excel's error values, as VBA and COM number them."""

from typing import Any

from creditcell.values.cells import CellError

NUMBERS = {
    "#NULL!": 2000, "#DIV/0!": 2007, "#VALUE!": 2015, "#REF!": 2023, "#NAME?": 2029,
    "#NUM!": 2036, "#N/A": 2042, "#GETTING_DATA": 2043, "#SPILL!": 2045, "#CONNECT!": 2046,
    "#BLOCKED!": 2047, "#UNKNOWN!": 2048, "#FIELD!": 2049, "#CALC!": 2050, "#BUSY!": 2051,
}  # fmt: skip
NOT_AVAILABLE = CellError("#N/A")
"""A row or a figure that has no answer."""
REFUSED = CellError("#VALUE!")
"""A call that cannot be answered at all."""

_COM_BASE = 0x800A0000 - 2**32
_BY_COM_CODE = {_COM_BASE + number: CellError(name) for name, number in NUMBERS.items()}


def with_errors(cells: Any) -> Any:
    """COM gives each number as a float, and an error as an int, even one newer than our list.

    >>> with_errors([1.0, -2146826281, -2146826200])
    [1.0, CellError(value='#DIV/0!'), CellError(value='#ERROR!')]
    """
    if int not in set(map(type, cells)):
        return cells
    return [
        _BY_COM_CODE.get(cell, CellError("#ERROR!"))
        if type(cell) is int and _COM_BASE <= cell < _COM_BASE + 2**16
        else cell
        for cell in cells
    ]
