"""A workbook that checks each cell function in the user's own Excel against Python."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from creditcell.companies.api import assess_company, company_ratios
from creditcell.describe import facts
from creditcell.model import Model
from creditcell_addin.companies.fill_in import statements_page
from creditcell_addin.demo.borrowers import past_loans
from creditcell_addin.demo.lender import cells_of, look_of
from creditcell_addin.lending import workbook_model
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.edits import Edit, PutPage
from creditcell_addin.sheets.page import Formula, Highlight, Page

SHEET, _DATA = "Self-test", "Data"
_NOT_RUN = "not run"
_FIRST_CHECK = 6
_BORROWERS = 5
_STATEMENTS_TOP, _STATEMENT_YEARS = 3, 4
_RATIO, _AS_OF = "Current ratio", "2026-09-30"


@dataclass(frozen=True)
class _Check:
    about: str
    formula: str
    expected: Any


def self_test(model: Model, model_file: str) -> list[Edit]:
    """The model is the demo's, with its policy. `model_file` is its path from the workbook."""
    data = Page(_DATA, landscape=True)
    data.put_title("Test data", "Synthetic. The checks expect these values: change none.")
    statements = statements_page("Statements", example=True)
    statements.put_title("Test statements", "Synthetic. The checks expect these: change none.")
    statements.buttons.clear()
    checks = [*_borrower_checks(data, model), *_company_checks(statements), *_figure_checks(data)]
    return [
        PutPage(_checks_page(checks), activate=True),
        PutPage(data),
        PutPage(statements),
        *workbook_model.model_page("Credit model", model_file),
    ]


def _on_data(area: Area) -> str:
    return f"{_DATA}!{area.a1}"


def _put_borrowers(data: Page, loans: pd.DataFrame) -> Area:
    """The borrowers, and after them one with a word in place of a number."""
    rows = [cells_of(row) for row in loans.to_numpy()]
    number = next(place for place, name in enumerate(loans) if loans[name].dtype.kind == "f")
    rows.append([*rows[0][:number], "unknown", *rows[0][number + 1 :]])
    names = list(loans.columns)
    return data.put_table(3, 0, names, rows, list(map(look_of, names)))


def _borrower_checks(data: Page, model: Model) -> Iterator[_Check]:
    sample = past_loans(200, 7)[list(model.input_names)]
    loans = sample.loc[model.score(sample)["PD"].nlargest(_BORROWERS * 20).index[::20]]
    scored = model.score(loans)
    first, last = scored.iloc[0], scored.iloc[-1]
    body = _put_borrowers(data, loans)
    table = body._replace(top=body.top - 1, bottom=body.bottom - 1)
    headers = _on_data(table._replace(bottom=table.top))
    one, unreadable = (
        f"{_on_data(body._replace(top=row, bottom=row))},{headers}"
        for row in (body.top, body.bottom)
    )
    pairs = zip(loans, cells_of(loans.iloc[0]))
    form = data.put_table(body.bottom + 3, 0, ["Form", "Value"], pairs, [styles.TEXT] * 2)
    spill = Area(table.top, table.right + 2, table.bottom, table.right + 2)
    pds = f"CREDIT_PD({_on_data(table)})"
    for row in spill.rows:
        data.put(row, spill.left, None, styles.PD)
    data.put(*spill[:2], Formula(pds, _NOT_RUN, (len(spill.rows), 1)), styles.PD)

    yield _Check("CREDIT_PD of one row", f"CREDIT_PD({one})", first["PD"])
    yield _Check("CREDIT_PD of a table", f"SUM({pds})", scored["PD"].sum())
    yield _Check("CREDIT_PD spills down", _on_data(Area.at(*spill[2:])), last["PD"])
    downwards = f"{_on_data(form.column(1))},{_on_data(form.column(0))}"
    yield _Check("CREDIT_PD of a form", f"CREDIT_PD({downwards})", first["PD"])
    yield _Check("No PD is a real error", f"ISNA(CREDIT_PD({unreadable}))", True)
    yield _Check("CREDIT_SCORE", f"CREDIT_SCORE({one},{workbook_model.NAME})", first["Score"])
    yield _Check("CREDIT_REASONS", f"INDEX(CREDIT_REASONS({one}),2)", first["Reason 2"])
    names_cell = f'ISNUMBER(FIND("{_DATA}!",CREDIT_NOTE({unreadable})))'
    yield _Check("CREDIT_NOTE names the cell", names_cell, True)
    yield _Check("CREDIT_DECISION", f"CREDIT_DECISION({one})", first["Decision"])
    rating = f"INDEX(CREDIT_RESULTS({_on_data(table)}),{len(table.rows)},3)"
    yield _Check("CREDIT_RESULTS", rating, last["Rating"])
    total = f"INDEX(CREDIT_EXPLAIN({one}),{len(model.inputs) + 3},3)"
    yield _Check("CREDIT_EXPLAIN", total, first["Score"])
    yield _Check("CREDIT_RATING", f"CREDIT_RATING(CREDIT_PD({one}))", first["Rating"])
    yield _Check("CREDIT_INPUTS", "INDEX(CREDIT_INPUTS(),2,1)", model.input_names[1])
    yield _Check("CREDIT_MODEL", "INDEX(CREDIT_MODEL(),1,2)", facts(model)[0][1])


