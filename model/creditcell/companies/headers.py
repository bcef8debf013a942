"""Finding the rows of years on a sheet, and the columns that belong to each year."""

import datetime as dt
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from creditcell.companies.lines import Sheet, amount_in
from creditcell.companies.periods import (
    Period,
    is_length,
    month_end,
    month_in,
    of_length,
    period_in_title,
    period_of,
    what_else,
    whole_years,
    year_before,
)
from creditcell.companies.titles import context_of, not_annual, scope_of
from creditcell.companies.units import Unit, unit_in
from creditcell.companies.vocabulary import meaning_of, section_of
from creditcell.values.cells import is_blank
from creditcell.values.dates import date_of

_HEADS_YEARS = re.compile(
    r"\b(?:years?|fy|period|date|ended|ending|as at|as of|particulars|items?|description|notes?"
    r"|details|accounts?|metrics?|breakdown)\b",
    re.IGNORECASE,
)
_DATED = re.compile(r"\b(?:as (?:at|of|on)|end(?:ed|ing)|year|period|accounts|statements)\b", re.I)
_NO_AMOUNTS = re.compile(r"\b(?:notes?|ref|no|code|schedule|debit|credit)\b", re.IGNORECASE)
_YEAR_BEFORE = re.compile(r"\b(?:prior|previous|last) (?:year|yr)|\bpy\b", re.IGNORECASE)
_IN_HEADINGS = re.compile(r"\D{0,6}000\W*|(?:[369]|12)M")
"""A unit or a length of time, though it reads as an amount."""
_OUTRANKING = (r"restated", r"\b(?:total|statutory)\b", r"\b(?:actual|audited)")
_STACK = 3
"""The most rows over or under the years that can say more about them."""


@dataclass(frozen=True)
class Column:
    period: Period
    places: tuple[int, ...]
    """Its own place, and those beside it that printed accounts use for detail."""
    heading: str


@dataclass(frozen=True)
class Header:
    """One run of years. A sheet with assets beside liabilities has two in a row."""

    row: int
    end: int
    """The row at which the next header takes over."""
    labels: range
    columns: tuple[Column, ...]
    titles: tuple[str, ...]
    unit: Unit
    doubt: str


def is_text(cell: object) -> bool:
    return isinstance(cell, str) and any(map(str.isalpha, cell)) and not is_amount(cell)


def is_amount(cell: Any) -> bool:
    return not is_blank(cell) and math.isfinite(amount_in(cell, "."))


def find_headers(sheet: Sheet, day_first: bool | None) -> Iterator[Header]:
    found: list[tuple[int, dict[int, Period]]] = []
    for number, row in enumerate(sheet.rows):
        periods = _periods_in(row, day_first, found[-1][1] if found else {})
        if periods and found and number - found[-1][0] == 1:
            # Of two rows of headings, the dates say more than the years over or under them.
            if len(periods) > len(found[-1][1]) or all(one.end for one in periods.values()):
                found[-1] = number, periods
        elif periods:
            found.append((number, periods))
    # A date with no amounts under it is part of a title.
    found = [
        (number, periods)
        for (number, periods), (end, _) in pairwise([*found, (len(sheet), {})])
        if len(periods) > 1 or _has_amounts(sheet, range(number + 1, end), min(periods))
    ]
    if not found:
        yield from _dated_by_title(sheet, day_first)
    for (number, periods), (end, _) in pairwise([*found, (len(sheet), {})]):
        body = sheet.rows[number + 1 : end]
        start = 0
        for run in _runs(sorted(periods), body):
            yield _header(sheet, number, end, range(start, run[0]), {c: periods[c] for c in run})
            start = run[-1] + 1


def _has_amounts(sheet: Sheet, rows: range, place: int) -> bool:
    """Whether a column has amounts beside labels, or the next has and this one has no labels."""
    own, *beside = (cells[rows.start : rows.stop] for cells in sheet.columns[place : place + 2])
    labelled = any(is_text(cell) and meaning_of(cell) for cell in own)
    return not labelled and any(is_amount(cell) for cells in (own, *beside) for cell in cells)


