import datetime as dt
import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import creditcell
from creditcell import CreditcellError
from creditcell.companies.frames import sheets_of
from creditcell.companies.reading import read_accounts
from creditcell.companies.units import unit_in
from creditcell.companies.vocabulary import meaning_of
from creditcell.errors import AmbiguousError
from creditcell.values.cells import CellError

pytestmark = pytest.mark.filterwarnings("ignore::creditcell.CreditcellWarning")

AS_OF = dt.date(2026, 6, 30)
NEGATED = ("Cost of sales", "Depreciation", "Interest expense", "Tax", "Capital expenditure")
OWED = (
    "Trade payables",
    "Accruals",
    "Total current liabilities",
    "Total debt",
    "Total liabilities",
)
YEARS = [
    lambda year: year,
    lambda year: f"FY{year % 100}",
    lambda year: f"FY {year}",
    lambda year: f"{year}A",
    lambda year: f"{year - 1}-{year % 100}",
    lambda year: dt.datetime(year, 12, 31),
    lambda year: f"31/12/{year}",
    lambda year: (dt.date(year, 12, 31) - dt.date(1899, 12, 30)).days,
    lambda year: f"December 31, {year}",
    lambda year: f"Dec '{year % 100}",
    lambda year: f"Jan - Dec {year}",
    lambda year: f"Year ended 31st December {year} (audited)",
]
NUMBERS = [
    lambda x: x,
    lambda x: x * 1000,
    lambda x: x / 1000,
    lambda x: f"${x * 1000:,}" if x >= 0 else f"(${-x * 1000:,})",
    lambda x: f"{x * 10:,.2f}".translate(str.maketrans(",.", ".,")),
    lambda x: f"{x * 100:,.1f} €".replace(",", "\u00a0").replace(".", ","),
    lambda x: f"{x}k",
]


def read(rows, **options):
    return read_accounts(sheets_of(rows), AS_OF, **options)


def assess(rows, **options):
    return creditcell.assess_company(rows, as_of=AS_OF, **options)


def refusal(rows, **options):
    with pytest.raises(CreditcellError) as caught:
        assess(rows, **options)
    return str(caught.value)


@settings(max_examples=120)
@given(
    st.sampled_from(YEARS),
    st.sampled_from(NUMBERS),
    st.lists(st.booleans(), min_size=6, max_size=6),
)
def test_the_form_changes_nothing(statements, year, number, choices):
    costs, owed, newest_first, down, titled, split = choices
    head, *body = statements()
    negated = NEGATED * costs + OWED * owed
    rows = [["", *map(year, head[1:])]] + [
        [label, *(number(-x if label in negated else x) for x in amounts)]
        for label, *amounts in body
    ]
    rows = [[row[0], *row[:0:-1]] for row in rows] if newest_first else rows
    parts = {"Balance sheet": rows[1:15], "Income statement": rows[15:23], "Cash flow": rows[23:]}
    sheets = {name: [rows[0], *part] for name, part in parts.items()} if split else {"All": rows}
    for name, part in sheets.items():
        part = list(map(list, zip(*part))) if down else part
        sheets[name] = [[None, "Acme Ltd"], [], *([None, *row] for row in part)] if titled else part
    features = creditcell.company_features(sheets, as_of=AS_OF)
    pd.testing.assert_frame_equal(features, creditcell.company_features(statements()))


@pytest.mark.parametrize(
    "heading",
    [
        "Q1 2026",
        "H1 FY26",
        "2026E",
        "Budget 2026",
        "LTM",
        "Jan - Mar 2026",
        "2026-03-31",
        "3M 2026",
    ],
)
def test_other_periods_are_left_out_and_named(statements, heading):
    head, *body = statements()
    dates = [f"{year}-12-31" for year in head[1:]]
    accounts = read([[head[0], *dates, heading], *([*row, row[-1] / 4] for row in body)])
    assert accounts.year.tolist() == [2022, 2023, 2024, 2025]
    assert accounts.remarks[0].startswith(f"Left out {heading} (")


def test_years_that_end_after_the_as_of_date_are_left_out(statements):
    assert creditcell.assess_company(statements(), as_of="2025-06-30").year == 2024
    facts = {"Year-end month": "March"}
    early = creditcell.assess_company(statements(), as_of="2025-06-30", facts=facts)
    assert early.year_end == dt.date(2025, 3, 31)


@pytest.mark.parametrize(
    ("item", "labels"),
    {
        "receivables": "Debtors; Accounts Receivable, net; A/R; Trade Debtors / Receivables",
        "inventory": "Stocks; Inventory (stock); (b) Inventories (Note 7); Stock-in-trade",
        "current_liabilities": "Creditors < 1 year; LiabilitiesCurrent; Total Curr. Liab. (TCL)",
        "ebit": "E.B.I.T.; Operating (loss)/profit; Profit before interest and tax; Op. profit",
        "tax": "Taxes (25%); Income tax (expense)/credit; Provision for income taxes",
        "net_income": "PAT; (Loss)/profit for the financial year; Net earnings; Net Profit (PAT)",
        None: "Notes; Receivables turnover; Change in inventory; Common stock; Debt/Equity; "
        "Sales/Total assets; Accrued income; Opening stock; Adjusted EBITDA; Sales (% of total)",
    }.items(),
)
def test_everyday_names(item, labels):
    found = {label: getattr(meaning_of(label), "item", None) for label in labels.split("; ")}
    assert found == dict.fromkeys(found, item)


