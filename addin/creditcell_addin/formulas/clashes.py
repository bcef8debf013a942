"""What in a workbook would be broken by the names that embedding defines."""

import re
from collections.abc import Collection, Iterator

from creditcell.errors import CreditcellError
from creditcell.wording import listed
from creditcell_addin.formulas.functions import HELP
from creditcell_addin.formulas.syntax import OURS
from creditcell_addin.lending.workbook_model import NAME as MODEL_CELL
from creditcell_addin.lending.workbook_model import has_embedded
from creditcell_addin.sheets.addresses import MOST_COLUMNS, MOST_ROWS, Area, address
from creditcell_addin.sheets.book import Book, name_formula
from creditcell_addin.sheets.marks import own_sheets

_MOST_ARGUMENTS = dict.fromkeys(HELP, 2) | {"CREDIT_DECISION": 3, "CREDIT_NOWC": 5}
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_CALL = re.compile(r"(!|\b_XL\w+\.)?\b(CREDIT_\w+)\(")
_WHOLE_SHEET = Area(0, 0, MOST_ROWS, MOST_COLUMNS)


def is_ours(book: Book, name: str) -> bool:
    """Each of our functions calls another of ours, and our other names have no use elsewhere."""
    text = name_formula(book, name)
    return text is not None and has_embedded(book) and (name not in HELP or OURS in text)


def refuse_taken_names(book: Book, names: Collection[str]) -> None:
    wanted = {name.lower(): name for name in names}
    tables = [table.name for sheet in book.sheets for table in book.layout(sheet).tables]
    clashes = [name for name in tables if name.lower() in wanted]
    for name in book.names:
        sheet, _, bare = name.rpartition("!")
        own = wanted.get(bare.lower())
        # Excel gives a copied sheet its own copies of the names that point into it.
        if own and (own in HELP if sheet else not is_ours(book, own)):
            clashes.append(name)
    if clashes:
        raise CreditcellError(
            f"The workbook has its own {listed(clashes)}, and the formulas need "
            f"{'that name' if len(clashes) == 1 else 'those names'}: rename yours in the Name "
            "Manager."
        )


def addin_remarks(book: Book, names: Collection[str]) -> list[str]:
    """Says which cells go on calling the add-in, and refuses a call that would stop working."""
    cells = []
    for cell, function, arguments, of_addin in _calls(book):
        if of_addin or function not in names:
            cells.append(cell)
        elif len(arguments) > _MOST_ARGUMENTS[function] or MODEL_CELL.upper() in arguments:
            raise CreditcellError(
                f"{cell} gives {function} a model, and the embedded {function} takes none: "
                "remove that argument, or embed classic formulas."
            )
    places = listed(list(dict.fromkeys(cells)), most=3)
    return [f"The add-in is still needed by your formulas in {places}."] if cells else []


def _calls(book: Book) -> Iterator[tuple[str, str, list[str], bool]]:
    """Each call's cell, function and arguments, and whether Excel has tied it to the add-in."""
    ours = own_sheets(book)
    for sheet in (sheet for sheet in book.sheets if sheet not in ours):
        for place, text in book.formulas(sheet, _WHOLE_SHEET).items():
            if "CREDIT_" in (text := text.upper()):
                text = _QUOTED.sub("", text)
                for call in _CALL.finditer(text):
                    cell = f"{sheet}!{address(*place)}"
                    yield cell, call[2], _arguments(text[call.end() :]), bool(call[1])


def _arguments(text: str) -> list[str]:
    """Those of the call whose opening bracket comes just before the text.

    >>> _arguments("F(1,2), {3,4},)+G(5,6)")
    ['F(1,2)', '{3,4}', '']
    """
    arguments, depth = [""], 0
    for sign in text:
        depth += (sign in "([{") - (sign in ")]}")
        if depth < 0:
            break
        if sign == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += sign
    return [argument.strip() for argument in arguments]
