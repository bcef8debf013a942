"""Writing formulas.

This package writes them as Excel shows them, with variables in lower case and its own names
starting with `_cc_`. `stored` adds the prefixes that they carry in a file.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

from creditcell.errors import CreditcellError
from creditcell_addin.sheets.book import text_formula
from creditcell_addin.sheets.page import Formula

LONGEST = 8192
OURS = "_cc_"

Then = Callable[[str], str]
"""Writes the rest of a formula, given the expression for a value."""
Bind = Callable[[str, str, Then], str]
Names = dict[str, str]
"""Defined names, each with its formula."""

_NEWER = frozenset(
    {
        "DROP", "HSTACK", "ISOMITTED", "LAMBDA", "LET", "MAP", "NUMBERVALUE", "REDUCE", "SEQUENCE",
        "SHEET", "SORTBY", "TAKE", "TEXTAFTER", "TEXTBEFORE", "VSTACK", "XMATCH",
    }
)  # fmt: skip
_PIECE = re.compile(
    r"""(?P<literal>"[^"]*"|'[^']*'|[\w.]+!)|\[(?P<optional>\w+)\]|(?P<word>[A-Za-z_][\w.]*)|\s+"""
)


def stored(text: str) -> str:
    """A formula as a workbook file holds it, without the spaces that lay it out here.

    >>> stored('LAMBDA(x, [y], _cc_f(x & " y"))')
    '_xlfn.LAMBDA(_xlpm.x,_xlop.y,_cc_f(_xlpm.x&" y"))'
    """
    written = _PIECE.sub(_prefixed, text)
    if len(written) > LONGEST:
        raise CreditcellError(
            f"This model needs a formula of {len(written):,} characters, and Excel allows "
            f"{LONGEST:,}: train it with fewer inputs (--max-inputs)."
        )
    return written


def formula(text: str, value: Any) -> Formula:
    return Formula(stored(text), value)


def _prefixed(piece: re.Match[str]) -> str:
    if piece["optional"]:
        return f"_xlop.{piece['optional']}"
    word = piece["word"]
    if not word:
        return piece["literal"] or ""
    if word in _NEWER:
        return f"_xlfn.{word}"
    return f"_xlpm.{word}" if word.islower() and not word.startswith(OURS) else word


def texts(words: Iterable[str]) -> str:
    return "{" + ",".join(map(text_formula, words)) + "}"


def named(name: str, expression: str, then: Then) -> str:
    """Work a value out once, under a name."""
    return f"LET({name}, {expression}, {then(name)})"


def repeated(name: str, expression: str, then: Then) -> str:
    """Work a value out wherever it is used, for spreadsheets that have no LET."""
    return then(expression)


def signs(number: str, cells: str, many: bool = False) -> str:
    """Whether a number is below (-1), at (0) or above (1) each of some cells, to the last bit.

    Spreadsheets take numbers that agree to about 15 digits as equal, which would put 0.7 - 0.4 on
    the other side of an edge at 0.3 than Python does. The sign of a difference is exact, provided
    in LibreOffice that it is taken over an array. `many` says that a name stands for one.
    """
    return f"SIGN({number} - {cells}{'' if many or ':' in cells else '*{1}'})"


def for_each_input(function: str, count: int, argument: str = "INDEX(values, {}, 1)") -> str:
    """A column of the answers of `function_1`, `function_2` and so on.

    >>> for_each_input("f", 2, "x{}")
    'VSTACK(f_1(x1), f_2(x2))'
    """
    calls = (f"{function}_{number}({argument.format(number)})" for number in range(1, count + 1))
    return f"VSTACK({', '.join(calls)})"
