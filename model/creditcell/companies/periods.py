"""Which financial year a heading names, and whether it is a whole, actual year."""

import calendar
import datetime as dt
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from creditcell.errors import CreditcellError
from creditcell.values.cells import is_blank
from creditcell.values.dates import date_of, read_date
from creditcell.values.numbers import read_number
from creditcell.wording import quoted

_FIRST_YEAR, _LAST_YEAR = 1950, 2100
_MONTHS = [name.lower() for name in calendar.month_name[1:]]
_MONTH = r"\b(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + r"|sept)(?![a-z])"
_PLAIN = str.maketrans("_’", " '")
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"(?:\b{_DAY}[-/. ]*)?{_MONTH}[-/., ']*(?:{_DAY}[, ]+)?(?:\d{{4}}|\d\d)(?!\d)"
    r"|\b\d{4}[-/.]\d\d?[-/.]\d\d?|\b\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)\b"
)
_FROM_MONTH = re.compile(
    rf"(?:\b{_DAY} )?({_MONTH})(?: \d\b)? ?(?:[-–—]|to|through|thru) ?(?=(?:{_DAY} )?{_MONTH})"
)
_SPAN = re.compile(r"(?<!\d)((?:19|20)?\d\d) ?[-/–] ?((?:19|20)?\d\d)(?!\d)")
_MONTH_NUMBER = re.compile(r"\b(?P<m>\d\d?)[-/.](?P<y>\d{4})\b|\b(?P<Y>\d{4})[-/.](?P<M>\d\d)\b")
_YEAR = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?!\d)|(?:[fc]y|ye|q[1-4]|h[12]|[1-4]q)[ '-]*(\d\d)(?!\d)"
)
_NOT_A_YEAR = {
    "the last twelve months": r"\b(?:ltm|ttm|trailing|last (?:twelve|12) months)\b",
    "a forecast": r"\b(?:forecast\w*|fcst|budget\w*|bud|project(?:ed|ions?)|proj|plan(?:ned)?|est"
    r"|estimat\w+|pro ?forma|target|outlook)\b|(?:(?<=\d\d) ?\(?|^\(?)[efpb]\)?$",
    "a quarter": r"\b(?:q[1-4]|[1-4]q)(?![a-z])"
    r"|\b(?:quarter\w*|qtr|(?:three|3)[ -]months?|13 weeks)",
    "part of a year": r"\b(?:h[12]|[12]h|[369]m)(?![a-z])|\b(?:ytd|interim|half|year to date|stub"
    r"|(?:one|two|four|five|six|seven|eight|nine|ten|eleven|[1-9]|1[01])[ -]m(?:on)?ths?"
    r"|(?:26|39) weeks|the month (?:end|of))",
    "more than a year": r"\b(?:1[3-9]|2[0-4]|fifteen|eighteen)[ -]m(?:on)?ths?",
    "a comparison": r"%|\b(?:change|growth|variance|var|vs|yoy|cagr|common size|average)\b",
}
_OF_LENGTH = (
    r"(?:\b(?:number|no|of|in|the|period|year|length|duration|covered|reporting|accounting|trading"
    r"|financial)\b|\W)*"
)
_LENGTH = re.compile(rf"{_OF_LENGTH}(?:months|mths|period length){_OF_LENGTH}")
_AROUND = re.compile(
    r"\b(?:f\.?y|cy|ye|fye|fiscal|financial|years?|yr|period|end(?:ed|ing)?|as|at|of|on|for|the|to"
    r"|twelve|m(?:on)?ths?|weeks?|actuals?|act|a|r|(?:un)?audited|restated|reported|provisional|draft"
    r"|group|company|parent|consolidated|standalone|current|previous|prior|last|total|figures|in"
    r"|rs|usd|eur|gbp|inr|us|[km]|mn|cr|crores?|lakhs?|millions?|thousands?|amount"
    r"|py|pp|from|through|thru)\b|[\W\d_]"
)


@dataclass(frozen=True)
class Period:
    year: int
    end: dt.date | None = None
    """None if the heading gives no more than the year."""
    left_out: str = ""
    """What the period is, if not a whole and actual year."""


