"""Scoring one table of a workbook."""

from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.results import Results
from creditcell.table import UNSETTLED
from creditcell.values.conventions import Conventions
from creditcell.wording import quoted
from creditcell_addin.lending.columns import place
from creditcell_addin.lending.policy import choose_scale
from creditcell_addin.lending.tally import Tally
from creditcell_addin.lending.typed_over import Terms, named, refusal, remember_terms, typed_over
from creditcell_addin.lending.workbook_model import check_embedded, has_embedded
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.edits import Change
from creditcell_addin.sheets.found import Found, Header, read_at


def score_table(
    book: Book,
    header: Header,
    model: Model,
    scale: RatingScale | None = None,
    stated: Conventions = UNSETTLED,
    assumed: Conventions = UNSETTLED,
    is_copy: bool = False,
) -> Change:
    """Only in a copy, whose original stays as it is, are typed-over results replaced."""
    check_embedded(book, model)
    if scale and has_embedded(book):
        raise CreditcellError("The workbook's formulas follow its policy sheet: edit that instead.")
    return score_found(book, read_at(book, header, stated, assumed), model, scale, is_copy)


def score_found(
    book: Book, found: Found, model: Model, scale: RatingScale | None = None, is_copy: bool = False
) -> Change:
    scale, source = choose_scale(scale, book, model)
    results = results_of(found, model, scale)
    columns = results.columns()
    placement = place(book, found, list(columns), live=not has_embedded(book))
    lines = [source, *found.remarks, *results.warnings]
    terms = Terms.of(model, scale)
    if typed := typed_over(book, found, terms):
        if not is_copy:
            raise refusal(found, typed)
        lines.append(f"Replaced what had been typed over the results in {named(typed)}.")
    tally = Tally.of(results)
    lines[:0] = tally.lines(model, f" on sheet {quoted(found.sheet)}")
    remembered = list(remember_terms(book, found, terms))
    return Change(remembered, lines, tally.unscored) + placement.write(columns)


def results_of(found: Found, model: Model, scale: RatingScale) -> Results:
    try:
        results = Results(model, found.table, scale)
    except CreditcellError as error:
        error.args = (f"Sheet {quoted(found.sheet)}: {error}",)
        raise
    if not len(found.table):
        raise CreditcellError(f"Sheet {quoted(found.sheet)} has headings, but no rows to score.")
    return results
