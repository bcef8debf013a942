"""From rows of cells to checked accounts."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from creditcell.arrays import Floats, Indices, Mask
from creditcell.companies.accounts import Accounts
from creditcell.companies.checks import amount, failed_checks
from creditcell.companies.completion import Completion, complete
from creditcell.companies.corrections import Correction, corrected, references
from creditcell.companies.facts import read_fact, read_facts
from creditcell.companies.items import ITEMS, NEEDED, spoken
from creditcell.companies.lines import Reading, Sheet
from creditcell.companies.mapping import Choice, Taken, choose
from creditcell.companies.periods import month_end
from creditcell.companies.portfolio import listing_in, read_portfolio
from creditcell.companies.statements import read_statements
from creditcell.errors import CreditcellError
from creditcell.table import UNSETTLED
from creditcell.values.conventions import Conventions
from creditcell.values.dates import date_of, read_date
from creditcell.wording import listed, quoted

_NOTHING = (
    "No financial statements were found: they need a row of years, such as 2025 or FY25, over line "
    "items such as revenue and total assets; or a row for each company and year."
)
_SAME_END = 45
"""Days by which two statements of one year may be dated apart."""
_OTHER_WAYS = {
    "total_liabilities": " (or equity)",
    "ebit": " (or profit before tax and interest expense)",
}


class NoStatementsError(CreditcellError):
    """Nothing in the source looks like a company's accounts."""


def read_accounts(
    sheets: Sequence[Sheet],
    as_of: dt.date | None = None,
    mapping: Mapping[str, Correction] | None = None,
    facts: Mapping[str, Any] | None = None,
    conventions: Conventions = UNSETTLED,
    others: Sequence[str] = (),
) -> Accounts:
    """Years that end after `as_of` are left out. `others` are further columns of a portfolio."""
    stated = read_facts(facts or {})
    as_of = as_of or dt.date.today()
    last_year = stated.get("latest_year", as_of.year)
    reading = _read(_chosen(sheets, stated.get("sheets")), conventions, last_year, others)
    length = len(reading.year)
    choice = choose(reading.blocks, length)
    choice.faults += corrected(choice.taken, mapping or {}, reading)

    read = {key: np.full(length, np.nan) for key in ITEMS}
    for key, taken in choice.taken.items():
        if not taken.rival:
            read[key] = np.where(np.isfinite(taken.amounts), taken.amounts, np.nan)
    _allow_for_accruals(choice, read)
    done = complete(read)

    ends, assumed = _year_ends(reading, choice, stated.get("year_end"))
    kept, remarks = _years_to_keep(reading, choice, ends, as_of, last_year)
    if not kept.any():
        if remarks:
            raise CreditcellError(" ".join(["There is no whole, past year to rate.", *remarks]))
        raise NoStatementsError(" ".join([_NOTHING, *reading.remarks]))
    if assumed[kept][-1]:
        remarks.append("The year-end month is not stated, so it was taken to be December.")
    if not reading.portfolio and (cells := _unreadable(choice, np.flatnonzero(kept)[:-1])):
        remarks.append(f"In earlier years, these cannot be read: {listed(cells, most=12)}.")
    faults: dict[int, list[str]] = {}
    places = np.cumsum(kept) - 1
    for row, fault in _faults(reading, choice, done, read):
        if kept[row]:
            faults.setdefault(int(places[row]), []).append(fault)
    named = next(filter(None, (block.company for block in choice.blocks)), "")
    used, company = np.unique(reading.company[kept], return_inverse=True)
    return Accounts(
        names=[reading.names[number] or named for number in used],
        ids=[reading.ids[number] for number in used] if reading.ids else (),
        company=company,
        year=reading.year[kept],
        ends=ends[kept],
        amounts={key: amounts[kept] for key, amounts in done.amounts.items()},
        faults=faults,
        sources=dict(_sources(choice, done)),
        remarks=[*remarks, *reading.remarks, *choice.remarks, *done.remarks, *_rivalries(choice)],
        unit=choice.unit,
        facts={key: cells[kept] for key, cells in reading.facts.items()},
        stated=stated,
        others={name: cells[kept] for name, cells in reading.others.items()},
        rows=list(references(reading)),
        portfolio=reading.portfolio,
    )


