import csv

import openpyxl
import pytest

import creditcell
from creditcell_addin.companies.fill_in import write_fill_in
from engines import libreoffice
from spreadsheets import cells

AS_OF = ("--as-of", "2026-06-30")


def line(path, sheet, label):
    return next(tuple(row) for row in cells(path, sheet) if row[0] == label)


def final(path):
    return line(path, "Credit memo", "Final")[-2:]


def expected(statements, **options):
    one = creditcell.assess_company(statements, **{"as_of": AS_OF[1]} | options)
    return one.pd, one.rating


def type_in(path, *entries):
    """Each entry is a sheet, a row's label, a column's letter and a value."""
    book = openpyxl.load_workbook(path)
    for sheet, label, column, value in entries:
        row = next(cell.row for cell in book[sheet]["A"] if cell.value == label)
        book[sheet][f"{column}{row}"] = value
    book.save(path)


@pytest.fixture
def rated(cli, workbook, statements):
    path = workbook(Accounts=statements())
    assert cli("company", path, *AS_OF, "--in-place")[0] == 0
    return path


def test_worked_values(cli, workbook, statements, rated):
    for name, value in {"Altman Z": 2.58, "Altman Z'": 2.05875, "Altman Z''": 3.173}.items():
        assert line(rated, "Company ratios", name)[4] == pytest.approx(value)
    labels = ("Cash", "Receivables", "Inventory", "Payables", "Accrued expenses")
    amounts = (100_000, 20_000, 500_000, 300_000, 100_000)
    status, printed = cli("company", workbook("n.xlsx", S=[[None, 2025], *zip(labels, amounts)]))
    assert (status, "NOWC 220,000" in printed) == (3, True)


def test_the_memo_equals_the_python_api(rated, statements):
    book = openpyxl.load_workbook(rated)
    assert final(rated) == expected(statements())
    assert cells(rated, "Accounts") == statements()
    assert len(book["Credit memo"]._charts) == 3
    assert line(rated, "Company mapping", "Receivables")[2:4] == (
        '"Trade receivables" (Accounts!A3)',
        200,
    )


def test_the_memo_prints_on_one_page(rated, tmp_path):
    book = openpyxl.load_workbook(rated)
    for sheet in book:
        sheet.sheet_state = "visible" if sheet.title == "Credit memo" else "hidden"
    book.save(rated)
    (pdf,) = libreoffice([rated], tmp_path, "pdf")
    assert pdf.read_bytes().count(b"/Type/Page/") == 1


def test_what_is_typed_on_the_sheets_is_followed_and_kept(cli, rated, statements):
    typed = [
        ("Company facts", "Payment history", "B", "Slow"),
        ("Company facts", "Default rate", "B", 0.02),
        ("Company mapping", "Cash", "E", "[Cash] - [Goodwill]"),
        ("Company mapping", "Inventory", "I", 190),
        ("Company rules", "NOWC cover below", "B", 2),
    ]
    type_in(rated, *typed)
    rules = creditcell.company_rules()
    rules.loc[(rules["Rule"] == "NOWC cover below").idxmax(), "Case"] = 2
    changed = statements({"Cash": (30, 40, 45, 50), "Inventory": 190})
    wanted = expected(changed, facts={"Payment history": "slow"}, default_rate=0.02, rules=rules)
    for _ in range(2):
        status, printed = cli("company", rated, *AS_OF, "--in-place")
        assert (status, final(rated)) == (0, wanted)
    assert "Rules: your own" in printed
    assert len(openpyxl.load_workbook(rated).sheetnames) == 6


def test_a_typed_formula_stays_a_formula(cli, rated, tmp_path):
    type_in(rated, ("Company mapping", "Cash", "I", "=Accounts!E2-30"))
    assert "never calculated" in cli("company", rated, *AS_OF)[1]
    (saved,) = libreoffice([rated], tmp_path / "calculated")
    assert cli("company", saved, *AS_OF, "--in-place")[0] == 0
    assert line(saved, "Company mapping", "Cash")[3] == 70
    formulas = openpyxl.load_workbook(saved)["Company mapping"]["I"]
    assert "=Accounts!E2-30" in [cell.value for cell in formulas]


def test_an_absent_line_is_named_and_its_mapping_serves_next_year(cli, workbook, statements):
    odd = statements({"Total current liabilities": None, "Due soon": (270, 280, 290, 300)})
    last = workbook("2024.xlsx", Accounts=[row[:-1] for row in odd])
    status, printed = cli("company", last, *AS_OF, "--in-place")
    assert status == 3
    assert "No amount was found for current liabilities in 2024" in printed
    assert cli("company", last, "--in-place", "--map", "current liabilities=[Due soon]")[0] == 0
    this = workbook("2025.xlsx", Moved=[["Title"], odd[0], *odd[:0:-1]])
    assert cli("company", this, *AS_OF, "--in-place", "--mapping", last)[0] == 0
    assert final(this) == expected(statements())


