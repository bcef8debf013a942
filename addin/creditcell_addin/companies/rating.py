"""Rating a workbook's companies: the one piece of logic behind the command, button and refresh."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from creditcell.companies.accounts import Accounts
from creditcell.companies.assessment import Assessments
from creditcell.companies.builtin import NAME, at_default_rate, company_model
from creditcell.companies.facts import FACTS
from creditcell.companies.lines import Sheet
from creditcell.companies.reading import NoStatementsError, read_accounts
from creditcell.companies.rules import DEFAULT_RULES, Rules
from creditcell.ratings import RatingScale
from creditcell.table import UNSETTLED
from creditcell.values.conventions import Conventions
from creditcell.wording import listed, quoted
from creditcell_addin.companies import FACTS_ROLE, MAPPING_ROLE, RULES_ROLE
from creditcell_addin.companies.entries import entries_on, value_of
from creditcell_addin.companies.facts_sheet import MODEL, Answers, facts_page
from creditcell_addin.companies.mapping_sheet import Corrections, mapping_page
from creditcell_addin.companies.memo import memo_page
from creditcell_addin.companies.ratings_sheet import ratings_edits
from creditcell_addin.companies.ratios_sheet import ratios_page
from creditcell_addin.companies.rules_sheet import rules_in, rules_page
from creditcell_addin.companies.summary import company_lines, model_line, portfolio_lines
from creditcell_addin.lending.paths import path_from, path_text
from creditcell_addin.lending.policy import choose_scale
from creditcell_addin.lending.workbook_model import load_cached
from creditcell_addin.sheets.book import Book
from creditcell_addin.sheets.edits import Change, Edit
from creditcell_addin.sheets.grid import Grid
from creditcell_addin.sheets.marks import own_sheet, own_sheets, put_own_page, sheet_for

_OUR_TITLES = re.compile(
    r"Company (?:mapping|facts|rules)$|As of [\d-]{10}, on (?:the accounts|each company)"
)


@dataclass(frozen=True)
class Given:
    """What the user gives for one run. It outranks the workbook's sheets, and is kept in them."""

    answers: Answers = field(default_factory=Answers)
    corrections: Corrections = field(default_factory=Corrections)
    rules: Rules | None = None
    scale: RatingScale | None = None
    stated: Conventions = UNSETTLED


@dataclass(frozen=True)
class Rated:
    book: Book
    given: Given
    """With the workbook's own answers and corrections."""
    assessed: Assessments
    basis: Sequence[str]

    @property
    def lines(self) -> list[str]:
        tell = portfolio_lines if self.assessed.accounts.portfolio else company_lines
        return [*tell(self.assessed), *self.assessed.remarks, *self.basis]

    def change(self, folder: Path | None, show: bool = True) -> Change:
        """The sheets, for a workbook that will be saved in `folder`."""
        book, assessed, accounts = self.book, self.assessed, self.assessed.accounts
        edits: list[Edit] = []
        if accounts.portfolio:
            result = sheet_for(book, "company_ratings", "Company ratings")
            edits += ratings_edits(result, assessed, [*assessed.remarks, *self.basis], show)
        else:
            result = sheet_for(book, "company_memo", "Credit memo")
            edits += put_own_page(memo_page(result, assessed, self.basis), "company_memo", show)
            sheet = sheet_for(book, "company_ratios", "Company ratios")
            ratios = ratios_page(sheet, assessed.figures, assessed[0].unit)
            edits += put_own_page(ratios, "company_ratios")
        mapping = sheet_for(book, MAPPING_ROLE, "Company mapping")
        edits += put_own_page(mapping_page(mapping, accounts, self.given.corrections), MAPPING_ROLE)
        answers = self.given.answers
        if (path := _model_path(book, answers)) and path_text(path, folder) != answers.model:
            answers |= Answers({MODEL: path_text(path, folder)})
        facts = sheet_for(book, FACTS_ROLE, "Company facts")
        edits += put_own_page(facts_page(facts, answers, assessed.rules), FACTS_ROLE)
        if self.given.rules or not own_sheet(book, RULES_ROLE):
            sheet = sheet_for(book, RULES_ROLE, "Company rules")
            edits += put_own_page(rules_page(sheet, assessed.rules), RULES_ROLE)
        next_step = (
            f"See the sheet {quoted(result)}. Check {quoted(mapping)}, answer {quoted(facts)}, "
            "and rate again."
        )
        return Change(edits, [*self.lines, next_step] if show else self.lines, assessed.unrated)


def rate(book: Book, as_of: dt.date, given: Given) -> Rated:
    given = with_own_entries(book, given)
    path = _model_path(book, given.answers)
    model = load_cached(path) if path else company_model()
    model = at_default_rate(model, given.answers.default_rate)
    scale, scale_line = choose_scale(given.scale, book, model)
    rules = given.rules or (rules_in(book) if own_sheet(book, RULES_ROLE) else DEFAULT_RULES)
    assessed = Assessments(accounts_in(book, as_of, given), model, as_of, rules, scale)
    whose = "standard" if rules == DEFAULT_RULES else "your own"
    return Rated(book, given, assessed, [model_line(assessed), f"Rules: {whose}. {scale_line}"])


def rerate(book: Book, as_of: dt.date, stated: Conventions = UNSETTLED) -> Change:
    """For a refresh of a workbook whose companies were rated before."""
    return rate(book, as_of, Given(stated=stated)).change(_folder(book), show=False)


def with_own_entries(book: Book, given: Given) -> Given:
    answers = Answers.read(entries_on(book, own_sheet(book, FACTS_ROLE))) | given.answers
    return replace(given, answers=answers, corrections=corrections_in(book) | given.corrections)


def corrections_in(book: Book) -> Corrections:
    return Corrections.read(entries_on(book, own_sheet(book, MAPPING_ROLE)))


def accounts_in(book: Book, as_of: dt.date, given: Given, others: Sequence[str] = ()) -> Accounts:
    """A hidden sheet is often an old draft, so it is read only if the user names it."""
    named = str(value_of(given.answers.entries.get(FACTS["sheets"].name)) or "").lower()
    theirs = [name for name in book.sheets if name not in own_sheets(book)]
    theirs = [name for name in theirs if not _is_a_copy(book.grid(name))]
    hidden = [name for name in theirs if name in book.hidden_sheets and name.lower() not in named]
    sheets = [_sheet(book, name) for name in theirs if name not in hidden]
    mapping, facts = given.corrections.mapping, given.answers.facts
    try:
        return read_accounts(sheets, as_of, mapping, facts, given.stated, others)
    except NoStatementsError as error:
        if not hidden:
            raise
        names = listed(map(quoted, hidden), most=3)
        raise NoStatementsError(f"{error} Hidden sheets were not read: {names}.") from None


def _is_a_copy(grid: Grid) -> bool:
    """Users keep last year's memo as a copy of its sheet, which has no mark."""
    return any(_OUR_TITLES.match(str(cell)) for cells in grid.columns[:1] for cell in cells[:2])


def _sheet(book: Book, name: str) -> Sheet:
    grid = book.grid(name)
    return Sheet(name, grid.columns, lambda row, column: f"{name}!{grid.address(row, column)}")


def _folder(book: Book) -> Path | None:
    return book.path.parent if book.path else None


def _model_path(book: Book, answers: Answers) -> Path | None:
    return None if answers.model.lower() in ("", NAME) else path_from(answers.model, _folder(book))