def _chosen(sheets: Sequence[Sheet], names: str | None) -> Sequence[Sheet]:
    if names is None:
        return sheets
    by_name = {sheet.name.strip().lower(): sheet for sheet in sheets}
    wanted = [names] if names.lower() in by_name else list(filter(str.strip, names.split(";")))
    if unknown := [quoted(name) for name in wanted if name.strip().lower() not in by_name]:
        known = listed((quoted(sheet.name) for sheet in sheets), last="or")
        raise CreditcellError(f"There is no sheet {listed(unknown)}: choose from {known}.")
    return [by_name[name.strip().lower()] for name in wanted]


def _read(
    sheets: Sequence[Sheet], conventions: Conventions, last_year: int, others: Sequence[str]
) -> Reading:
    listings = [listing_in(sheet) for sheet in sheets]
    named = [one for one in listings if one and one.name]
    several = len({str(one.name).lower() for one in named}) > 1
    portfolio = [one for one in listings if one and (one.many or (several and one in named))]
    if not portfolio:
        turned = [one.turned() if listing else one for one, listing in zip(sheets, listings)]
        reading = read_statements(turned, conventions, last_year)
        if not others and any(line.item for block in reading.blocks for line in block.lines):
            return replace(reading, names=[str(named[0].name)]) if named else reading
        portfolio = [one for one in listings if one and one.key is not None]
    if portfolio:
        return read_portfolio(portfolio, conventions, others)
    if others:
        raise CreditcellError("Training needs a table with a row for each company and year.")
    return reading


def _allow_for_accruals(choice: Choice, read: dict[str, Floats]) -> None:
    """A row such as "Accounts payable and accrued liabilities" gives both, as one amount."""
    payables = choice.taken.get("payables")
    meanings = [line.meaning for line in payables.lines] if payables else []
    if "accrued" not in choice.taken and any(one and one.with_accruals for one in meanings):
        read["accrued"] = read["payables"] * 0
        choice.taken["accrued"] = Taken(read["accrued"], "Included in payables")


def _year_ends(reading: Reading, choice: Choice, month: int | None) -> tuple[Floats, Mask]:
    """A year with no date ends in the month that the user gives, or else in December.

    The second result marks the years for which December was assumed.
    """
    if reading.ends is not None:
        ends = reading.ends.copy()
    else:
        known = {year: end for block in choice.blocks[::-1] for year, end in block.ends.items()}
        ends = np.array([known.get(year, np.nan) for year in reading.year.tolist()])
    months = np.full(len(ends), month or 0)
    if "year_end" in reading.facts and (reading.portfolio or not month):
        read = (read_fact("year_end", cell) for cell in reading.facts["year_end"])
        months = np.array([fact.get("year_end", month or 0) for fact in read])
    undated = np.isnan(ends)
    for year, last in {*zip(reading.year[undated].tolist(), months[undated].tolist())}:
        rows = undated & (reading.year == year) & (months == last)
        ends[rows] = read_date(month_end(year, last or 12))
    return ends, undated & (months == 0)


def _years_to_keep(
    reading: Reading, choice: Choice, ends: Floats, as_of: dt.date, last_year: int
) -> tuple[Mask, list[str]]:
    given = [~np.isnan(choice.taken[key].amounts) for key in NEEDED if key in choice.taken]
    given = given or [~np.isnan(taken.amounts) for taken in choice.taken.values()]
    filled = np.any([np.zeros(len(ends), dtype=bool), *given], axis=0)
    if reading.portfolio:  # An empty row is a year still to come, unless it is all there is.
        filled |= ~np.isin(reading.company, reading.company[filled])
        filled[list(reading.faults)] = True
    late = filled & ((ends > read_date(as_of)) | (reading.year > last_year))
    blocks = choice.blocks if (filled & ~late).any() else reading.blocks
    columns = dict.fromkeys(column for block in blocks for column in block.left_out)
    remarks = [f"Left out {listed(columns, most=12)}."] if columns else []
    if late.any():
        years = listed(map(str, np.unique(reading.year[late]).tolist()))
        remarks.append(
            f"Left out {years} as not ended by {as_of}. A year with no date is taken to end in "
            "December: if it does not, give the year-end month."
        )
    return filled & ~late, remarks


