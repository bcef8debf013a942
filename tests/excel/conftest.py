import pytest

from fake_excel import Excel
from spreadsheets import rows_of


@pytest.fixture
def loans(history):
    return history.drop(columns="default").head(40)


@pytest.fixture
def excel(loans, model_file):
    """Loans!A1:K41, and a model beside the workbook."""
    excel = Excel()
    excel.write("Loans!A1", rows_of(loans))
    excel.write("Setup!A1", [["loans.json"]])
    excel.api.Names.Add("CreditModel", "=Setup!$A$1")
    excel.save(model_file.with_name("book.xlsx"))
    return excel