def what_else(text: str) -> str:
    """What a heading's words say that a period is, if not a whole and actual year."""
    text = text.strip().lower()
    return next((what for what, marks in _NOT_A_YEAR.items() if re.search(marks, text)), "")


def is_length(label: object) -> bool:
    """Whether a label heads the number of months that each period covers."""
    return isinstance(label, str) and bool(_LENGTH.fullmatch(label.strip().lower()))


def of_length(months: object) -> str:
    """What a period of so many months is, if not a year."""
    number = read_number(months, ".")
    return "part of a year" if 0 < number < 12 else "more than a year" if 12 < number < 25 else ""


def period_of(cell: object, day_first: bool | None = None) -> Period | None:
    """
    >>> {period_of(cell).year for cell in ("FY23", "2023A", 2023.0, "2022-23", "31 Dec 2023")}
    {2023}
    >>> period_of("2025E").left_out, period_of("Loan of 2019 repaid")
    ('a forecast', None)
    """
    if isinstance(cell, dt.date):
        return _ending(dt.date(cell.year, cell.month, cell.day)) if cell == cell else None
    if isinstance(cell, str):
        return _written(" ".join(cell.lower().translate(_PLAIN).split()), day_first)
    if isinstance(cell, int | float) and _FIRST_YEAR <= cell <= _LAST_YEAR and cell % 1 == 0:
        return Period(int(cell))
    return None


def period_in_column(cell: object, day_first: bool | None) -> Period | None:
    """Under a heading such as "Year", forms count that elsewhere could be amounts.

    >>> {period_in_column(cell, None).year for cell in (25, 202512, 20251231.0, 46022)}
    {2025}
    """
    if period := period_of(cell, day_first):
        return period
    text = str(cell).strip().removesuffix(".0")
    if text.isdecimal() and len(text) in (2, 4, 6):
        return period_of({2: f"fy{text}", 4: text, 6: f"{text[:4]}-{text[4:]}"}[len(text)])
    day = _day(text, day_first)
    known = math.isfinite(day) and _FIRST_YEAR <= date_of(day).year <= _LAST_YEAR
    return _ending(date_of(day)) if known else None


def period_in_title(title: str, day_first: bool | None) -> Period | None:
    """
    >>> period_in_title("Acme Ltd balance sheet as at 31 March 2025", None).end
    datetime.date(2025, 3, 31)
    """
    text = " ".join(title.lower().split())
    period = _find(text, day_first)[0] if len(text) < 150 else None
    if period is None or not _FIRST_YEAR <= period.year <= _LAST_YEAR:
        return None
    return replace(period, left_out=what_else(text) or period.left_out)


def _written(text: str, day_first: bool | None) -> Period | None:
    if len(text) > 90:
        return None
    other = what_else(text)
    period, rest = _find(text, day_first)
    rest = re.sub("|".join(_NOT_A_YEAR.values()) + r"|^\W*[efpb]\W*$", " ", rest)
    if _AROUND.sub("", re.sub(r"\d", " ", rest)):
        return None
    if period is None:
        return Period(0, None, other) if other == "the last twelve months" else None
    if not _FIRST_YEAR <= period.year <= _LAST_YEAR or re.fullmatch(r"[-+($£€ ]*[\d., ]+\)?", text):
        plain = re.fullmatch(r"\d{4}(?:\.0)?|\d\d?\.\d\d?\.\d{2,4}|\d{4}\.\d\d\.\d\d", text)
        return period if plain and _FIRST_YEAR <= period.year <= _LAST_YEAR else None
    return replace(period, left_out=other or period.left_out)