def _company_checks(page: Page) -> Iterator[_Check]:
    area = page.area._replace(top=_STATEMENTS_TOP, right=_STATEMENT_YEARS)
    rows = [[page.cells.get((r, c), [None])[0] for c in area.columns] for r in area.rows]
    cells = f"{page.name}!{area.a1}"
    yield _Check("CREDIT_NOWC", "CREDIT_NOWC(100,400,300,250,50)", 100 + 400 + 300 - 250 - 50)
    ratio = f'VLOOKUP("{_RATIO}",CREDIT_RATIOS({cells}),2,FALSE)'
    yield _Check("CREDIT_RATIOS", ratio, company_ratios(rows, as_of=_AS_OF)[_RATIO].iloc[0])
    company = f'VLOOKUP("PD",CREDIT_COMPANY({cells},"{_AS_OF}"),2,FALSE)'
    yield _Check("CREDIT_COMPANY", company, assess_company(rows, as_of=_AS_OF).pd)


def _figure_checks(data: Page) -> Iterator[_Check]:
    rows = [(0.1, 0, "A", "A"), (0.2, 1, "A", "B"), (0.3, 0, "B", "B"), (0.4, 1, "B", "B")]
    looks = [styles.PD, styles.WHOLE, styles.TEXT, styles.TEXT]
    area = data.put_table(
        data.area.bottom + 3, 0, ["PD", "Default", "Before", "After"], rows, looks
    )
    pds, defaults, before, after = (_on_data(area.column(place)) for place in range(4))
    yield _Check("CREDIT_AUC", f"CREDIT_AUC({pds},{defaults})", 3 / 4)
    yield _Check("CREDIT_PSI", f"CREDIT_PSI({before},{after})", math.log(3) / 4)


def _checks_page(checks: list[_Check]) -> Page:
    page = Page(SHEET, frozen=(_FIRST_CHECK, 0), landscape=True)
    page.put_title("Self-test", "Each function in this Excel, against the answer from Python.")
    rows = []
    for number, check in enumerate(checks, _FIRST_CHECK + 1):
        got, expected = f"D{number}", f"C{number}"
        is_text = isinstance(check.expected, str | bool)
        same = f"EXACT({got},{expected})" if is_text else f"ABS({got}-{expected})<0.000000001"
        verdict = Formula(f'IFERROR(IF({same},"PASS","FAIL"),"FAIL")', _NOT_RUN)
        answer = Formula(check.formula, _NOT_RUN)
        rows.append((check.about, verdict, check.expected, answer))
    looks = [styles.TEXT, styles.TEXT.but(bold=True), styles.TEXT, styles.TEXT]
    headings = ["Check", "Result", "Expected", "In this Excel"]
    area = page.put_table(_FIRST_CHECK - 1, 0, headings, rows, looks)
    page.widths[3] = page.widths[2]

    failed = f'{len(checks)}-COUNTIF({area.column(1).a1},"PASS")'
    page.put(3, 0, f"All {len(checks)} checks", styles.SECTION)
    overall = Formula(f'IF({failed}=0,"PASS","FAIL")', _NOT_RUN)
    total = page.put(3, 1, overall, styles.SECTION.but(align="left", indent=1))
    advice = (
        "The functions need Excel for Windows, the add-in, and Enable Editing. #NAME? means that "
        "the add-in is not loaded: run creditcell doctor. For #VALUE!, select the cell and click "
        "Explain error on the Credit tab. To run the checks again, click Recalculate."
    )
    page.put_across(area.bottom + 2, 0, len(headings), advice, styles.REMARK)
    for cells in (total, area.column(1)):
        for word, look in (("PASS", styles.GREEN), ("FAIL", styles.RED)):
            page.highlights.append(Highlight(cells, f'{Area.at(*cells[:2]).a1}="{word}"', look))
    return page
