"""Categories: which spellings are the same one."""

import datetime as dt
import math
import re
import unicodedata
from decimal import Decimal

import numpy as np

from creditcell.values.cells import ERROR_TEXT, is_blank

SPACES = " \t\n\r\u00a0"
_SPACES = re.compile(f"[{SPACES}]+")
_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,15})?")


def read_category(cell: object) -> str | None:
    """A cell's category, tidied: empty for a blank, None if it is unreadable.

    Two categories are the same if they are equal in lower case.

    >>> [read_category(cell) for cell in (" Rent ", 2.0, "2", "2.0", True, "NA", None, "#REF!")]
    ['Rent', '2', '2', '2', 'TRUE', 'NA', '', None]
    """
    if is_blank(cell):
        return ""
    if isinstance(cell, str):
        text = _SPACES.sub(" ", unicodedata.normalize("NFC", cell)).strip(" ")
        if _NUMBER.fullmatch(text):
            return read_category(float(text))
        return None if ERROR_TEXT.fullmatch(text) else text
    if isinstance(cell, bool | np.bool_):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int | np.integer):
        return str(cell)
    if isinstance(cell, float | Decimal | np.floating):
        return f"{float(cell) + 0.0:.15g}" if math.isfinite(cell) else None
    if isinstance(cell, dt.date):
        return cell.isoformat()[:10]
    # The bands of `pandas.cut` are known by name, so that scoring need not import pandas.
    return str(cell) if type(cell).__name__ == "Interval" else None
