"""Dates, held as spreadsheets hold them: days since 30 December 1899."""

import datetime as dt
import re

from creditcell.arrays import Floats
from creditcell.values.cells import AMBIGUOUS, UNREADABLE, Cells, is_blank, read_each
from creditcell.values.numbers import read_number

EPOCH = dt.date(1899, 12, 30)
LAST_DAY = (dt.date.max - EPOCH).days

_MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_TIME = re.compile(r"[ t]\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m|z|[-+]\d\d:?\d\d)?$")
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b")
_SEPARATOR = re.compile(r"[-/., ]+")


def read_dates(cells: Cells, day_first: bool | None) -> Floats:
    """A column's day numbers, with BLANK, UNREADABLE or AMBIGUOUS where a cell has none."""
    return read_each(lambda cell: read_date(cell, day_first), cells)


def read_date(cell: object, day_first: bool | None = None) -> float:
    """One cell's day number. A plain number is taken as one already.

    >>> {read_date(text) for text in ("2024-04-13", "13/04/2024", "Apr 13th, 2024", 20240413)}
    {45395.0}
    >>> read_date("03/04/2024") == AMBIGUOUS
    True
    """
    if isinstance(cell, dt.date) and not is_blank(cell):
        return float(cell.toordinal() - EPOCH.toordinal())
    if isinstance(cell, str) and (days := _readings(cell)):
        if len(set(days.values())) == 1:
            return next(iter(days.values()))
        return AMBIGUOUS if day_first is None else days[day_first]
    number = read_number(cell, ".")
    if 19_000_101 <= number <= 20_991_231:  # Banking systems write 20240413.
        return _readings(f"{number:.9g}").get(True, UNREADABLE) if number % 1 == 0 else UNREADABLE
    return UNREADABLE if number < 0 or number > LAST_DAY else number // 1


def is_date(cell: object) -> bool:
    """Whether a cell can only be meant as a date."""
    if isinstance(cell, str):
        return not cell.strip().isdecimal() and bool(_readings(cell))
    return isinstance(cell, dt.date)


def day_first_of(text: str) -> bool | None:
    """Whether a date's spelling proves that the day comes first, or the month."""
    days = _readings(text)
    return next(iter(days)) if len(days) == 1 else None


def date_of(day: float) -> dt.date:
    return EPOCH + dt.timedelta(days=min(max(day, 0), LAST_DAY))


def _readings(text: str) -> dict[bool, float]:
    """The day number if the day comes first (True) and if the month does, where each is valid."""
    if len(text) > 40:
        return {}
    parts = _SEPARATOR.split(_ORDINAL.sub("", _TIME.sub("", text.strip().lower())))
    named = [
        (place, str(number))
        for place, part in enumerate(parts)
        for number, month in enumerate(_MONTHS, 1)
        if len(part) >= 3 and month.startswith(part)
    ]
    if len(named) == 1:
        place, month = named[0]
        rest = parts[:place] + parts[place + 1 :]
        if len(rest) == 1 and len(rest[0]) in (2, 4):
            rest = ["1", *rest]
        if len(rest) != 2:
            return {}
        day, year = reversed(rest) if len(rest[0]) == 4 else rest
        orders = [(year, month, day)] * 2
    elif len(parts) == 1 and len(parts[0]) == 8 and parts[0][:2] in ("19", "20"):
        orders = [(parts[0][:4], parts[0][4:6], parts[0][6:])] * 2
    elif len(parts) == 2 and re.fullmatch(r"(19|20)\d\d-\d\d", text.strip()):
        orders = [(parts[0], parts[1], "1")] * 2
    elif len(parts) == 3 and len(parts[0]) == 4:
        orders = [(parts[0], parts[1], parts[2])] * 2
    elif len(parts) == 3:
        orders = [(parts[2], parts[1], parts[0]), (parts[2], parts[0], parts[1])]
    else:
        return {}
    days = {first: _day_number(*order) for first, order in zip((True, False), orders)}
    return {first: day for first, day in days.items() if day is not None}


def _day_number(year: str, month: str, day: str) -> float | None:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return None
    try:
        # Two-digit years turn at 2029, as they do in Excel.
        century = 0 if len(year) == 4 else 2000 if int(year) < 30 else 1900
        return float((dt.date(century + int(year), int(month), int(day)) - EPOCH).days)
    except ValueError:
        return None