def test_refresh_rates_again_at_the_new_date(cli, rated, statements):
    type_in(rated, ("Accounts", "Net income", "E", -90))
    status, printed = cli("refresh", rated, "--as-of", "2028-01-31", "--in-place")
    assert status == 0, printed
    assert final(rated) == expected(statements({"Net income": -90}), as_of="2028-01-31")


def test_copies_of_our_sheets_and_hidden_drafts_are_not_read(cli, rated, statements):
    book = openpyxl.load_workbook(rated)
    for name in ("Credit memo", "Company ratios", "Company mapping"):
        book.copy_worksheet(book[name]).title = f"Old {len(book.sheetnames)}"
    book.copy_worksheet(book["Accounts"]).sheet_state = "hidden"
    book.save(rated)
    type_in(rated, ("Accounts", "Net income", "E", -90), ("Accounts", "Sales", "E", 1000))
    assert cli("company", rated, *AS_OF, "--in-place")[0] == 0
    assert final(rated) == expected(statements({"Net income": -90, "Sales": 1000}))


def test_a_note_typed_beside_the_memo_is_not_overwritten(cli, rated):
    type_in(rated, ("Credit memo", "Final", "L", "Agreed with the committee"))
    before = rated.read_bytes()
    status, printed = cli("company", rated, "--in-place")
    assert (status, rated.read_bytes()) == (1, before)
    assert "would lose what was typed in L" in printed


def test_a_portfolio_gives_a_row_each(cli, workbook, portfolio, tmp_path):
    named = [["=1+1" if cell == "Beta" else cell for cell in row] for row in portfolio]
    with (tmp_path / "book.csv").open("w", newline="") as file:
        csv.writer(file).writerows(named)
    with pytest.warns(creditcell.CreditcellWarning, match="December"):
        frame = creditcell.assess_portfolio(portfolio, as_of=AS_OF[1])
    assert cli("company", tmp_path / "book.csv", "--in-place")[0] == 1
    assert cli("company", tmp_path / "book.csv", *AS_OF)[0] == 0
    with (tmp_path / "book-rated.csv").open(encoding="utf-8-sig") as file:
        written = [(row["Company"], float(row["PD"])) for row in csv.DictReader(file)]
    assert written == list(zip(["Alpha", "'=1+1", "Gamma"], frame["PD"]))
    assert cli("company", tmp_path / "book.csv", *AS_OF, "-o", tmp_path / "out.xlsx")[0] == 0
    assert cli("refresh", tmp_path / "out.xlsx", *AS_OF, "--in-place")[0] == 0
    headings, *body = openpyxl.load_workbook(tmp_path / "out.xlsx")["Company ratings"][5:8]
    assert [cell.value for cell in headings] == list(frame.columns)
    assert [row[4].value for row in body] == frame["PD"].tolist()
    assert (body[1][0].value, body[1][0].data_type) == ("=1+1", "s")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--fact", "mood=good"], "is not a fact about a company"),
        (["--fact", "employees=many"], "give a number of 0 or more"),
        (["--default-rate", "3"], "give one such as 2.5%"),
        (["--sheet", "Nope"], 'choose from "Accounts"'),
        (["--model", "absent.json"], "There is no model file"),
        (["--as-of", "2020-01-01"], "no whole, past year"),
        (["--target", "failed"], "a row for each company and year"),
    ],
)
def test_refusals_write_nothing(cli, workbook, statements, options, words):
    path = workbook(Accounts=statements())
    status, printed = cli("company", path, *options)
    assert (status, list(path.parent.iterdir())) == (1, [path])
    assert words in printed


def test_the_fill_in_workbook_with_one_year_typed(cli, tmp_path):
    write_fill_in(path := tmp_path / "company.xlsx")
    book = openpyxl.load_workbook(path)
    typed = {"Year end": "31/12/2025", "Current assets": 500, "Total assets": 1000, "EBIT": 100}
    typed |= {"Current liabilities": 300, "Total liabilities": 600, "Retained earnings": 150}
    typed |= {"Revenue": 1200, "Net income": 60}
    for label, first, *others in book["Statements"]["A4:E40"]:
        first.value = typed.get(label.value)
        for cell in others if label.row > 7 else ():
            cell.value = None
    book.save(path)
    status, printed = cli("company", path, *AS_OF)
    assert (status, "Provisional rating" in printed, "Z'' 3.173" in printed) == (0, True, True)


def test_the_fill_in_workbook_is_rated_as_it_comes(cli, tmp_path):
    write_fill_in(path := tmp_path / "company.xlsx")
    status, printed = cli("company", path, *AS_OF)
    assert status == 0
    assert f"NOWC {690 + 2050 + 1530 - 1390 - 420:,}" in printed
    assert "Suggested limit: GBP" in printed
    assert "Not found" not in printed
