"""CREDIT_AUC and CREDIT_PSI, from a formula through our VBA and xlwings."""

import numpy as np
import pytest
from riskvalidation.validation import stability
from sklearn.metrics import roc_auc_score

from creditcell.values.cells import CellError
from creditcell_addin.excel.failures import last_refusal
from fake_excel import Excel


@pytest.fixture(scope="module")
def excel():
    return Excel()


def result(excel, function, first, second):
    excel.write("Data!A1", [[None, None]] * 300)
    for letter, cells in zip("AB", (first, second)):
        excel.write(f"Data!{letter}1", [[cell] for cell in cells])
    return excel.evaluate(f"={function}(Data!A1:A{len(first)}, Data!B1:B{len(second)})")[0][0]


@pytest.mark.parametrize(
    ("pds", "outcomes"),
    [
        ([0.2, 0.4, 0.8, 0.1, 0.2, 0.3, 0.5], [1, 1, 1, 0, 0, 0, 0]),
        (
            ["PD", 0.2, "40%", 0.8, 0.1, 0.2, 0.3, 0.5, None, "=NA()", 0.9],
            ["Default", True, "yes", 1, False, "No", 0, 0, 1, 1, None],
        ),
    ],
)
def test_the_worked_auc_with_headings_and_gaps(excel, pds, outcomes):
    assert result(excel, "CREDIT_AUC", pds, outcomes) == pytest.approx(0.708333, abs=5e-7)


def test_auc_agrees_with_scikit_learn_along_a_row(excel, later):
    risk, bad = later["debt_to_income"][:300].tolist(), later["default"][:300].tolist()
    assert excel.call("CREDIT_AUC", [risk], [bad]) == [[pytest.approx(roc_auc_score(bad, risk))]]


@pytest.mark.parametrize("heading", [[], ["Rating"]])
def test_the_worked_psi_on_ratings(excel, heading):
    before = heading + np.repeat(list("ABCD"), [20, 30, 30, 20]).tolist()
    after = heading + np.repeat(list("abcd"), [10, 50, 30, 10]).tolist()
    assert result(excel, "CREDIT_PSI", before, after) == pytest.approx(0.240795, abs=5e-7)


def test_psi_of_numbers_goes_by_the_earlier_deciles(excel):
    before, after = np.arange(200.0), np.sqrt(np.arange(250) * 160)
    counts = np.histogram(after, np.arange(0, 201, 20))[0]
    expected = stability.stability_psi(np.full(10, 20), counts).statistic
    cells = ["Score", *before.tolist()], ["Now", *after.tolist(), None]
    assert result(excel, "CREDIT_PSI", *cells) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("function", "first", "second", "words"),
    [
        ("CREDIT_AUC", [0.1, 0.2, 0.3], [0, 1], "ranges of one size"),
        ("CREDIT_AUC", [0.1, 0.2], [0, 0], "with a default and one without"),
        ("CREDIT_AUC", [0.1, 0.2, 0.3], [0, 1, 2], "Data!B3"),
        ("CREDIT_AUC", [0.1, "=1/0", 0.3], [0, 1, 1], "Data!A2"),
        ("CREDIT_PSI", [1, 2, 3], [1, "abc", 3], "Data!B2"),
        ("CREDIT_PSI", [1, 2, 3], [None, None], "empty"),
    ],
)
def test_what_cannot_be_measured_is_an_error_with_a_reason(excel, function, first, second, words):
    assert result(excel, function, first, second) == CellError("#VALUE!")
    assert words in last_refusal[0]
