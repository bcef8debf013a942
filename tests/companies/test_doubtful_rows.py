"""Rows whose plain reading would flatter a company. The statements are synthetic."""

import datetime as dt

import pytest

from creditcell.companies.frames import sheets_of
from creditcell.companies.reading import read_accounts
from creditcell.companies.units import unit_in

BALANCES = """|2025|2024
Balance sheet
Cash|500|400
Accounts receivable|1500|1300
Inventories|1000|900
Prepaid expenses|100|100
Total current assets|3100|2700
Property and equipment, net|2500|2400
Goodwill|400|400
Total assets|6000|5500
Accounts payable|800|700
Accrued expenses|300|250
Short-term debt|200|200
Total current liabilities|1300|1150
Long-term debt|1700|1850
Total liabilities|3000|3000
Total equity|3000|2500
Income statement
"""
TRADING = "Sales|10000|9000\nCost of sales|6000|5500\nGross profit|4000|3500\n"
RESULTS = """Administrative expenses|3200|2880
Operating income|800|620
Interest expense|150|160
Income before tax|650|460
Income tax expense|150|110
Net income|500|350"""


def read(*changes, results=RESULTS, **options):
    text = BALANCES + TRADING + results
    for old, new in zip(changes[::2], changes[1::2]):
        assert old in text
        text = text.replace(old, new, 1)
    rows = [
        [label, *map(int, amounts)]
        for label, *amounts in (line.split("|") for line in text.splitlines())
    ]
    return read_accounts(sheets_of(rows), dt.date(2026, 6, 30), **options)


@pytest.mark.parametrize(
    ("word", "loss", "profit"),
    [
        ("loss", 1, -1),
        ("loss", -1, 1),
        ("loss (income)", 1, -1),
        ("loss (income)", -1, 1),
        ("(profit)/loss", 1, -1),
        ("profit/loss", 1, 1),
        ("profit/(loss)", -1, 1),
        ("income", 1, 1),
    ],
)
@pytest.mark.parametrize("cost", [1, -1])
def test_the_rows_above_prove_a_loss(word, loss, profit, cost):
    results = f"""Wages|{3000 * cost}|{2000 * cost}
Other operating income|200|120
Rent|{2000 * cost}|{1000 * cost}
Operating {word}|{800 * loss}|{620 * profit}
Interest expense|{150 * cost}|{160 * cost}
{word} before tax|{950 * loss}|{460 * profit}
Income tax expense|{-50 * cost}|{110 * cost}
Net {word}|{900 * loss}|{350 * profit}"""
    accounts = read(results=results)
    assert not accounts.faults
    assert accounts["ebit"].tolist() == [620, -800]
    assert accounts["net_income"].tolist() == [350, -900]


def test_interest_adds_only_to_a_loss():
    results = "Operating profit/loss|800|620\nInterest|150|160\nProfit/loss before tax|950|460\n"
    accounts = read(results=results + "Net profit/loss|950|460")
    assert (accounts["ebit"].tolist(), accounts["net_income"][1]) == ([620, -800], -950)


def test_a_ledger_shows_a_loss_as_a_debit():
    ledger = "Sales|-10000|-9000\n"
    results = "Operating (profit)/loss|800|-620\nNet loss|950|40"
    accounts = read(TRADING, ledger, results=results)
    assert accounts["ebit"].tolist() == [620, -800]
    assert accounts["net_income"].tolist() == [-40, -950]


@pytest.mark.parametrize(
    "rows",
    [
        "Operating loss|800|-620",
        "Operating (profit)/loss|-800|-620",
        "Expenses|4750|2880\nOperating profit/loss|800|620",
    ],
)
def test_a_sign_that_nothing_settles_is_named(rows):
    results = f"{rows}\nNet income|-950|350"
    assert "nothing shows which years are losses" in read(results=results).fault_notes[1]
    mapped = read(results=results, mapping={"EBIT": "2025: -800"})
    assert (mapped["ebit"][1], mapped.fault_notes[1]) == (-800, "")


