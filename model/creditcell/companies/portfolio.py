"""Reading a portfolio: a row for each company and year, with line items across."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from creditcell.arrays import Floats, Indices, Objects
from creditcell.companies.facts import fact_named, legal_status_in
from creditcell.companies.headers import is_amount, is_text
from creditcell.companies.lines import Block, Line, Reading, Sheet
from creditcell.companies.outline import settle_columns
from creditcell.companies.periods import (
    Period,
    is_length,
    of_length,
    period_in_column,
    period_in_title,
    what_else,
)
from creditcell.companies.titles import context_of
from creditcell.companies.units import unit_in
from creditcell.companies.vocabulary import meaning_of, words_of
from creditcell.errors import CreditcellError
from creditcell.headings import find_columns
from creditcell.table import Table
from creditcell.values.categories import read_category
from creditcell.values.cells import Cells, is_blank, map_distinct
from creditcell.values.conventions import Conventions
from creditcell.values.dates import read_date
from creditcell.wording import counted, listed, quoted

_WHO = r"(?:company|customer|borrower|client|entity|firm|obligor|counterparty|issuer|business)"
_ID = re.compile(
    rf"(?:{_WHO} |registration |account )?(?:id|no|number|code|key|ref|reference)"
    r"|ticker(?: symbol)?|symbol|gvkey|cik|cin|isin|lei|dun"
)
_NAME = re.compile(rf"{_WHO}(?: name)?|name(?: {_WHO})?|conm")
_YEAR = re.compile(
    r"(?:(?:fiscal|financial|calendar|report|reporting|account|accounting|statement|tax) )?year"
    r"|fy|fyear"
)
_DATE = re.compile(
    r"(?:fiscal |financial |report |reporting |account |statement |balance sheet |closing )?"
    r"(?:date|period|(?:year|period|date) (?:end|ended|ending)(?: date)?|end date)|fye|datadate"
    r"|as(?: at)?(?: date)?"
)
_KIND = re.compile(r"(?:period |statement |data )?(?:type|basis)|scenario|period|quarter|frequency")
_SUMMARY = re.compile(r"(?:grand |sub-?|portfolio )?(?:totals?|average|mean|median):?", re.I)
_TITLE_ROWS = 40
_YEARS = 10_000


@dataclass(frozen=True, eq=False)
class Listing:
    """A sheet with line items across, and the columns that say whose year each row is."""

    sheet: Sheet
    row: int
    headings: tuple[str, ...]

    def place(self, pattern: re.Pattern[str]) -> int | None:
        words = map(words_of, self.headings)
        return next((place for place, one in enumerate(words) if pattern.fullmatch(one)), None)

    def cells(self, place: int) -> Cells:
        return self.sheet.columns[place][self.row + 1 :]

    def address(self, row: int, place: int) -> str:
        return self.sheet.address(self.row + 1 + row, place)

    @property
    def dated(self) -> int | None:
        year = self.place(_YEAR)
        return self.place(_DATE) if year is None else year

    @cached_property
    def key(self) -> int | None:
        """The column that tells companies apart. A mere row number does not."""
        code, name = self.place(_ID), self.place(_NAME)
        if code is None and name is None:
            return self._first_text()
        if code is None or name is None:
            return name if code is None else code
        codes, names = ({*map(str, self.cells(place))} for place in (code, name))
        return name if len(names) < len(codes) == len(self.cells(code)) else code

    def _first_text(self) -> int | None:
        """Under any heading, a first column of words tells apart the rows of one year."""
        place = next(place for place, heading in enumerate(self.headings) if heading)
        if self.dated in (None, place) or place == self.place(_KIND):
            return None
        assert self.dated is not None
        cells, years = (list(self.cells(at)[:2000]) for at in (place, self.dated))
        years = [year for year in years if not is_blank(year)]
        wordy = all(is_text(cell) and not what_else(cell) for cell in cells if not is_blank(cell))
        return place if wordy and len(set(years)) < len(years) else None

    @property
    def name(self) -> str | None:
        """Whose the first row is."""
        place = self.place(_NAME)
        return None if place is None else next(map(_key, self.cells(place)), None)

    @property
    def many(self) -> bool:
        """Whether the rows are of more than one company."""
        if self.key is None:
            return False
        keys = [cell for cell in self.cells(self.key)[:2000] if not is_blank(cell)]
        years = [] if self.dated is None else list(self.cells(self.dated)[:2000])
        numbered = self.place(_NAME) is None and len(set(years)) == len(years) > 0
        return len(set(keys)) > 1 and not (numbered and keys == list(range(1, len(keys) + 1)))


def listing_in(sheet: Sheet) -> Listing | None:
    for number, row in enumerate(sheet.top(_TITLE_ROWS)):
        meanings = [meaning_of(cell) for cell in row if is_text(cell)]
        items = {meaning.item for meaning in meanings if meaning}
        if len(items) >= 2 and all(is_blank(cell) or is_text(cell) for cell in row):
            headings = tuple("" if is_blank(cell) else str(cell) for cell in row)
            listing = Listing(sheet, number, headings)
            under = (c for r in sheet.top(number + 2)[number + 1 :] for c in r if not is_blank(c))
            dated = listing.dated is not None or period_in_column(next(under, None), None)
            if len(items) > 2 or listing.key is not None or dated:
                return listing
    return None


def read_portfolio(
    listings: Sequence[Listing], stated: Conventions, others: Sequence[str] = ()
) -> Reading:
    companies: dict[str, int] = {}
    keyed = [_Rows(listing, companies, stated) for listing in listings]
    keys = np.unique(np.concatenate([rows.keys for rows in keyed]))
    company, year = np.divmod(keys, _YEARS)
    ids, names = list(companies), list(companies)
    ends = np.full(len(keys), np.nan)
    blocks = []
    facts: dict[str, Objects] = {}
    further: dict[str, Objects] = {}
    faults: dict[int, list[str]] = {}
    for rows in keyed:
        listing, at = rows.listing, keys.searchsorted(rows.keys)
        table = Table(listing.headings, rows.columns, listing.address, stated)
        source = np.full(len(keys), -1)
        source[at] = rows.kept
        blocks.append(_block(listing, table, source))
        ends[at] = np.fmin(ends[at], rows.ends)
        for row, fault in rows.faults(table, blocks[-1], at, company):
            faults.setdefault(row, []).append(fault)
        for place, heading in enumerate(listing.headings):
            key = "company" if place == listing.place(_NAME) else fact_named(heading)
            cells = rows.columns[place]
            if words_of(heading) == "status" and "legal status" not in map(
                words_of, table.headings
            ):
                key, cells = "legal_status", map_distinct(legal_status_in, cells)
            if key and place not in (rows.dated, listing.place(_DATE)):
                facts[key] = _spread(cells, source, facts.get(key))
        if others and ((not further and rows is keyed[-1]) or _has(listing, others)):
            places = find_columns(tuple(others), listing.headings)
            for name, place in zip(others, places):
                further[name] = _spread(rows.columns[place], source, further.get(name))
    for number, name in zip(company.tolist(), facts.pop("company", ())):
        if not is_blank(name):
            names[number] = _key(name) or names[number]
    used, company = np.unique(company, return_inverse=True)
    return Reading(
        blocks,
        company,
        year,
        [names[number] for number in used],
        [ids[number] for number in used],
        ends,
        facts,
        further,
        faults,
        [remark for rows in keyed for remark in rows.remarks],
        portfolio=True,
    )


def _has(listing: Listing, names: Sequence[str]) -> bool:
    return {words_of(name) for name in names} <= set(map(words_of, listing.headings))


def _spread(cells: Cells, source: Indices, others: Objects | None) -> Objects:
    """A sheet's cells in the order of all company-years, among those that other sheets gave."""
    own = np.array([*cells, None], dtype=object).take(source)
    return own if others is None else np.where(source < 0, others, own)


