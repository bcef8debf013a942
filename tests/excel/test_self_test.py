import openpyxl
import pytest

import creditcell
from creditcell_addin.demo.lender import POLICY
from creditcell_addin.demo.self_test import SHEET, self_test
from creditcell_addin.excel.functions import cell_functions
from creditcell_addin.files.saving import write_workbook
from engines import libreoffice
from fake_excel import Excel


@pytest.fixture(scope="module")
def folder(history, tmp_path_factory):
    folder = tmp_path_factory.mktemp("self_test")
    for name, rate in (("other.json", 0.01), ("loans.json", None)):
        model = creditcell.train(history, "default", scale=POLICY, default_rate=rate, folds=0)
        model.save(folder / name)
    write_workbook(folder / "self-test.xlsx", self_test(model, "loans.json"))
    return folder


def verdicts(rows):
    return {row[0]: row[1] for row in rows if row[1] not in (None, "Result")}


def stored(path):
    return verdicts(openpyxl.load_workbook(path, data_only=True)[SHEET].values)


def test_every_function_is_checked_and_passes(folder):
    excel = Excel(folder / "self-test.xlsx")
    excel.press("recalculate")
    found = verdicts(excel.read(SHEET))
    assert set(found.values()) == {"PASS"}
    assert set(cell_functions()) <= {name.split()[0] for name in found}


def test_a_wrong_answer_fails(folder):
    excel = Excel(folder / "self-test.xlsx")
    excel.api.Names("CreditModel").RefersToRange.Value = "other.json"
    excel.press("recalculate")
    overall, one_row, *_ = verdicts(excel.read(SHEET)).values()
    assert overall == one_row == "FAIL"


def test_nothing_passes_before_it_has_run_or_without_the_addin(folder, tmp_path):
    assert set(stored(folder / "self-test.xlsx").values()) == {"not run"}
    [calculated] = libreoffice([folder / "self-test.xlsx"], tmp_path)
    assert set(stored(calculated).values()) == {"FAIL"}
