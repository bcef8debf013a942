"""The cell functions and the button, through xlwings' real code and a stand-in for Excel."""

import datetime as dt

import pytest

import creditcell
from creditcell.values.cells import CellError
from fake_excel import Excel

NA, VALUE = CellError("#N/A"), CellError("#VALUE!")
AS_OF = dt.datetime(2026, 6, 30)


def by_label(rows):
    return {row[0]: row[1:] for row in rows}


@pytest.fixture
def excel(statements):
    excel = Excel()
    excel.write("Accounts!B3", statements())
    return excel


def test_nowc(excel):
    assert excel.evaluate("=CREDIT_NOWC(100000, 20000, 500000, 300000, 100000)") == [[220_000]]
    assert excel.call("CREDIT_NOWC", [[9, 9, None]], 2, [[1, "1", 1]], [[3, -3, 3]], 0) == [
        [9, 9, NA]
    ]
    assert excel.call("CREDIT_NOWC", "abc", 1, 1, 1, 1) == [[VALUE]]
    assert excel.call("CREDIT_NOWC", [[1, 2]], [[1], [2]], 1, 1, 1) == [[VALUE]]


def test_ratios(excel):
    found = by_label(excel.evaluate("=CREDIT_RATIOS(Accounts!A1:H40)"))
    assert found["Measure"] == [2022, 2023, 2024, 2025, "Trend", "Note"]
    scores = [found[name][3] for name in ("Altman Z", "Altman Z'", "Altman Z''")]
    assert scores == pytest.approx([2.58, 2.05875, 3.173])
    assert (found["Revenue growth"][0], found["Checks"][3]) == ("", "Passed")


def test_company(excel, statements):
    facts, mapping = [["Payment history", "slow"], ["Default rate", 0.02]], [["Cash", 0]]
    found = by_label(excel.call("CREDIT_COMPANY", statements(), AS_OF, facts, mapping))
    one = creditcell.assess_company(
        statements(), as_of=AS_OF, facts=dict(facts[:1]), mapping=dict(mapping), default_rate=0.02
    )
    assert (found["Rating"], found["PD"]) == ([one.rating], [one.pd])
    assert found["Payment history"] == ["Slow (1 down)"]


def test_accounts_that_cannot_be_rated_give_an_error_and_the_cell(excel):
    excel.write("Accounts!F9", [["abc"]])
    found = by_label(excel.evaluate("=CREDIT_COMPANY(Accounts!B3:F27)"))
    assert found["PD"] == found["Rating"] == [NA]
    assert "Accounts!F9" in found["To put right"][0]


def test_a_portfolio_spills_a_row_each(excel, portfolio):
    headings, *rows = excel.call("CREDIT_COMPANY", portfolio, AS_OF)
    with pytest.warns(creditcell.CreditcellWarning):
        frame = creditcell.assess_portfolio(portfolio, as_of=AS_OF)
    assert [row[headings.index("PD")] for row in rows] == frame["PD"].tolist()
    assert len(excel.call("CREDIT_RATIOS", portfolio)) == len(portfolio)


def test_the_button_then_refresh_and_the_function_agree(excel, statements, tmp_path):
    excel.save(tmp_path / "book.xlsx")
    assert "Rating " in excel.press("rate_company", "2026-06-30")
    excel.write("Company facts!B14", [["very slow"]])
    excel.write("Company mapping!I13", [[40]])
    one = creditcell.assess_company(
        statements({"Cash": 40}), as_of=AS_OF, facts={"Payment history": "very slow"}
    )
    excel.press("refresh_ratings", "2026-06-30")
    assert by_label(excel.read("Credit memo"))["Final"][-2:] == [one.pd, one.rating]
    tables = "'Company facts'!A4:B21, 'Company mapping'!A5:I47, 'Company rules'!A4:C70"
    found = by_label(excel.evaluate(f"=CREDIT_COMPANY(Accounts!B3:F27, 46203, {tables})"))
    assert found["PD"] == [one.pd]


def test_without_statements_the_button_offers_a_form():
    excel = Excel()
    excel.press("rate_company", ..., True)
    assert by_label(excel.read("Statements"))["Total assets"][:4] == [None] * 4
