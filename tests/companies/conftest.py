import openpyxl
import pytest

_LINES = {
    "Cash": (80, 90, 95, 100),
    "Trade receivables": (170, 180, 190, 200),
    "Inventory": (130, 140, 145, 150),
    "Total current assets": (420, 450, 480, 500),
    "Goodwill": (50, 50, 50, 50),
    "Total assets": (850, 900, 960, 1000),
    "Trade payables": (140, 150, 155, 160),
    "Accruals": (45, 50, 55, 60),
    "Total current liabilities": (270, 280, 290, 300),
    "Total debt": (300, 300, 310, 320),
    "Total liabilities": (550, 560, 590, 600),
    "Retained earnings": (50, 90, 120, 150),
    "Shareholders' equity": (300, 340, 370, 400),
    "Market value of equity": (500, 520, 570, 600),
    "Sales": (1000, 1100, 1150, 1200),
    "Cost of sales": (700, 770, 800, 840),
    "Depreciation": (30, 35, 38, 40),
    "EBIT": (80, 90, 95, 100),
    "Interest expense": (20, 20, 20, 20),
    "Profit before tax": (60, 70, 75, 80),
    "Tax": (15, 17, 19, 20),
    "Net income": (45, 53, 56, 60),
    "Cash flow from operations": (70, 75, 85, 95),
    "Capital expenditure": (45, 50, 55, 65),
}


@pytest.fixture(scope="session")
def statements():
    """Rows of a synthetic company's four years to 2025, whose last is Altman's worked example.

    A change is a label's new amounts, a single one for 2025, or None to remove its row.
    """

    def rows(changes=()):
        lines = dict(_LINES)
        for label, new in dict(changes).items():
            lines[label] = new if isinstance(new, tuple | None) else (*lines[label][:3], new)
        body = ([label, *amounts] for label, amounts in lines.items() if amounts)
        return [["EUR thousands", 2022, 2023, 2024, 2025], *body]

    return rows


@pytest.fixture(scope="session")
def portfolio(statements):
    """Three synthetic companies, each weaker than the last, with a row for each year."""
    weaker = {"Alpha": {}, "Beta": {"EBIT": 20, "Net income": 0}, "Gamma": {"Net income": -200}}
    rows = [["Company", "Year", *_LINES]]
    for name, changes in weaker.items():
        rows += [[name, *year] for year in list(zip(*statements(changes)))[1:]]
    return rows


@pytest.fixture
def workbook(tmp_path):
    """Write sheets of rows, through openpyxl."""

    def write(name="accounts.xlsx", **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / name)
        return tmp_path / name

    return write