def _faults(
    reading: Reading, choice: Choice, done: Completion, read: dict[str, Floats]
) -> Iterator[tuple[int, str]]:
    everywhere = range(len(reading.year))
    yield from ((row, fault) for fault in choice.faults for row in everywhere)
    yield from ((row, fault) for row, faults in reading.faults.items() for fault in faults)
    yield from _other_dates(reading, choice)
    explained = {key: np.zeros(len(reading.year), dtype=bool) for key in ITEMS}
    for key, taken in choice.taken.items():
        name = ITEMS[key].name
        if taken.rival and key in NEEDED:
            fault = f"{name} could be {taken.source} or {taken.rival}: map the right one."
            yield from ((row, fault) for row in everywhere)
            explained[key][:] = True
        for row in np.flatnonzero(np.isinf(taken.amounts)).tolist():
            cells = [line.cell(row) for line in taken.lines if np.isinf(line.amounts[row])]
            yield row, f"{name} cannot be read in {listed(cells)}: correct it, or type the amount."
            explained[key][row] = True
        for line in () if taken.by_user else taken.lines[:1]:
            given = np.array([]) if line.rows_give is None else line.rows_give
            for row in np.flatnonzero(np.isfinite(given)).tolist():
                yield row, (
                    f"In {reading.year[row]}, {line} is {amount(line.amounts[row])}, but the rows "
                    f"above it give {amount(given[row])}: correct it, or map the row to confirm it."
                )  # fmt: skip
    absent = np.array([np.isnan(done.amounts[key]) & ~explained[key] for key in NEEDED])
    hints = {key: _nearest(key, reading) for key in NEEDED if absent.any()}
    for row in np.flatnonzero(absent.any(axis=0)).tolist():
        keys = [key for key, lacks in zip(NEEDED, absent[:, row]) if lacks]
        names = listed(spoken(ITEMS[key].name) + hints[key] for key in keys)
        remedy = (
            "fill in or map the column" if reading.portfolio else "map a row, or type the amount"
        )
        year = reading.year[row]
        gone = {ITEMS[key].statement for key in keys if key in ("revenue", "total_assets")}
        left_out = [
            f"Left out {column} at {block.where}."
            for block in reading.blocks
            for column in block.left_out
            if gone and str(year)[2:] in column and block.context in (None, *gone)
        ]
        yield (
            row,
            " ".join([f"No amount was found for {names} in {year}: {remedy}.", *left_out[:1]]),
        )
    for row, failure in failed_checks(done.amounts, read):
        yield row, f"In {reading.year[row]}, {failure}: correct the statements or the mapping."


def _unreadable(choice: Choice, rows: Indices) -> list[str]:
    return [
        line.cell(row)
        for row in rows[::-1].tolist()
        for taken in choice.taken.values()
        for line in taken.lines
        if np.isinf(taken.amounts[row]) and np.isinf(line.amounts[row])
    ]


def _other_dates(reading: Reading, choice: Choice) -> Iterator[tuple[int, str]]:
    """A balance sheet drawn up in mid-year does not go with that year's income statement."""
    anchors = [choice.taken[key] for key in ("total_assets", "revenue") if key in choice.taken]
    lines = [taken.lines[0] for taken in anchors if taken.lines]
    blocks = [block for line in lines for block in reading.blocks if line in block.lines]
    for row, year in enumerate(reading.year.tolist() if not reading.portfolio else ()):
        ends = [block.ends[year] for block in blocks if year in block.ends]
        if len(ends) == 2 and abs(ends[0] - ends[1]) > _SAME_END:
            dates = f"at {date_of(ends[0])}, but the income statement runs to {date_of(ends[1])}"
            yield row, f"The balance sheet is {dates}: give both for one year end."


def _nearest(key: str, reading: Reading) -> str:
    lines = [line for block in reading.blocks for line in block.lines]
    spare = {line.label.lower(): line for line in lines if not line.item}
    near = get_close_matches(ITEMS[key].name.lower(), spare, n=1, cutoff=0.85)
    found = any(line.item == key for line in lines)
    return f" (nearest label: {spare[near[0]]})" if near and not found else _OTHER_WAYS.get(key, "")


def _sources(choice: Choice, done: Completion) -> Iterator[tuple[str, str]]:
    for key in ITEMS:
        taken = choice.taken.get(key)
        ways = [f"worked out as {how}" for how in done.workings.get(key, [])]
        if taken and taken.rival:
            yield key, f"Not taken: it could be {taken.source} or {taken.rival}"
        elif taken or ways:
            source = "; ".join([taken.source, *ways] if taken else ways)
            yield key, source[0].upper() + source[1:]


def _rivalries(choice: Choice) -> Iterator[str]:
    for key, taken in choice.taken.items():
        if taken.rival and ITEMS[key].role == "optional":
            yield (
                f"{ITEMS[key].name} could be {taken.source} or {taken.rival}, so neither was "
                "taken: map the right one."
            )
