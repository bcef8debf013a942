"""Numbers as people and programs write them."""

import datetime as dt
import math
import re
from decimal import Decimal
from typing import Literal

import numpy as np

from creditcell.arrays import Floats
from creditcell.values.cells import (
    AMBIGUOUS,
    BLANK,
    BLANK_WORDS,
    UNREADABLE,
    Cells,
    Coded,
    as_array,
    floats_among,
    is_blank,
    read_each,
)

DecimalMark = Literal[".", ","]

_PLAIN_TYPES = frozenset({float, int, type(None), Decimal})
_NUMBER_TYPES = (int, float, Decimal, np.integer, np.floating)
_CURRENCY = re.compile(
    r"(?:US|AU|CA|NZ|HK|NT|[ACRS])?\$|[€£¥₹₩₽₺₦₱฿₪₫]"
    r"|(?<![a-z])(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|INR|CNY|HKD|SGD|SEK|NOK|DKK|PLN|CZK|HUF|ZAR"
    r"|BRL|MXN|AED|KES|NGN|Rs\.?|kr\.?|zł|Kč)(?![a-z])",
    re.IGNORECASE,
)
_SPELLINGS = str.maketrans("−–－．，％\u00a0\u202f\u2009’'", "---.,%     ")
_SIGNED = re.compile(
    r"(?P<open>\()? *(?P<sign>[-+])? *(?P<digits>[\d.,][\d., ]*?)(?:e(?P<power>[-+]?\d{1,3}))?"
    r" *(?:(?P<percent>%)|[x×])? *(?P<minus>-)?(?(open)\))",
    re.IGNORECASE,
)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
# Thousands come in threes, or in India in twos before the last three.
_WHOLE = r"(?P<whole>\d*|[1-9]\d{0,2}(?P<group>[%s ])(?:(?:\d{3}(?P=group))*|(?:\d\d,)*)\d{3})"
_WRITTEN_WITH: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(_WHOLE % "," + r"(?:\.(?P<fraction>\d*))?"),
    ",": re.compile(_WHOLE % "." + r"(?:,(?P<fraction>\d*))?"),
}


def read_numbers(cells: Cells, decimal: DecimalMark | None) -> Floats:
    """A column's numbers, with BLANK, UNREADABLE or AMBIGUOUS where a cell has none."""
    if isinstance(cells, Coded):
        return read_numbers(cells.values, decimal).take(cells.places)
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "fiu":
        numbers = cells.astype(float)
    elif _PLAIN_TYPES.issuperset(map(type, cells)):
        try:
            numbers = np.array(cells, dtype=float)
        except OverflowError:
            return read_each(read_number, cells)
    elif len(cells) > 1000 and (floats := floats_among(cells)).any():
        mixed, numbers = as_array(cells), np.empty(len(cells))
        numbers[floats] = read_numbers(mixed[floats].astype(float), decimal)
        numbers[~floats] = read_numbers(mixed[~floats], decimal)
        return numbers
    else:
        return read_each(lambda cell: read_number(cell, decimal), cells)
    numbers[numbers == AMBIGUOUS] = UNREADABLE
    return numbers


def read_number(cell: object, decimal: DecimalMark | None = None) -> float:
    """One cell's number. `decimal` is consulted only where the text can be read both ways.

    >>> [read_number(text) for text in ("12.5%", "$1,200", "(300)", "1 200,50")]
    [0.125, 1200.0, -300.0, 1200.5]
    >>> read_number("1,200", "."), read_number("1,200", ","), read_number("1,200") == AMBIGUOUS
    (1200.0, 1.2, True)
    """
    if isinstance(cell, str):
        return _read_text(cell.strip(), decimal)
    if isinstance(cell, _NUMBER_TYPES) and not isinstance(cell, bool):
        number = float(Decimal(cell) if type(cell) is int else cell)  # An int can overflow.
        return UNREADABLE if math.isinf(number) else number
    if isinstance(cell, dt.timedelta):  # In days, as a spreadsheet holds it.
        return cell / dt.timedelta(days=1)
    return BLANK if is_blank(cell) else UNREADABLE


def decimal_mark_of(text: str) -> DecimalMark | None:
    """The decimal mark that a number's spelling proves, if it proves one."""
    signed = _SIGNED.fullmatch(_CURRENCY.sub("", text).translate(_SPELLINGS).strip())
    if not signed:
        return None
    digits = signed["digits"]
    marks = [mark for mark, pattern in _WRITTEN_WITH.items() if pattern.fullmatch(digits)]
    return marks[0] if len(marks) == 1 else None


def _read_text(text: str, decimal: DecimalMark | None) -> float:
    if text.removeprefix("-").replace(".", "", 1).isdecimal() and (
        decimal == "." or text[-4:-3] != "."
    ):
        return read_number(float(text))
    bare, currencies = _CURRENCY.subn("", text)
    bare = bare.translate(_SPELLINGS).strip()
    if bare.lower() in BLANK_WORDS and (bare or not currencies):
        return BLANK
    signed = _SIGNED.fullmatch(bare) if len(bare) < 64 and currencies < 2 else None
    if not signed or sum(map(bool, signed.group("open", "sign", "minus"))) > 1:
        return UNREADABLE

    marks = list(_WRITTEN_WITH)
    if either := _EITHER_WAY.fullmatch(signed["digits"]):
        if signed["power"] or (signed["percent"] and not decimal):
            decimal = "." if either[1] == "." else ","
        elif currencies and (either[1] == "," or not decimal):  # Money has no third decimal.
            decimal = "," if either[1] == "." else "."
        if not decimal:
            return AMBIGUOUS
        marks = [decimal]

    for mark in marks:
        parts = _WRITTEN_WITH[mark].fullmatch(signed["digits"])
        if parts and (parts["whole"] or parts["fraction"]):
            sign = "-" if signed["open"] or signed["minus"] or signed["sign"] == "-" else ""
            whole = re.sub(r"\D", "", parts["whole"])
            # Moving the exponent gives the very number that "0.011" gives; dividing does not.
            power = int(signed["power"] or 0) - (2 if signed["percent"] else 0)
            return read_number(float(f"{sign}0{whole}.{parts['fraction'] or 0}e{power}"))
    return UNREADABLE


def as_written(singles: Floats) -> Floats:
    """The shortest decimal that gives each 32-bit float, as a 64-bit one.

    >>> as_written(np.array([0.011, 3e-20], dtype=np.float32)).tolist()
    [0.011, 3e-20]
    """
    wide = singles.astype(float)
    left = np.flatnonzero(np.isfinite(wide) & (wide != 0))
    size = np.floor(np.log10(np.abs(wide[left]))).astype(int)
    far = (size < -13) | (size > 5)
    wide[left[far]] = singles[left[far]].astype(str).astype(float)
    left, scale = left[~far], (10.0 ** np.arange(19))[5 - size[~far]]
    for _ in range(4):  # Six to nine digits.
        tried = np.rint(wide[left] * scale) / scale
        same = tried.astype(np.float32) == singles[left]
        wide[left[same]] = tried[same]
        left, scale = left[~same], scale[~same] * 10
    return wide
