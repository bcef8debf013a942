"""Scoring the tables of a workbook."""

from typing import TYPE_CHECKING

from creditcell_addin.excel.buttons import button

if TYPE_CHECKING:
    from creditcell_addin.excel.press import Press


@button("Score sheet", group="Borrowers", icon="CalculateSheet")
def score_sheet(press: "Press") -> str:
    """Write PD, score, rating, reasons and decision beside the table around the selected cell."""
    from creditcell.model import load
    from creditcell_addin.lending.card_sheet import updated_card
    from creditcell_addin.lending.scoring import score_table
    from creditcell_addin.lending.workbook_model import NAME, point_at, workbook_model
    from creditcell_addin.sheets.book import named_value
    from creditcell_addin.sheets.edits import Change
    from creditcell_addin.sheets.finding import find_header

    book, pointing = press.book, Change()
    if named_value(book, NAME):
        model = workbook_model(book)
    else:
        path = press.pick_file("This workbook has no model yet. Choose one (.json)")
        model, pointing = load(path), Change(point_at(book, path, book.path and book.path.parent))
    press.progress("scoring")
    header = find_header(book, model.input_names, press.where)
    scored = press.settled(
        lambda stated: score_table(book, header, model, None, stated, model.conventions)
    )
    return press.apply(pointing + scored + Change(updated_card(book, model)))


@button("Refresh ratings", group="Borrowers", icon="RefreshAll")
def refresh_ratings(press: "Press") -> str:
    """Rescore every table that was scored before, new rows included, and hold the month-end
    review: previous ratings, overrides, the committee's page and the audit record."""
    from creditcell_addin.companies import has_companies
    from creditcell_addin.excel.review_questions import ask_as_of, ask_identifier, chosen_table
    from creditcell_addin.review.refresh import refresh
    from creditcell_addin.review.settings import identifier_of

    press.progress("reading the tables")
    book = press.book
    where = chosen_table(press)
    identifier = identifier_of(book) or ask_identifier(press, book, where)
    as_of = ask_as_of(press, book) if identifier or has_companies(book) else None
    press.progress("refreshing")
    refreshed = press.settled(lambda stated: refresh(book, identifier, as_of, stated, where=where))
    return press.apply(refreshed.change, refreshed.record)


@button("Recalculate", group="Borrowers", icon="CalculateNow")
def recalculate(press: "Press") -> None:
    """Calculate every formula again. Excel cannot see that a model file has changed."""
    press.macro("Recalculate")
