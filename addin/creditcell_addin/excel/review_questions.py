"""What the Refresh ratings button asks."""

import datetime as dt

from creditcell.errors import CreditcellError
from creditcell.headings import heading_key
from creditcell.wording import quoted
from creditcell_addin.excel.dialogs import Dialogs
from creditcell_addin.excel.press import Press
from creditcell_addin.lending import workbook_model
from creditcell_addin.lending.columns import scored_tables, under_review
from creditcell_addin.review.month_end import last_record
from creditcell_addin.review.refresh import identifier_choices
from creditcell_addin.review.settings import identifier_of, is_loan_book
from creditcell_addin.sheets.book import Book, named_value
from creditcell_addin.sheets.finding import find_header
from creditcell_addin.sheets.found import read_at

_NONE = "(none)"


def chosen_table(press: Press) -> str | None:
    """The selected cell, if it is to say which table is the loan book.

    Until the first review it chooses among the scored tables. After that, a table on another
    sheet may be the new month's extract, and the user is asked.
    """
    book = press.book
    if not named_value(book, workbook_model.NAME):
        return None
    names, scored = workbook_model.workbook_model(book).input_names, scored_tables(book)
    try:
        header = find_header(book, names, press.where)
    except CreditcellError:
        return None
    is_scored = any((one.sheet, one.row) == (header.sheet, header.row) for one in scored)
    if not (identifier := identifier_of(book)):
        return press.where if is_scored or not scored else None
    found = read_at(book, header)
    has_identifier = heading_key(identifier) in map(heading_key, found.table.headings)
    if is_loan_book(book, found) or not has_identifier or (is_scored and not under_review(found)):
        return None
    question = f"Is the table on sheet {quoted(header.sheet)} the loan book from now on?"
    return press.where if press.confirm(question) else None


def ask_identifier(user: Dialogs, book: Book, where: str | None) -> str | None:
    has_model = named_value(book, workbook_model.NAME)
    if not (has_model and (choices := identifier_choices(book, where))):
        return None
    question = (
        "Which column identifies each borrower from one month to the next? "
        f"With {_NONE}, the tables are rescored and no history is kept."
    )
    answer = user.choose(question, [*choices, _NONE], choices[0])
    return None if answer == _NONE else answer


def ask_as_of(user: Dialogs, book: Book) -> dt.date:
    question = "As of which date are these figures?"
    suggestion = latest_month_end(dt.date.today())
    if record := last_record(book):
        last = record.summary.entry.as_of
        question += f"\n\nThe last review was as of {last}. Give that date to do it again."
        suggestion = max(suggestion, last)
    return user.ask_date(question, suggestion)


def latest_month_end(today: dt.date) -> dt.date:
    """
    >>> [str(latest_month_end(dt.date(2024, *day))) for day in ((2, 28), (2, 29), (3, 1))]
    ['2024-01-31', '2024-02-29', '2024-02-29']
    """
    return (today + dt.timedelta(1)).replace(day=1) - dt.timedelta(1)
