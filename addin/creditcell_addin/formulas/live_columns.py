"""Result columns of formulas beside a workbook's tables."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from creditcell.errors import CreditcellError
from creditcell.headings import heading_key
from creditcell.model import Model
from creditcell.results import Results
from creditcell.values.cells import as_array, blanks
from creditcell.wording import counted, quoted
from creditcell_addin.formulas.compiled import Compiled
from creditcell_addin.formulas.legible import as_formulas_see
from creditcell_addin.formulas.results import (
    Borrower,
    line_headings,
    result_formulas,
    result_headings,
    result_values,
)
from creditcell_addin.lending.columns import place, scored_tables, under_review
from creditcell_addin.lending.scoring import results_of
from creditcell_addin.lending.tally import Tally
from creditcell_addin.lending.typed_over import Terms, refusal, typed_over
from creditcell_addin.sheets.addresses import Area, letters
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.edits import Change
from creditcell_addin.sheets.finding import find_header
from creditcell_addin.sheets.found import Found, read_at
from creditcell_addin.sheets.marks import own_sheets

_NEAR_THE_TOP = 200
_MANY_ROWS = 20_000


def live_columns(book: Book, compiled: Compiled, where: str | None, classic: bool) -> Change:
    """Every table with results is rewritten, so that none keeps an earlier model's answers."""
    tables = [read_at(book, header) for header in scored_tables(book)]
    tables = [found for found in tables if found.own]
    if where or (not tables and has_table(book, compiled.model, book.sheets)):
        chosen = read_at(book, find_header(book, compiled.model.input_names, where))
        if not chosen.own:
            tables.append(chosen)
    if not tables:
        return Change(lines=["No table has the model's columns, so none was given results."])
    return sum((_live(book, compiled, found, classic) for found in tables), Change())


def has_table(book: Book, model: Model, sheets: Iterable[str]) -> bool:
    """Whether a row has several of the model's headings. A form has one in each row."""
    keys = set(map(heading_key, model.input_names))
    return any(
        len(keys.intersection(heading_key(str(cell)) for cell in row)) >= min(2, len(keys))
        for sheet in set(sheets) - own_sheets(book)
        for row in zip(*(cells[:_NEAR_THE_TOP] for cells in book.grid(sheet).columns))
    )


def _live(book: Book, compiled: Compiled, found: Found, classic: bool) -> Change:
    sheet = f"sheet {quoted(found.sheet)}"
    if under_review(found):
        return Change(
            lines=[
                f"The table on {sheet} is under monthly review, so it keeps its values: refresh "
                "its ratings to bring them up to this model."
            ]
        )
    if not len(found.table):
        return Change(lines=[f"The table on {sheet} has no rows, so it was given no results."])
    if typed := typed_over(book, found, Terms.of(compiled.model, compiled.scale)):
        raise refusal(found, typed)
    lines, unscored = _compare(compiled, found)
    placement = place(book, found, result_headings(compiled, classic), live=True)

    row = int(found.rows[0])
    columns = [found.columns[found.table.find(name)] for name in compiled.model.input_names]
    span = _span(book, found, columns, set() if classic else set(placement.columns.values()))
    borrower = Borrower(
        span,
        span._replace(top=row, bottom=row),
        [Area.at(row, column) for column in columns],
        {heading: Area.at(row, column) for heading, column in placement.columns.items()},
    )
    values = result_values(compiled, found.table, classic)
    if not classic:
        spanned = (c for n, c in zip(found.columns, found.table.columns) if n in span.columns)
        empty = np.all([blanks(as_array(cells)) for cells in spanned], axis=0)
        for cells in values.values():
            cells[empty] = ""
    formats = dict.fromkeys(line_headings(compiled), "0")
    written = placement.write(values, formats, result_formulas(compiled, borrower, classic))
    return Change(lines=lines, unscored=unscored) + written


def _compare(compiled: Compiled, found: Found) -> tuple[list[str], int]:
    """What to say of the formulas' answers, and how many rows get none. None may differ."""
    model, scale = compiled.model, compiled.scale
    usual = results_of(replace(found, table=replace(found.table, whole=False)), model, scale)
    live = Results(model, as_formulas_see(found.table, model), scale)
    for row in np.flatnonzero(~live.unscored & (live.pd != usual.pd))[:1].tolist():
        why = usual.notes[row].partition(": ")[2] or f"row {found.rows[row] + 1} has a date"
        raise CreditcellError(
            f"Sheet {quoted(found.sheet)}: {why}, and a formula would take a date or time for a "
            "number: correct that cell."
        )
    tally = Tally.of(live)
    lines = [*tally.lines(model, f" on sheet {quoted(found.sheet)}"), *found.remarks]
    if stricter := int(np.count_nonzero(live.unscored & ~usual.unscored)):
        lines.append(
            f"In {counted(stricter, 'row')} creditcell score can read text that a formula cannot, "
            'such as "$1,200" or a date: retype it as a number or date, and the result appears.'
        )
    if len(found.table) > _MANY_ROWS:
        lines.append(
            "So many formulas are slow to open and recalculate: creditcell score writes plain "
            "values."
        )
    return lines + usual.warnings, tally.unscored


def _span(book: Book, found: Found, inputs: list[int], results: set[int]) -> Area:
    """The headings that a row's formulas pass on. Nothing under them may depend on a result.

    They start at the table's first column if they can, which tells a borrower from an empty row.
    """
    span = Area(found.area.top, min(inputs), found.area.top, max(inputs))
    if results.intersection(span.columns):
        raise CreditcellError(
            f"Sheet {quoted(found.sheet)}: the results lie between the model's inputs, so their "
            f"formulas would refer to themselves: move column {letters(span.right)} to their left."
        )
    before = Area(span.top, found.columns[0], found.area.bottom, span.left - 1)
    if not before.columns or results.intersection(before.columns):
        return span
    return span if book.formulas(found.sheet, before) else span._replace(left=before.left)
