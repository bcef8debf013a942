"""Reading one company's statements, with line items down and years across."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from creditcell.companies.facts import fact_named, legal_status_in, read_fact
from creditcell.companies.headers import Column, Header, find_headers, is_text
from creditcell.companies.items import NEEDED
from creditcell.companies.lines import Block, Line, Reading, Sheet, amount_in
from creditcell.companies.outline import settle_meanings
from creditcell.companies.titles import company_named, context_of, not_annual, scope_of
from creditcell.companies.units import Unit, unit_in
from creditcell.companies.vocabulary import meaning_of, section_of, words_of
from creditcell.errors import AmbiguousError, CreditcellError
from creditcell.values.cells import AMBIGUOUS, is_blank
from creditcell.values.conventions import Conventions
from creditcell.values.dates import read_date
from creditcell.values.numbers import DecimalMark, decimal_mark_of, read_number
from creditcell.wording import quoted

MOST_ROWS, MOST_COLUMNS = 5000, 400
"""A larger sheet is a ledger or a price history, and is passed over."""

_FACT_ROWS = 100
_NIL = re.compile(r"[\s$€£₹]*(?:[-–—−]{1,2}|nil)\s*", re.IGNORECASE)
_NOT_MONEY = re.compile(r"%|days|times|ratio|percent", re.IGNORECASE)
"""In a column of units."""
_SIGN_ONLY = re.compile(r"[\s$€£₹)]*")


def read_statements(sheets: Sequence[Sheet], stated: Conventions, last_year: int) -> Reading:
    fitting = [one for one in sheets if len(one) <= MOST_ROWS and len(one.columns) <= MOST_COLUMNS]
    headed = [(sheet, list(find_headers(sheet, stated.day_first))) for sheet in fitting]
    columns = [column for _, headers in headed for one in headers for column in one.columns]
    years = sorted(
        {c.period.year for c in columns if not c.period.left_out and c.period.year <= last_year}
    )
    texts = {cell for sheet, headers in headed for cell in _amount_texts(sheet, headers)}
    reader = _Reader(years, stated.decimal or _decimal_mark(texts))
    blocks = [block for sheet, headers in headed for block in reader.blocks(sheet, headers)]
    for block in blocks:
        settle_meanings(block)
    # Of two answers the first holds, and the statements' own sheets come first.
    found = list(_facts(headed))
    facts = {name: np.full(len(years), cell, object) for name, cell in reversed(found)}
    for line in (line for block in blocks for line in block.lines):
        if fact_named(line.label) == "employees" and np.isfinite(line.amounts).any():
            facts["employees"] = line.amounts.astype(object)
    return Reading(
        blocks,
        company=np.zeros(len(years), dtype=int),
        year=np.array(years, dtype=int),
        facts=facts,
        remarks=[
            f"{one.name} was not read: statements have at most {MOST_ROWS:,} rows and "
            f"{MOST_COLUMNS} columns."
            for one in sheets
            if not any(one is other for other in fitting)
        ],
    )


def _facts(headed: list[tuple[Sheet, list[Header]]]) -> Iterator[tuple[str, Any]]:
    """Labelled cells, such as "Currency" beside "EUR", or beside it in every year's column."""
    for sheet, headers in sorted(headed, key=lambda one: not one[1]):
        yield from _facts_on(sheet, headers[0].row if headers else 0)


def _facts_on(sheet: Sheet, titles: int) -> Iterator[tuple[str, Any]]:
    for number, row in enumerate(sheet.top(_FACT_ROWS)):
        cells = [cell for cell in row if not is_blank(cell)]
        if len(cells) == 1 and isinstance(cells[0], str):
            cells = cells[0].split(": ")
        if len(set(map(str, cells[1:]))) != 1 or not is_text(cells[0]):
            continue
        name, cell = fact_named(cells[0]), cells[1]
        if words_of(cells[0]) == "status":
            name, cell = "legal_status", legal_status_in(cell)
        # Away from the titles, "Customer" or "Name" more likely heads a list.
        if name == "company" and number >= titles and words_of(cells[0]) != "company name":
            continue
        # A label may mean something else here, as "Unit" does in an address.
        with suppress(CreditcellError):
            if name and name not in ("sheets", "latest_year") and read_fact(name, cell):
                yield name, cell


