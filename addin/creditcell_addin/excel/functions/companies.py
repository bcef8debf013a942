"""Companies: NOWC, ratios and an assessment."""

import datetime as dt
from typing import TYPE_CHECKING, Any

import numpy as np

from creditcell.arrays import Floats
from creditcell.errors import CreditcellError
from creditcell.values.numbers import read_numbers
from creditcell.wording import quoted
from creditcell_addin.excel.arguments import Argument
from creditcell_addin.excel.call import Call
from creditcell_addin.excel.functions import cell_function

if TYPE_CHECKING:
    from creditcell.companies.accounts import Accounts

_STATEMENTS = "Line items and years with their labels, or a portfolio with its headings."
_FACTS = "Two columns of facts and answers, such as those on the sheet Company facts."
_MAPPING = "The table on the sheet Company mapping, or two columns of items and corrections."


@cell_function(
    "=CREDIT_NOWC(B2, B3, B4, B5, B6)",
    cash="Cash and its equivalents, without financial investments.",
    receivables="What customers owe.",
    inventory="Stock and work in progress.",
    payables="What is owed to suppliers.",
    accrued="Accrued expenses, without interest-bearing debt.",
)
def credit_nowc(
    call: Call,
    cash: Argument,
    receivables: Argument,
    inventory: Argument,
    payables: Argument,
    accrued: Argument,
) -> object:
    """Net operating working capital: cash, receivables and inventory, less payables and accruals.

    Ranges of one shape give a result for each cell. Payables and accruals are taken off whichever
    sign they are typed with. A blank gives `#N/A`: type 0 for nil.
    """
    from creditcell.companies.ratios import nowc

    arguments = cash, receivables, inventory, payables, accrued
    if len({one.shape for one in arguments} - {(1, 1)}) > 1:
        raise CreditcellError("Give ranges of the same shape, or single cells.")
    return nowc(*map(_amounts, arguments))


def _amounts(argument: Argument) -> Floats:
    cells = [cell for row in argument.rows for cell in row]
    amounts = read_numbers(cells, None).reshape(argument.shape)
    for row, column in np.argwhere(np.isinf(amounts)).tolist():
        cell = quoted(argument.rows[row][column])
        raise CreditcellError(f"{argument.address(row, column)} has {cell}: give a number.")
    return amounts


@cell_function("=CREDIT_RATIOS(A8:E35)", statements=_STATEMENTS, facts=_FACTS, mapping=_MAPPING)
def credit_ratios(
    call: Call, statements: Argument, facts: Argument | None = None, mapping: Argument | None = None
) -> object:
    """NOWC, ratios and Altman's scores by year, from financial statements.

    One company gives a row for each measure, with its trend and the reason for a blank. A portfolio
    gives a row for each company and year. Join statements on several sheets with `VSTACK`.
    """
    from creditcell.companies.ratios import Figures
    from creditcell.companies.tables import ratio_rows

    return _blanked(ratio_rows(Figures(_accounts(statements, dt.date.today(), facts, mapping))))


@cell_function(
    "=CREDIT_COMPANY(A4:E35, TODAY())",
    statements=_STATEMENTS,
    as_of="The date at which the age of the accounts is judged. Left out, today.",
    facts=_FACTS,
    mapping=_MAPPING,
    rules="The table on the sheet Company rules. Left out, the standard rules.",
)
def credit_company(
    call: Call,
    statements: Argument,
    as_of: Argument | None = None,
    facts: Argument | None = None,
    mapping: Argument | None = None,
    rules: Argument | None = None,
) -> object:
    """A company's rating, PD, status, limit, reasons and adjustments, from its statements.

    One company gives labelled lines, of which the first nine are always in the same place. A
    portfolio gives a row for each company. Accounts that cannot be rated give `#N/A` for the rating
    and PD, with what to put right. The function sees only its arguments: to have it follow the
    sheets that Rate company writes, pass their tables as `facts`, `mapping` and `rules`.
    """
    from creditcell.companies.assessment import Assessments
    from creditcell.companies.builtin import NAME, at_default_rate, company_model
    from creditcell.companies.periods import as_of_date
    from creditcell.companies.rules import DEFAULT_RULES, read_rules
    from creditcell.companies.tables import assessment_rows
    from creditcell_addin.companies.facts_sheet import Answers

    date, answers = as_of_date(as_of and as_of.value), Answers.read(facts.rows if facts else [])
    built_in = answers.model.lower() in ("", NAME)
    model = company_model() if built_in else call.model(Argument("facts", answers.model))
    assessed = Assessments(
        _accounts(statements, date, facts, mapping),
        at_default_rate(model, answers.default_rate),
        date,
        read_rules(rules.rows, rules.address) if rules else DEFAULT_RULES,
        call.policy(),
    )
    if not assessed.accounts.portfolio:
        return assessment_rows(assessed)
    columns = {
        heading: cells if heading == "PD" else _blanked([cells])[0]
        for heading, cells in assessed.columns.items()
    }
    return [list(columns), *zip(*columns.values())]


def _accounts(
    statements: Argument, as_of: dt.date, facts: Argument | None, mapping: Argument | None
) -> "Accounts":
    from creditcell.companies.lines import Sheet
    from creditcell.companies.reading import read_accounts
    from creditcell_addin.companies.facts_sheet import Answers
    from creditcell_addin.companies.mapping_sheet import Corrections

    sheet = Sheet(
        statements.place[0] if statements.place else "", statements.columns, statements.address
    )
    corrections = Corrections.read(mapping.rows if mapping else []).mapping
    known = Answers.read(facts.rows if facts else []).facts | {"Sheets": None}
    return read_accounts([sheet], as_of, corrections, known)


def _blanked(rows: Any) -> list[list[Any]]:
    """A figure that cannot be worked out is left blank, where a missing PD is an error."""
    return [[None if cell != cell else cell for cell in row] for row in rows]