def _find(text: str, day_first: bool | None) -> tuple[Period | None, str]:
    """The period that some text names, and the rest of the text."""
    if start := _FROM_MONTH.search(text):
        period, rest = _find(text.replace(start[0], " "), day_first)
        if period and period.end and (period.end.month + 1 - (month_in(start[1]) or 0)) % 12:
            period = replace(period, left_out="part of a year")
        return period, rest
    if dates := _DATE.findall(text):
        days = [_day(date, day_first) for date in dates]
        if all(map(math.isfinite, days)):
            period = _ending(date_of(days[-1]))
            whole = len(days) == 1 or 350 <= days[-1] - days[0] <= 380
            if not whole and _months(days) != 11:
                length = "more than a year" if _months(days) > 12 else "part of a year"
                period = replace(period, left_out=length)
            return period, _DATE.sub(" ", text)
    span = _SPAN.search(text)
    if span and (int(span[2]) - int(span[1])) % 100 == 1:
        year = _full(int(span[1])) + 1
        return Period(year), text.replace(span[0], " ")
    if numbered := _MONTH_NUMBER.search(text):
        year, month = int(numbered["y"] or numbered["Y"]), int(numbered["m"] or numbered["M"])
        if 1 <= month <= 12 and year:
            return _ending(dt.date(year, month, 1)), text.replace(numbered[0], " ")
    if found := _YEAR.search(text):
        return Period(_full(int(found[1] or found[2]))), text.replace(found[0], " ")
    return None, text


def _months(days: Sequence[float]) -> int:
    return round((days[-1] - days[0]) / 30.4)


def _day(text: str, day_first: bool | None) -> float:
    text = re.sub(r"(?<=[a-z]{3}) ?'?(?=\d)", " ", text.replace("sept ", "sep "))
    day = read_date(text, day_first)
    if day == -math.inf:
        # Either way round the year is the same. The earlier date never makes accounts look fresh.
        return min(read_date(text, True), read_date(text, False))
    return day


def _full(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _ending(date: dt.date) -> Period:
    """A spreadsheet stores "Mar 2024" as the first of the month, and a 52-week year that ends in
    the first days of January belongs to the year before."""
    if date.month == 1 and date.day <= 7:
        return Period(date.year - 1, date)
    return Period(date.year, month_end(date.year, date.month) if date.day == 1 else date)


def as_of_date(cell: object) -> dt.date:
    """The date at which an assessment is made. A blank is today."""
    if is_blank(cell):
        return dt.date.today()
    day = read_date(cell)
    if not math.isfinite(day) or date_of(day).year < _FIRST_YEAR:
        raise CreditcellError(f"The as-of date cannot be {quoted(cell)}: write it as 2026-12-31.")
    return date_of(day)


def year_before(period: Period) -> Period:
    end = period.end and month_end(period.end.year - 1, period.end.month)
    return replace(period, year=period.year - 1, end=end)


def month_end(year: int, month: int) -> dt.date:
    return dt.date(year, month, calendar.monthrange(year, month)[1])


def month_in(text: str) -> int | None:
    """
    >>> month_in("Year ended 31 March"), month_in("Marketing")
    (3, None)
    """
    found = re.findall(_MONTH, text.lower())
    return [name[:3] for name in _MONTHS].index(found[-1][:3]) + 1 if found else None


def whole_years(periods: Sequence[Period]) -> list[Period]:
    """The same periods, with those marked that their dates show to be shorter than a year."""
    ends = sorted({period.end for period in periods if period.end and not period.left_out})
    if len(ends) > 1 and all((end.month, end.day) == (1, 1) for end in ends):
        return [_january(period) for period in periods]
    gaps = [(later - earlier).days for earlier, later in pairwise(ends)]
    if sum(20 < gap < 330 for gap in gaps) * 2 > len(gaps) > 1:
        return [replace(period, left_out=period.left_out or "part of a year") for period in periods]
    months = Counter((end - dt.timedelta(days=7)).month for end in ends)
    usual = max(months, key=months.__getitem__, default=0)
    short = set()
    for (earlier, later), gap in zip(pairwise(ends), gaps):
        if 20 < gap < 330:
            short.add(earlier if (later - dt.timedelta(days=7)).month == usual else later)
    return [
        replace(period, left_out="part of a year") if period.end in short else period
        for period in periods
    ]


def _january(period: Period) -> Period:
    """A row of first-of-January dates is a row of years, or of Januaries."""
    return Period(period.end.year, None, period.left_out) if period.end else period