@pytest.mark.parametrize(
    ("old", "new", "item", "amount"),
    [
        *(
            ("debt|1700|1850", f"debt|200|350\n{label}|1500|1500", "debt", 1900)
            for label in (
                "Subordinated debt",
                "Directors' loans",
                "Loan from shareholder",
                "Notes payable - bank",
                "Equipment loan (Second Bank)",
            )
        ),
        ("debt|1700|1850", "debt|1600|1750\nInterest due on loans|100|100", "debt", 1800),
        ("Goodwill|400|400", "Directors' loans|400|400", "debt", 1900),
        ("Cash|500|400", "Cash|20|20\nBank|480|380", "cash", 500),
        ("Cash|500|400", "Petty cash|20|20\nCash at bank|480|380", "cash", 500),
        ("Cash|500|400", "Cash|500|400\nCash in hand|20|20\nCash at bank|480|380", "cash", 500),
        ("Cash|500|400", "Cash|90|90\n(d) Bank balances other than (c) above|410|310", "cash", 500),
        ("|1500|1300", "|1900|1700\nLess allowance for bad debts|400|400", "receivables", 1500),
        ("|1500|1300", "|1900|1700\nAllowance|-400|-400\nDebtors|1500|1300", "receivables", 1500),
        ("|1000|900", "|1100|950\nProvision for obsolete stock|-100|-50", "inventory", 1000),
        ("|10000|9000", "|10500|9400\nLess returns and allowances|500|400", "revenue", 10000),
        ("|10000|9000", "|9200|8300\nService revenue|800|700", "revenue", 10000),
        ("|10000|9000", "|10000|9000\nService revenue|800|700", "revenue", 10000),
        ("|400|400", "|900|900\nLess accumulated amortization|-500|-500", "intangibles", 400),
        (
            "|400|400",
            "|100|100\nCapitalized software|200|200\nCustomer relationships|100|100",
            "intangibles",
            400,
        ),
        ("|400|400", "|150|150\nSoftware licences|250|250", "intangibles", 400),
        ("Prepaid expenses|100|100\n", "", "current_assets", 3100),
        ("Net income|500", "Discontinued operations|4500|0\nNet income|5000", "net_income", 5000),
    ],
)
def test_every_row_of_an_item_is_taken_once(old, new, item, amount):
    accounts = read(old, new)
    assert (accounts[item][1], accounts.faults) == (amount, {})


def test_overdrawn_cash():
    accounts = read("Cash|500", "Cash|-500", "Inventories|1000", "Inventories|2000")
    assert (accounts["cash"].tolist(), accounts.faults) == ([400, -500], {})


@pytest.mark.parametrize(
    ("label", "right", "wrong"),
    [
        ("Total current assets", 3100, 5100),
        ("Total current liabilities", 1300, 1150),
        ("Net income", 500, 5000),
    ],
)
def test_a_subtotal_that_contradicts_its_rows(label, right, wrong):
    change = f"{label}|{right}", f"{label}|{wrong}"
    earlier, latest = read(*change).fault_notes
    assert (earlier, f"is {wrong:,}, but the rows above it give {right:,}" in latest) == ("", True)
    assert not read(*change, mapping={label: f"[{label}]"}).faults


def test_exceptional_items_stay_out_of_ebit():
    results = """Finance costs|150|160
Profit before exceptional items and tax|650|460
Exceptional items|5000|0
Profit before tax|5650|460
Profit for the year|5500|350"""
    accounts = read(results=results)
    assert (accounts["ebit"].tolist(), accounts["tax"].tolist()) == ([620, 800], [110, 150])


@pytest.mark.parametrize(
    "title",
    [
        "Income statement\nFor the six months ended June 30",
        "For the six months ended June 30\nIncome statement",
        "Income statement for the half year",
        "Income statement\nFor the six months ended June 30\n|2025|2024",
    ],
)
def test_half_years_are_left_out_and_named(title):
    assert "Left out 2025 (part of a year)" in read("Income statement", title).fault_notes[1]


@pytest.mark.parametrize("over", ["Balance sheet", "Sales"])
def test_a_row_of_period_lengths(over):
    assert read(over, f"Period length (months)|6|12\n{over}").year.tolist() == [2024]


@pytest.mark.parametrize(
    ("text", "currency"),
    {
        "In thousands of Egyptian pounds": "EGP",
        "Amounts in thousands of Pakistani rupees": "PKR",
        "Sri Lankan Rupees in thousands": "LKR",
        "Expressed in Jamaican dollars": "JMD",
        "In millions of New Taiwan dollars": "TWD",
        "In thousands of Fiji dollars": "Fiji Dollars",
        "In Canadian dollars": "CAD",
        "In United States dollars": "USD",
        "Indian rupees in lakhs": "INR",
        "In million pounds": "GBP",
        "Tabular dollars in millions": "$",
        "Family Dollar Stores": None,
    }.items(),
)
def test_whose_currency_it_is(text, currency):
    assert unit_in([text]).currency == currency


@pytest.mark.parametrize("last", [0, -10])
def test_a_portfolio_without_revenue(last):
    head = "Company,Year,Current assets,Total assets,Current liabilities,Equity,Revenue,EBIT,PAT"
    rows = [[name, 2025, 300, 600, 100, 200, x, -80, -90] for name, x in (("A", 0), ("B", last))]
    accounts = read_accounts(sheets_of([head.split(","), *rows]), dt.date(2026, 6, 30))
    assert (accounts["revenue"][0], accounts["ebit"][0]) == (0, -80)
    assert accounts.sound.tolist() == [True, last == 0]