def _amount_texts(sheet: Sheet, headers: list[Header]) -> Iterator[str]:
    for header in headers:
        for place in (place for column in header.columns for place in column.places):
            cells = sheet.columns[place][header.row + 1 : header.end]
            yield from (cell for cell in cells if isinstance(cell, str))


def _decimal_mark(texts: set[str]) -> DecimalMark | None:
    """The mark that the amounts prove. Failing that, several amounts such as 1,200 among whole
    numbers are thousands: a statement kept to three decimals would show them on every line."""
    proofs = set(filter(None, map(decimal_mark_of, texts)))
    if proofs:
        return proofs.pop() if len(proofs) == 1 else None
    either = [text for text in texts if read_number(text) == AMBIGUOUS]
    marks = {"," in text for text in either}
    if len(either) < 4 or len(marks) > 1:
        return None
    whole = any(re.fullmatch(r"\W*[1-9]\d{0,2}\W*", text) for text in texts)
    return "." if marks.pop() else "," if whole else None


@dataclass(frozen=True)
class _Reader:
    years: list[int]
    decimal: DecimalMark | None

    def blocks(self, sheet: Sheet, headers: list[Header]) -> Iterator[Block]:
        context = context_of(sheet.name)
        block = Block(sheet.name, "", context, bool(context), scope_of(sheet.name))
        block.company = company_named(cell for row in sheet.top(6) for cell in row if is_text(cell))
        openings: dict[int, Block] = {}
        for header in headers:
            taken = {
                self.years.index(column.period.year): column
                for column in header.columns
                if not column.period.left_out and column.period.year in self.years
            }
            # The right half of a row of years stands under the same titles as the left.
            block = _under(openings.get(header.row, block), header, taken, sheet)
            for title in header.titles:
                block = _retitled(block, title) or block
            openings.setdefault(header.row, block)
            if header.titles and section_of(header.titles[-1]):
                block.lines.append(self._heading(header.titles[-1], block.where))
            left_out, other = block.left_out, ""
            for row in range(header.row + 1, header.end):
                line = self._line(sheet, header, taken, row)
                if line and line.heading and (new := _retitled(block, line.label)):
                    yield block
                    other = other if block.lines and block.lines[-1].heading else ""
                    block = replace(new, where=line.where, left_out=left_out)
                elif line:
                    line.amounts[:] = np.nan if other else line.amounts
                    block.lines.append(line)
                # A title under the years may say that its own statement is not of whole years.
                if line and line.heading and _is_title(line, block):
                    other = other or not_annual([line.label])
                    columns = (f"{one.heading} ({other})" for one in taken.values() if other)
                    block.left_out = [*left_out, *columns]
            labels = (line.label for line in block.lines if line.item in NEEDED or line.heading)
            block.unit = block.unit.otherwise(unit_in(labels)).otherwise(_beside(sheet, header))
            yield block

    def _heading(self, label: str, where: str) -> Line:
        return Line(label, where, np.full(len(self.years), np.nan), str, heading=True)

    def _line(
        self, sheet: Sheet, header: Header, taken: dict[int, Column], row: int
    ) -> Line | None:
        cells = sheet.rows[row]
        labelled = [place for place in header.labels if is_text(cells[place])]
        if any(_NOT_MONEY.fullmatch(str(cells[place]).strip()) for place in header.labels[1:]):
            return None
        labelled = labelled[:1] + [one for one in labelled[1:] if unit_in([cells[one]]) == Unit()]
        # Of several labels, such as a code, a name and a remark, the one that is known counts.
        known = [place for place in labelled if meaning_of(cells[place])]
        longest = sorted(labelled, key=lambda place: len(cells[place]) > 5)
        place = (known or longest or [header.labels.start])[-1]
        if len(labelled) > 1 and place != labelled[-1] and section_of(cells[place]):
            place = labelled[-1]
        label = " ".join(cells[place].split()) if labelled else ""
        where = sheet.address(row, place)
        filled = {year: at for year, column in taken.items() if (at := _filled(cells, column))}
        meaning = meaning_of(label)
        wordy = all(is_text(cells[at]) for at in filled.values())
        if wordy and not (filled and meaning and not section_of(label)):
            return self._heading(label, where) if label else None
        amounts = np.full(len(self.years), np.nan)
        for year, at in filled.items():
            amounts[year] = self._amount(cells, at, nil=not meaning or meaning.item not in NEEDED)
            if amounts[year] == AMBIGUOUS and meaning:
                doubt = f"{quoted(cells[at])} in {sheet.address(row, at)}"
                raise AmbiguousError(
                    f"{doubt} is ambiguous: nothing shows whether its mark is a decimal or a "
                    "thousands separator. Say which with --decimal . or --decimal , (decimal= in "
                    "Python).",
                    cell=doubt,
                )
        amounts[amounts == AMBIGUOUS] = np.inf
        if any("%" in str(cells[at]) for at in filled.values()):
            return None

        def cell(year: int) -> str:
            return f"{sheet.address(row, filled[year])} ({quoted(cells[filled[year]])})"

        return Line(label, where, amounts, cell, meaning)

    def _amount(self, cells: Sequence[Any], place: int, nil: bool) -> float:
        cell = cells[place]
        if isinstance(cell, str):
            if nil and _NIL.fullmatch(cell):
                return 0.0
            if ")" in cells[place + 1 : place + 2]:  # A filing sets the bracket in its own cell.
                cell += ")"
        return amount_in(cell, self.decimal)


