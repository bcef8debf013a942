import openpyxl
import pytest

from creditcell_addin.demo.borrowers import past_loans


class Written:
    """A report as openpyxl reads it, with the stored results of its formulas."""

    def __init__(self, path):
        self.book = openpyxl.load_workbook(path, data_only=True)
        self.sheets = [sheet.title for sheet in self.book if sheet.sheet_state == "visible"]

    def text(self, sheet):
        rows = self.book[sheet].iter_rows(values_only=True)
        return "\n".join(" | ".join(str(cell) for cell in row if cell is not None) for row in rows)

    def table(self, sheet, *headings):
        """The columns under these headings, in the first table that has them all."""
        rows = list(self.book[sheet].iter_rows(values_only=True))
        top = next(number for number, row in enumerate(rows) if set(headings) <= set(row))
        end = next((n for n in range(top, len(rows)) if set(rows[n]) == {None}), len(rows))
        return [[row[rows[top].index(one)] for row in rows[top + 1 : end]] for one in headings]


@pytest.fixture(scope="session")
def written():
    return Written


@pytest.fixture
def later():
    return past_loans(2500, seed=7)