def _dated_by_title(sheet: Sheet, day_first: bool | None) -> Iterator[Header]:
    """A statement of one year often has no heading over its amounts, only a date in its title."""
    starts: dict[int, Period] = {}
    for number, row in enumerate(sheet.rows):
        titles = [cell for cell in row if isinstance(cell, str) and cell.strip()]
        if len(titles) <= 2 and not any(map(is_amount, row)):
            for title in titles:
                worded = is_text(title) and period_of(title, day_first)
                cued = worded or context_of(title) or _DATED.search(title)
                if cued and (period := period_in_title(title, day_first)):
                    starts[number] = period
    if not starts and (period := period_in_title(sheet.name, day_first)):
        first = next((n for n, row in enumerate(sheet.rows) if any(map(is_amount, row))), 0)
        starts = {0: period} if first else {}
    for number, end in pairwise([*starts, len(sheet)]):
        period = starts[number]
        places = _amount_places(sheet, range(number + 1, end))
        before = [place for place, words in places.items() if _YEAR_BEFORE.search(words)]
        own = [place for place in places if place not in before]
        rows = sheet.rows[number + 1 : end]
        counts = [sum(is_amount(row[place]) for place in own) for row in rows]
        # Columns of detail and of totals are filled in different rows. Those of months are not.
        if own and len(before) < 2 and 4 * sum(n > 1 for n in counts) <= sum(map(bool, counts)):
            periods = {own[0]: period} | dict.fromkeys(before, year_before(period))
            header = _header(sheet, number, end, range(min(places)), dict(sorted(periods.items())))
            columns = (
                replace(one, places=tuple(own) if one.places[0] == own[0] else one.places[:1])
                for one in header.columns
            )
            yield replace(header, columns=tuple(columns))


def _amount_places(sheet: Sheet, rows: range) -> dict[int, str]:
    """The columns of amounts to the right of the labels, each with the words that head it."""
    places: dict[int, str] = {}
    labelled = False
    for place, column in enumerate(sheet.columns):
        cells = list(column[rows.start : rows.stop])
        first = next((n for n, cell in enumerate(cells) if is_amount(cell)), None)
        words = " ".join(cell for cell in cells[: first or 0] if isinstance(cell, str))
        if labelled and first is not None and not (_NO_AMOUNTS.search(words) or what_else(words)):
            places[place] = words
        labelled = labelled or any(is_text(cell) and meaning_of(cell) for cell in cells)
    return places


def _periods_in(
    row: Sequence[Any], day_first: bool | None, current: dict[int, Period]
) -> dict[int, Period]:
    """The periods of a row of headings; nothing for any other row."""
    if not current and (serials := _day_numbers(row)):
        return serials
    periods = {}
    for place, cell in enumerate(row[1:], 1):
        if is_blank(cell):
            continue
        if period := period_of(cell, day_first):
            periods[place] = period
        elif is_amount(cell) and not _IN_HEADINGS.fullmatch(str(cell)):
            return {}
    plain = [place for place in periods if is_amount(row[place])]
    if len(plain) < len(periods) or not periods:
        return periods
    # Amounts can look like years, so plain numbers must run as years do, under a fitting label.
    label = " ".join(cell for cell in row[: plain[0]] if is_text(cell))
    years = [period.year for period in periods.values()]
    steps = {abs(later - earlier) for earlier, later in pairwise(years)}
    if all(place in current and current[place].year == periods[place].year for place in plain):
        return periods
    if meaning_of(label) and not section_of(label):
        return periods if steps == {1} and (len(years) > 2 or not current) else {}
    if current and not (context_of(label) or _HEADS_YEARS.search(label) or section_of(label)):
        return periods if steps == {1} and (not label or len(years) > 2) else {}
    return periods if max(steps, default=0) <= 12 else {}


def _day_numbers(row: Sequence[Any]) -> dict[int, Period]:
    """Dates that have lost their format are day numbers: month ends, a year apart."""
    days = {place: amount_in(cell, ".") for place, cell in enumerate(row) if is_amount(cell)}
    steps = {abs(later - earlier) for earlier, later in pairwise(days.values())}
    if not steps or steps - {365, 366} or not all(25_000 < day < 75_000 for day in days.values()):
        return {}
    dates = {place: date_of(day) for place, day in days.items()}
    month_ends = all(date == month_end(date.year, date.month) for date in dates.values())
    return {place: Period(date.year, date) for place, date in dates.items() if month_ends}


def _runs(places: list[int], body: Sequence[Sequence[Any]]) -> Iterator[list[int]]:
    run = [places[0]]
    for before, place in pairwise(places):
        labels = sum(
            is_text(cell) and meaning_of(cell) is not None
            for row in body
            for cell in row[before + 1 : place]
        )
        if labels:
            yield run
            run = []
        run.append(place)
    yield run


