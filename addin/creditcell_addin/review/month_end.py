"""Reviewing the loan book's table: its results, the review's sheets, and the audit record."""

import datetime as dt
from dataclasses import dataclass
from pathlib import Path

from creditcell import __version__, model_file
from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.wording import quoted
from creditcell_addin.lending.columns import place
from creditcell_addin.lending.paths import path_from, path_text
from creditcell_addin.lending.policy import choose_scale, policy_cells
from creditcell_addin.lending.scoring import results_of
from creditcell_addin.lending.tally import Tally
from creditcell_addin.lending.typed_over import Terms, refusal, remember_terms
from creditcell_addin.review import movements, rating, records, settings
from creditcell_addin.review.committee import cautions, committee_page, headlines
from creditcell_addin.review.identifiers import read_identifiers, without_stubs
from creditcell_addin.review.overrides import overrides_edits, read_overrides
from creditcell_addin.review.rating import Review, grades_of
from creditcell_addin.review.records import Entry, Record, Summary
from creditcell_addin.review.standing import read_standing
from creditcell_addin.review.typed_over import typed_over_review
from creditcell_addin.sheets.book import Book, named_value, text_formula
from creditcell_addin.sheets.edits import Change, DefineName, Edit
from creditcell_addin.sheets.found import Found
from creditcell_addin.sheets.marks import put_own_page, sheet_for


@dataclass(frozen=True)
class Occasion:
    """What one review is asked for."""

    identifier: str
    as_of: dt.date
    by: str
    saved_as: Path | None
    """Where the workbook will be, if it is in a folder of this computer."""
    fallback_folder: Path
    """Where the audit folder is made if it is not."""


@dataclass(frozen=True)
class Reviewed:
    change: Change
    folder: Path
    files: dict[str, bytes]


def audit_folder(book: Book) -> Path | None:
    text = settings.AUDIT.text(book)
    return path_from(text, book.path.parent if book.path else None) if text else None


def last_record(book: Book) -> Record | None:
    if not (name := named_value(book, settings.LAST_RECORD)):
        return None
    if not (folder := audit_folder(book)):
        raise CreditcellError(
            f"The workbook has a history, but no longer says where: type its audit folder in a "
            f"cell named {settings.AUDIT.name}."
        )
    return Record(folder, str(name))


def review_table(book: Book, found: Found, model: Model, occasion: Occasion) -> Reviewed:
    if model.development.response:
        raise CreditcellError(f"{quoted(model.name)} gives no ratings, so there is no review.")
    found = without_stubs(found, occasion.identifier)
    table, as_of, saved_as = found.table, occasion.as_of, occasion.saved_as
    scale, source = choose_scale(None, book, model)
    results = results_of(found, model, scale)
    last, terms = last_record(book), Terms.of(model, scale)
    if typed := typed_over_review(book, found, last, terms):
        raise refusal(found, typed)
    history = last.history if last else []
    new_folder = f"{saved_as.stem if saved_as else model.id}-audit"
    folder = (
        audit_folder(book)
        or (saved_as.parent if saved_as else occasion.fallback_folder) / new_folder
    )
    standing, sources = read_standing(book, table)
    grades = grades_of(scale)
    review = Review(
        as_of,
        results,
        read_identifiers(table, occasion.identifier),
        standing,
        read_overrides(book, grades, as_of, table.stated, table.assumed),
        last.previous_to(as_of) if last else None,
    )

    identifier = table.headings[table.find(occasion.identifier)]
    when = dt.datetime.now().astimezone().replace(microsecond=0)
    entry = Entry(as_of, when, occasion.by, model.id, len(table))
    model_copy = model_file.encode(model)
    summary = Summary(
        version=records.VERSION,
        entry=entry,
        software=f"creditcell {__version__}",
        workbook=saved_as.name if saved_as else "",
        sheet=found.sheet,
        identifier=identifier,
        model_file=records.file_name("model", model_copy, ".json"),
        scale=scale,
        overrides=tuple(review.overrides),
        earlier=tuple(history),
    )
    record = records.encoded(review, summary)
    name = records.file_name(str(as_of), record, ".parquet")

    page, lists = sheet_for(book, "review", "Review"), sheet_for(book, movements.ROLE, "Movements")
    kept_in = path_text(folder, saved_as.parent if saved_as else None)
    # Naming the columns that were found means that one that goes missing is noticed.
    chosen = {settings.IDENTIFIER: identifier, settings.AUDIT: kept_in, **sources.columns}
    edits: list[Edit] = [
        *put_own_page(committee_page(page, review, sources, entry, lists), "review"),
        *movements.movements_edits(lists, review),
        *overrides_edits(book, grades),
        *policy_cells(book, scale).edits,
        *settings.settings_edits(book, chosen),
        *remember_terms(book, found, terms),
        DefineName(settings.REVIEWED_TABLE, text_formula(str(found.number)), hidden=True),
        DefineName(settings.LAST_RECORD, text_formula(name), hidden=True),
    ]
    tally = Tally.of(results)
    lines = [
        f"Reviewed sheet {quoted(found.sheet)} at {as_of} with {quoted(model.name)} ({model.id}).",
        *headlines(review),
        *cautions(review, sources),
        *tally.doubts(),
        source,
        *found.remarks,
        *results.warnings,
        *(
            f"Later ratings are on record, up to {e.as_of}."
            for e in history[-1:]
            if e.as_of > as_of
        ),
        f"See sheet {quoted(page)}. The audit record is in {folder}.",
    ]
    written = place(book, found, list(review.columns), live=True).write(
        review.columns, rating.FORMATS
    )
    change = Change(edits, lines, int((review.places < 0).sum())) + written
    return Reviewed(change, folder, {summary.model_file: model_copy, name: record})
