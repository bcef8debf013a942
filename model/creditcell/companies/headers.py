"""Finding the rows of years on a sheet, and the columns that belong to each year."""

import datetime as dt
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from creditcell.companies.lines import Sheet
from creditcell.companies.periods import (
    Period,
    month_end,
    month_in,
    period_of,
    what_else,
    whole_years,
)
from creditcell.companies.titles import context_of, not_annual, scope_of
from creditcell.companies.units import Unit, unit_in
from creditcell.companies.vocabulary import meaning_of, section_of
from creditcell.values.cells import is_blank
from creditcell.values.numbers import read_number

_HEADS_YEARS = re.compile(
    r"\b(?:years?|fy|period|date|ended|ending|as at|as of|particulars|items?|description|notes?"
    r"|details|accounts?|metrics?|breakdown)\b",
    re.IGNORECASE,
)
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
    return isinstance(cell, str) and any(map(str.isalpha, cell)) and not _is_amount(cell)


def _is_amount(cell: Any) -> bool:
    return not is_blank(cell) and math.isfinite(read_number(cell, "."))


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
    for (number, periods), (end, _) in pairwise([*found, (len(sheet), {})]):
        body = sheet.rows[number + 1 : end]
        start = 0
        for run in _runs(sorted(periods), body):
            yield _header(sheet, number, end, range(start, run[0]), {c: periods[c] for c in run})
            start = run[-1] + 1


def _periods_in(
    row: Sequence[Any], day_first: bool | None, current: dict[int, Period]
) -> dict[int, Period]:
    """The periods of a row of headings; nothing for any other row."""
    periods = {}
    for place, cell in enumerate(row[1:], 1):
        if is_blank(cell):
            continue
        if period := period_of(cell, day_first):
            periods[place] = period
        elif _is_amount(cell) and not re.fullmatch(r"\W*000\W*", str(cell)):
            return {}
    plain = [place for place in periods if _is_amount(row[place])]
    if len(plain) < len(periods) or not periods:
        return periods
    # Amounts can look like years, so plain numbers must run as years do, under a fitting label.
    label = " ".join(cell for cell in row[: plain[0]] if is_text(cell))
    years = [period.year for period in periods.values()]
    steps = {abs(later - earlier) for earlier, later in pairwise(years)}
    if all(place in current and current[place].year == periods[place].year for place in plain):
        return periods
    if meaning_of(label) and not section_of(label):
        return periods if len(years) > 2 and steps == {1} else {}
    if current and not (context_of(label) or _HEADS_YEARS.search(label) or section_of(label)):
        return periods if steps == {1} and (not label or len(years) > 2) else {}
    return periods if max(steps, default=0) <= 12 else {}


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
    stacks = {place: _stack(sheet.rows[row], above, below, labels.stop, place) for place in places}
    everything = [*titles, *(cell for cells in above for cell in cells if is_text(cell))]
    month = next(filter(None, (month_in(t) for t in everything if _dates_the_year(t))), None)
    whole_block = not_annual([*titles, sheet.name])
    dated = []
    for place, period in periods.items():
        said = next(filter(None, map(what_else, stacks[place])), "")
        actual = re.search(r"actual|audited|\d ?a\b", " ".join(stacks[place]).lower())
        overall = "" if actual and whole_block == "a forecast" else whole_block
        period = replace(period, left_out=period.left_out or said or overall)
        if own := next(filter(None, map(month_in, stacks[place])), month):
            period = replace(period, end=period.end or month_end(max(period.year, 1), own))
        dated.append(period)
    spans = _spans(places, sheet.rows[row], sheet.rows[row + 1 : end], labels)
    columns = [
        Column(period, spans[place], _heading(sheet.rows[row][place]))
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


def _heading(cell: Any) -> str:
    if isinstance(cell, dt.date):
        return cell.isoformat()[:10]
    return " ".join(cell.split()) if isinstance(cell, str) else f"{cell:.0f}"


def _wordy(sheet: Sheet, numbers: range) -> Iterator[Sequence[Any]]:
    """The rows as far as the first that holds an amount."""
    for number in numbers:
        cells = sheet.rows[number]
        if any(_is_amount(c) and not period_of(c) and "000" not in str(c)[-5:] for c in cells[1:]):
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
        filled = [cells for cells in body if _is_amount(cells[place])]
        return 2 * sum(_is_amount(cells[owner]) for cells in filled) < len(filled)

    for side in (1, -1):
        if all(spare(place + side, place) for place in places):
            return {place: (place, place + side) for place in places}
    return {place: (place,) for place in places}


def _one_a_year(columns: list[Column], stacks: dict[int, list[str]]) -> tuple[list[Column], str]:
    """Of two columns for a year, the group's outranks the parent's, and the restated the first."""

    def standing(column: Column) -> tuple[bool, bool]:
        words = stacks[column.places[0]]
        scopes = set(map(scope_of, words))
        return "company" not in scopes, bool(re.search("restated", " ".join(words).lower()))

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
            what = "a restated year's first figures" if standing(column)[0] else "the parent alone"
            column = replace(column, period=replace(column.period, left_out=what))
        elif any(standing(other) == standing(column) for other in rivals):
            doubt = f"has more than one column for {column.period.year}"
        chosen.append(column)
    return chosen, doubt