def _header(sheet: Sheet, row: int, end: int, labels: range, periods: dict[int, Period]) -> Header:
    places = list(periods)
    above = list(_wordy(sheet, range(row - 1, max(row - 13, -1), -1)))
    below = list(_wordy(sheet, range(row + 1, min(row + _STACK, end))))
    titles = [
        cell
        for cells in [*reversed(above), sheet.rows[row]]
        for cell in cells[labels.start : labels.stop]
        if isinstance(cell, str) and cell.strip()
    ]
    centred = (cell for cells in reversed(above) for cell in cells[labels.stop :] if is_text(cell))
    titles[:0] = [cell for cell in centred if context_of(cell)] * (labels.start == 0)
    stacks = {place: _stack(sheet.rows[row], above, below, labels.stop, place) for place in places}
    everything = [*titles, *(cell for cells in above for cell in cells if is_text(cell))]
    month = next(filter(None, (month_in(t) for t in everything if _dates_the_year(t))), None)
    titled = next(filter(None, (period_in_title(text, None) for text in everything)), None)
    whole_block = not_annual([*titles, sheet.name])
    near = sheet.rows[max(row - _STACK, 0) : max(end - _STACK, min(row + 2 * _STACK, end))]
    lengths = [cells for cells in near if any(map(is_length, cells[labels.start : labels.stop]))]
    dated = []
    for place, period in periods.items():
        said = next(filter(None, map(what_else, stacks[place])), "")
        said = said or next((of_length(cells[place]) for cells in lengths), "")
        actual = re.search(r"actual|audited|\d ?a\b", " ".join(stacks[place]).lower())
        overall = "" if actual and whole_block == "a forecast" else whole_block
        period = replace(period, left_out=period.left_out or said or overall)
        if own := next(filter(None, map(month_in, stacks[place])), month):
            # A year of 52 weeks that ends in the first days of January bears the year before.
            spill = titled and titled.end and own == 1 and titled.end.year > titled.year
            last = month_end(max(period.year, 1), 12 if spill else own)
            period = replace(period, end=period.end or last)
        dated.append(period)
    spans = _spans(places, sheet.rows[row], sheet.rows[row + 1 : end], labels)
    columns = [
        Column(period, spans[place], _heading(sheet.rows[row][place], period))
        for place, period in zip(places, whole_years(dated))
    ]
    columns, doubt = _one_a_year(columns, stacks)
    wording = [*everything, *(text for stack in stacks.values() for text in stack)]
    wording += [cell for cells in below[:1] for cell in cells]
    return Header(row, end, labels, tuple(columns), tuple(titles), unit_in(wording), doubt)


def _dates_the_year(title: str) -> bool:
    return bool(
        re.search(r"\b(?:end(?:ed|ing)?|as (?:at|of|on)|at)\b|^\W*\w+ \d\d\b", title.lower())
    )


def _heading(cell: Any, period: Period) -> str:
    if is_blank(cell):
        return str(period.end or period.year)
    if isinstance(cell, dt.date):
        return cell.isoformat()[:10]
    return " ".join(str(cell).split()).removesuffix(".0")


def _wordy(sheet: Sheet, numbers: range) -> Iterator[Sequence[Any]]:
    """The rows as far as the first that holds an amount."""
    for number in numbers:
        cells = sheet.rows[number]
        if any(
            is_amount(c) and not (period_of(c) or _IN_HEADINGS.fullmatch(str(c))) for c in cells[1:]
        ):
            return
        if any(isinstance(c, int | float) and not is_blank(c) and not period_of(c) for c in cells):
            return
        yield cells


def _stack(
    own: Sequence[Any],
    above: list[Sequence[Any]],
    below: list[Sequence[Any]],
    first: int,
    place: int,
) -> list[str]:
    """The words over and under a year. Those over it may be merged across from the left."""
    words = [own[place], *(cells[place] for cells in below)]
    for cells in above[:_STACK]:
        words += [cell for cell in cells[first : place + 1] if not is_blank(cell)][-1:]
    return [word for word in words if isinstance(word, str) and word.strip()]


def _spans(
    places: list[int], own: Sequence[Any], body: Sequence[Sequence[Any]], labels: range
) -> dict[int, tuple[int, ...]]:
    """Printed accounts set detail and totals in two columns under one year, or a "$" in one."""

    def spare(place: int, owner: int) -> bool:
        if not 0 < place < len(own) or not is_blank(own[place]):
            return False
        filled = [cells for cells in body if is_amount(cells[place])]
        return 2 * sum(is_amount(cells[owner]) for cells in filled) < len(filled)

    for side in (1, -1):
        if all(spare(place + side, place) for place in places):
            return {place: (place, place + side) for place in places}
    return {place: (place,) for place in places}


def _one_a_year(columns: list[Column], stacks: dict[int, list[str]]) -> tuple[list[Column], str]:
    """Of two columns for a year, the group's outranks the parent's, and then as marked."""

    def standing(column: Column) -> tuple[bool, ...]:
        words = stacks[column.places[0]]
        marked = (re.search(mark, " ".join(words).lower()) for mark in _OUTRANKING)
        return "company" not in set(map(scope_of, words)), *map(bool, marked)

    chosen, doubt = [], ""
    for column in columns:
        rivals = [
            other
            for other in columns
            if other is not column
            and other.period.year == column.period.year
            and not (other.period.left_out or column.period.left_out)
        ]
        if any(standing(other) > standing(column) for other in rivals):
            what = (
                "another column is that year's own" if standing(column)[0] else "the parent alone"
            )
            column = replace(column, period=replace(column.period, left_out=what))
        elif any(standing(other) == standing(column) for other in rivals):
            doubt = f"has more than one column for {column.period.year}"
        chosen.append(column)
    return chosen, doubt