def _is_title(line: Line, block: Block) -> bool:
    first = len(block.lines) < 5 and all(one.heading for one in block.lines)
    return first or bool(re.search(r"\bend(?:ed|ing)\b", line.label.lower()))


def _beside(sheet: Sheet, header: Header) -> Unit:
    """The unit that a column of units gives all the needed items."""
    rows = (
        row[header.labels.start : header.labels.stop]
        for row in sheet.rows[header.row + 1 : header.end]
    )
    texts = ([cell for cell in row if isinstance(cell, str)] for row in rows)
    units = {
        unit_in(cells[1:])
        for cells in texts
        if cells and getattr(meaning_of(cells[0]), "item", "") in NEEDED
    }
    return units.pop() if len(units) == 1 else Unit()


def _filled(cells: Sequence[Any], column: Column) -> int | None:
    for place in column.places:
        cell = cells[place]
        if not is_blank(cell) and not (isinstance(cell, str) and _SIGN_ONLY.fullmatch(cell)):
            return place
    return None


def _under(before: Block, header: Header, taken: dict[int, Column], sheet: Sheet) -> Block:
    """A new block under a row of years. What earlier titles said still holds."""
    periods = [column.period for column in taken.values()]
    years = {period.year for period in periods}
    return replace(
        before,
        where=sheet.address(header.row, header.columns[0].places[0]),
        unit=header.unit.otherwise(before.unit if not header.unit.scale else Unit()),
        latest=max((period.year for period in periods), default=0),
        lines=[],
        left_out=[
            f"{column.heading} ({column.period.left_out or 'after the latest year'})"
            for column in header.columns
            if column.period.left_out or column.period.year not in years
        ],
        doubt=header.doubt,
        ends={one.year: read_date(one.end) for one in periods if isinstance(one.end, dt.date)},
    )


def _retitled(block: Block, title: str) -> Block | None:
    """The block that a title opens, if it opens one."""
    context = context_of(title)
    a_line = meaning_of(title) and "statement" not in words_of(title)
    # "Profit and loss account" is a title at the top, and further down a reserve.
    opens = words_of(title) in ("income loss account", "pl account") and not block.lines
    if (context is None or a_line) and not opens:
        return None
    if context == block.context and block.titled and scope_of(title) in (None, block.scope):
        return None
    unit = unit_in([title]).otherwise(block.unit)
    scope = scope_of(title) or block.scope
    return replace(block, context=context, titled=True, scope=scope, unit=unit, lines=[])