@pytest.mark.parametrize(
    ("text", "unit"),
    {
        "USD '000": "USD thousands",
        "EUR x 1,000": "EUR thousands",
        "£m": "GBP millions",
        "(₹ in Lakhs)": "INR lakhs",
        "INR Cr": "INR crores",
        "Shares in thousands": "unit not stated",
        "Sold 2 million units": "unit not stated",
    }.items(),
)
def test_units(text, unit):
    assert str(unit_in([text])) == unit


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {"Total current liabilities": None},
            "No amount was found for current liabilities in 2025",
        ),
        ({"Total current assets": "-"}, "No amount was found for current assets"),
        ({"Shareholders' equity": 300}, "total assets (1,000) differ from total liabilities (600)"),
        ({"Total liabilities": 1000, "Shareholders' equity": None}, "as if they held equity"),
        ({"Inventory": 700}, "inventory (700) cannot be more than current assets (500)"),
        ({"Sales": "1,2 00"}, 'Revenue cannot be read in row 16, column 5 ("1,2 00")'),
        ({"Cash": CellError("#REF!")}, "Cash cannot be read in row 2, column 5"),
        ({"Gross profit": (300, 330, 350, 900)}, "gross profit (900) is not revenue (1,200) less"),
    ],
)
def test_accounts_are_checked_before_rating(statements, changes, words):
    assert words in refusal(statements(changes))


def test_total_liabilities_that_include_equity(statements):
    accounts = read(statements({"Total liabilities": (850, 900, 960, 1000)}))
    assert accounts["total_liabilities"].tolist() == [550, 560, 590, 600]
    assert "includes equity" in accounts.remarks[-1]


def test_total_assets_struck_after_current_liabilities(statements):
    net = {"Net block": (430, 450, 480, 500), "Net current assets": (150, 170, 190, 200)}
    rows = statements(net | {"Total assets": 700, "Total liabilities": 700})
    assert "cannot be more than total assets (700)" in refusal(rows)


def test_statements_of_different_dates(statements):
    rows = [row[:1] + row[4:] for row in statements()]
    sheets = {
        "Balance sheet": [["As at 30 June 2025"], *rows[1:15]],
        "Income statement": [["Year ended 31 December 2025"], *rows[15:23]],
    }
    assert "at 2025-06-30, but the income statement runs to 2025-12-31" in refusal(sheets)


def test_a_tax_credit_keeps_its_sign(statements):
    credit = {"Profit before tax": -80, "Tax": 20, "Net income": -60}
    assert read(statements(credit))["tax"].tolist() == [15, 17, 19, -20]


def test_a_ratio_is_never_a_balance(statements):
    accounts = read(statements({"Retained earnings": (0.9, 0.85, 0.8, 0.82)}))
    assert "retained_earnings" not in accounts.sources


def test_two_rows_that_fit_are_named_until_one_is_mapped(statements):
    rows = statements({"Net profit": (1, 2, 3, 4)})
    assert 'could be "Net income" (row 23, column 1) or "Net profit"' in refusal(rows)
    assert assess(rows, mapping={"Net income": "[Net income]"}).pd == assess(statements()).pd


def test_an_ambiguous_amount_asks_for_the_decimal_mark(statements):
    rows = statements({"Sales": "1,200"})
    with pytest.raises(AmbiguousError, match="--decimal"):
        assess(rows)
    assert assess(rows, decimal=".").pd == assess(statements()).pd


@pytest.mark.parametrize(
    ("correction", "amounts"),
    [
        ("[Till] + [Vault] - [Float]", [20, 30, 40, 50]),
        ("Till + Vault", [21, 31, 41, 51]),
        ("[Till]; 2025: 99", [10, 20, 30, 99]),
        ({2024: 5, "FY25": "6"}, [80, 90, 5, 6]),
        (0, [0, 0, 0, 0]),
    ],
)
def test_corrections(statements, correction, amounts):
    extra = {"Till": (10, 20, 30, 40), "Vault": (11,) * 4, "Float": (1,) * 4}
    assert read(statements(extra), mapping={"cash": correction})["cash"].tolist() == amounts


@pytest.mark.parametrize(
    ("mapping", "words"),
    [
        ({"cash": "[Csah]"}, "the nearest is [Cash]"),
        ({"cash": 120}, "say which year 120 is for"),
        ({"cash": "2025: lots"}, "is not an amount for a year"),
        ({"kash flo": 0}, "is not a line item"),
    ],
)
def test_corrections_that_cannot_be_applied(statements, mapping, words):
    assert words in refusal(statements(), mapping=mapping)


def test_damaged_statements_are_rated_or_refused(statements, portfolio):
    junk = [None, "", "abc", "-", 0, -1, 1e300, True, "2025", "Total", "Cash", "12%", "Q1", "Year"]
    junk += [dt.date(2025, 1, 1), dt.time(3), CellError("#N/A"), "Current assets", "31/02/2025"]
    outcomes = set()
    for seed in range(200):
        chance = random.Random(seed)
        rows = [list(row) for row in (portfolio if seed % 3 == 0 else statements())]
        for _ in range(chance.choice((1, 4, 30))):
            row = chance.choice(rows[: chance.choice((1, 99))])
            row[chance.randrange(len(row))] = chance.choice(junk)
        try:
            frame = creditcell.assess_portfolio(rows, as_of=AS_OF)
        except CreditcellError:
            outcomes.add("refused")
        else:
            outcomes |= set(frame["Status"])
            assert (frame["PD"].between(0, 1) | (frame["Note"] != "")).all()
    assert outcomes >= {"Rated", "Not rated", "refused"}
