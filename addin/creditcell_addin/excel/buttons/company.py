"""Rating companies from their statements."""

import datetime as dt
from typing import TYPE_CHECKING

from creditcell_addin.excel.buttons import button

if TYPE_CHECKING:
    from creditcell_addin.excel.press import Press


@button("Rate company", group="Companies", icon="AccountingFormat")
def rate_company(press: "Press") -> str | None:
    """Read this workbook's financial statements, and write a credit memo, or a row for each
    company of a portfolio."""
    from creditcell.companies.reading import NoStatementsError
    from creditcell_addin.companies.fill_in import statements_page
    from creditcell_addin.companies.rating import Given, rate
    from creditcell_addin.sheets.edits import Change, PutPage
    from creditcell_addin.sheets.marks import free_sheet_name

    book = press.book
    as_of = press.ask_date("Rate as of which date?", dt.date.today())
    press.progress("rating")
    try:
        rated = press.settled(lambda stated: rate(book, as_of, Given(stated=stated)))
    except NoStatementsError as error:
        if not press.confirm(f"{error}\n\nAdd a sheet to fill in?"):
            return None
        form = statements_page(free_sheet_name(book, "Statements"), example=False)
        return press.apply(Change([PutPage(form, activate=True)]))
    return press.apply(rated.change(book.path.parent if book.path else None))