def _block(listing: Listing, table: Table, source: Indices) -> Block:
    def line(place: int, heading: str) -> Line:
        def cell(row: int) -> str:
            at = int(source[row])
            return f"{listing.address(at, place)} ({quoted(table.columns[place][at])})"

        meaning = meaning_of(heading)
        # Only a column that may be an amount can be refused for the way it writes numbers.
        amounts = (table if meaning else loose).numbers(place)
        where = listing.sheet.address(listing.row, place)
        return Line(heading, where, np.append(amounts, np.nan).take(source), cell, meaning)

    loose = Table(table.headings, table.columns, stated=table.stated, whole=False)
    sheet = listing.sheet
    context = context_of(sheet.name)
    texts = [cell for row in sheet.top(listing.row + 1) for cell in row]
    lines = [line(*at) for at in enumerate(listing.headings) if at[1] and at[0] != listing.key]
    where = sheet.address(listing.row, 0)
    block = Block(sheet.name, where, context, bool(context), unit=unit_in(texts), lines=lines)
    settle_columns(block)
    return block


class _Rows:
    """Which company and year each row of a listing is."""

    def __init__(self, listing: Listing, companies: dict[str, int], stated: Conventions) -> None:
        self.listing = listing
        self.columns = [listing.cells(place) for place in range(len(listing.headings))]
        date = listing.place(_DATE)
        titles = [listing.sheet.name, *(c for row in listing.sheet.top(listing.row) for c in row)]
        periods = (
            period_in_title(title, stated.day_first) for title in titles if isinstance(title, str)
        )
        titled = next(filter(None, periods), None)
        if listing.key is None or (listing.dated is None and not titled):
            raise CreditcellError(
                f"The portfolio at {listing.sheet.address(listing.row, 0)} has no column for the "
                'year: add one headed "Year" or "Year end".'
            )
        self.dated = listing.key if listing.dated is None else listing.dated
        cells = self.columns[self.dated]
        if listing.dated is None:
            cells = [titled] * len(cells)
        years, ends, others = self._periods(cells, stated)
        if date is not None and date != self.dated:
            ends = self._periods(self.columns[date], stated)[1]
        if (kind := listing.place(_KIND)) is not None:
            said = map_distinct(lambda cell: what_else(str(cell)), self.columns[kind])
            others = np.where(others != "", others, np.array(said, dtype=object))
        for cells in (
            c for c, heading in zip(self.columns, listing.headings) if is_length(heading)
        ):
            others = np.where(
                others != "", others, np.array(map_distinct(of_length, cells), object)
            )
        self.company = self._companies(listing.key, companies)
        self.undated = np.flatnonzero((years == 0) & (others == "") & (self.company >= 0))
        self.kept = np.flatnonzero((years > 0) & (others == "") & (self.company >= 0))
        self.keys = self.company[self.kept] * _YEARS + years[self.kept]
        self.ends = ends[self.kept]
        self.remarks = [
            f"Left out {counted(len(rows), 'row')} for {what}: "
            f"{listed((listing.address(row, self.dated) for row in rows), most=3)}."
            for what in sorted(set(others.tolist()) - {""})
            if (rows := np.flatnonzero(others == what).tolist())
        ]

    def _periods(self, cells: Cells, stated: Conventions) -> tuple[Indices, Floats, Objects]:
        def read(cell: Any) -> tuple[int, float, str]:
            period = cell if isinstance(cell, Period) else period_in_column(cell, stated.day_first)
            if period is None:
                return 0, np.nan, ""
            return period.year, read_date(period.end), period.left_out

        rows = map_distinct(read, cells.tolist() if isinstance(cells, np.ndarray) else cells)
        years, ends, others = zip(*rows) if rows else ((), (), ())
        return np.array(years, dtype=int), np.array(ends), np.array(others, dtype=object)

    def _companies(self, place: int, companies: dict[str, int]) -> Indices:
        """Each row's company. A name written once over several years holds for them all."""
        spellings = {name.lower(): number for name, number in companies.items()}
        numbers, number = [], -1
        for name in map_distinct(_key, self.columns[place]):
            if _SUMMARY.fullmatch(name):
                number = -1
            elif name:
                number = spellings.setdefault(name.lower(), len(companies))
            if number == len(companies):
                companies[name] = number
            numbers.append(number)
        return np.array(numbers, dtype=int)

    def faults(
        self, table: Table, block: Block, at: Indices, company: Indices
    ) -> list[tuple[int, str]]:
        assert self.listing.key is not None
        found, left_out = [], []
        items = [place for place, heading in enumerate(table.headings) if meaning_of(heading)]
        for row in self.undated.tolist():
            last = int(company.searchsorted(self.company[row], "right")) - 1
            named = not is_blank(self.columns[self.listing.key][row])
            if not any(is_amount(self.columns[place][row]) for place in items):
                continue
            where = table.address(row, self.dated)
            if last >= 0 and company[last] == self.company[row] and named:
                found.append((last, f"The year in {where} cannot be read: correct it."))
            else:
                left_out.append(where)
        if left_out:
            rows = counted(len(left_out), "row")
            self.remarks.append(f"Left out {rows} with no year: {listed(left_out, most=3)}.")
        order = np.argsort(self.keys, kind="stable")
        for place in np.flatnonzero(np.diff(self.keys[order]) == 0).tolist():
            one, other = self.kept[order[place : place + 2]].tolist()
            if any(str(self.columns[p][one]) != str(self.columns[p][other]) for p in items):
                both = " and ".join(table.address(row, self.dated) for row in (one, other))
                fault = f"Two rows give this company's year ({both}): remove one."
                found.append((int(at[order[place]]), fault))
        return found


def _key(cell: Any) -> str:
    """An identifier such as 00123 keeps its zeros."""
    text = " ".join(cell.split()) if isinstance(cell, str) else read_category(cell) or ""
    return unicodedata.normalize("NFC", text)
