"""Refresh ratings: the one piece of logic behind the button and the command."""

import datetime as dt
import getpass
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from creditcell.errors import CreditcellError
from creditcell.headings import heading_key, heading_words
from creditcell.model import Model
from creditcell.table import UNSETTLED
from creditcell.values.conventions import Conventions
from creditcell.wording import listed, quoted
from creditcell_addin.companies import has_companies
from creditcell_addin.lending.card_sheet import updated_card
from creditcell_addin.lending.columns import scored_tables, under_review
from creditcell_addin.lending.scoring import score_found
from creditcell_addin.lending.workbook_model import (
    check_embedded,
    load_cached,
    point_at,
    workbook_model_path,
)
from creditcell_addin.review.identifiers import tells_apart
from creditcell_addin.review.settings import identifier_of, is_loan_book
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.edits import Change
from creditcell_addin.sheets.finding import find_header
from creditcell_addin.sheets.found import Found, Header, read_at

_IDENTIFYING = {"id", "identifier", "number", "no", "ref", "reference", "account", "key", "#"}


@dataclass(frozen=True)
class Refreshed:
    change: Change
    record: Callable[[], None] = lambda: None
    """Writes the audit record. Call it just before the edits take effect."""


def refresh(
    book: Book,
    id_column: str | None = None,
    as_of: dt.date | None = None,
    stated: Conventions = UNSETTLED,
    assumed: Conventions = UNSETTLED,
    *,
    where: str | None = None,
    by: str | None = None,
    model_file: Path | None = None,
    saved_as: Path | None = None,
) -> Refreshed:
    """Rescore every table scored before, and review the one that has the identifier column."""
    saved_as, as_of = saved_as or book.path, as_of or dt.date.today()
    companies = Change()
    if has_companies(book):
        from creditcell_addin.companies.rating import rerate

        companies = rerate(book, as_of, stated)
        if not (scored_tables(book) or id_column):
            return Refreshed(companies)
    model_file = model_file or workbook_model_path(book)
    model = load_cached(model_file)
    check_embedded(book, model)
    if identifier := id_column or identifier_of(book):
        # Imported before the tables are read, since a file's long sheet is loading meanwhile.
        from creditcell_addin.review import month_end, records
    headers, assumed = _headers(book, model, where), assumed.otherwise(model.conventions)
    tables = [read_at(book, header, stated, assumed) for header in headers]
    reviewed = _reviewed(book, tables, identifier, bool(where)) if identifier else None

    pointer = point_at(book, model_file, saved_as.parent if saved_as else None)
    change = Change([*updated_card(book, model), *pointer]) + companies
    for found in tables:
        if reviewed and found is not reviewed and under_review(found):
            change += Change(lines=[f"Left the earlier review on {_place(found)} as it was."])
        elif found is not reviewed:
            change += score_found(book, found, model)
    if not (reviewed and identifier):
        hint = "No history by borrower is kept until an identifier column is chosen (--id)."
        return Refreshed(change + Change(lines=[hint]))

    occasion = month_end.Occasion(identifier, as_of, by or _user(), saved_as, model_file.parent)
    done = month_end.review_table(book, reviewed, model, occasion)
    return Refreshed(done.change + change, partial(records.store, done.folder, done.files))


def _user() -> str:
    try:
        return getpass.getuser()
    except (ImportError, KeyError, OSError):
        return "an unknown user"


def _headers(book: Book, model: Model, where: str | None = None) -> list[Header]:
    """Each table is sought anew, since a pasted extract may have other columns or another start."""
    places = [Area.at(one.row, one.left).on(one.sheet) for one in scored_tables(book)]
    places = [where, *places] if where else places
    headers = [find_header(book, model.input_names, place) for place in places]
    return list(dict.fromkeys(headers)) or [find_header(book, model.input_names)]


def _reviewed(book: Book, tables: list[Found], identifier: str, first_is_chosen: bool) -> Found:
    key = heading_key(identifier)
    able = [found for found in tables if key in map(heading_key, found.table.headings)]
    already = [found for found in tables if is_loan_book(book, found)]
    chosen = tables[:1] if first_is_chosen else already or able or tables[:1]
    if len(chosen) > 1:
        raise CreditcellError(
            f"Several tables have {quoted(identifier)}: choose the loan book, "
            f"{listed(map(_place, chosen), last='or')}, with --sheet."
        )
    return chosen[0]


def _place(found: Found) -> str:
    return quoted(Header(found.sheet, found.area.top, found.area.left, found.area.right))


def identifier_choices(book: Book, where: str | None = None) -> list[str]:
    """The columns that tell a scored table's borrowers apart, the likeliest first."""
    model = load_cached(workbook_model_path(book))
    inputs, choices = set(map(heading_key, model.input_names)), []
    for header in _headers(book, model, where):
        table = read_at(book, header).table
        for heading, cells in zip(table.headings, table.columns):
            # A duplicate must not hide the real identifier: the refresh will name it.
            if heading and heading_key(heading) not in inputs:
                choices += [heading] * (_sounds_identifying(heading) or tells_apart(cells))
    return sorted(dict.fromkeys(choices), key=_sounds_identifying, reverse=True)


def _sounds_identifying(heading: str) -> bool:
    return not _IDENTIFYING.isdisjoint(heading_words(heading))
