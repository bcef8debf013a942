import numpy as np
import pandas as pd
import pytest

import creditcell
from creditcell_addin.formulas.syntax import stored
from creditcell_addin.sheets.addresses import address
from formulas.calculating import (
    BOTH,
    FULL,
    alike,
    calculated,
    columns,
    embedded,
    verdict,
    workbook,
)
from formulas.lint import faults, workbook_faults
from spreadsheets import rows_of


@pytest.mark.parametrize(
    ("formula", "fault"),
    [
        ("LET(_xlpm.x,1,_xlpm.x)", "unknown function LET"),
        ("_xlfn.SUM(1)", "unknown function _xlfn.SUM"),
        ("_xlfn.FILTER(A1:A2,B1:B2)", "unknown function _xlfn.FILTER"),
        ("_xlfn.LET(x,1,x)", "badly declared x"),
        ("_xlfn.LET(_xlpm.x,_xlpm.x,1)", "unknown name _xlpm.x"),
        ("_xlfn.LAMBDA(_xlop.x,_xlop.x)", "unknown name _xlop.x"),
        ("_xlfn.LAMBDA(_xlpm.pd1,1)", "reserved word pd1"),
        ("_xlfn.LAMBDA(_xlpm.result,1)", "reserved word result"),
        ("SUM({1,A1})", "an array of more than constants"),
        ("ABS(" * 65 + "1" + ")" * 65, "over 64 levels"),
        (f"SUM({'1,' * 255}1)", "too many arguments for SUM"),
        (f'"{"a" * 256}"', "text of over 255 characters"),
        ("1+" * 4096 + "1", "over 8,192 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_the_lint_finds_each_kind_of_fault(formula, fault):
    assert fault in faults(formula)


def test_text_and_sheet_names_get_no_prefix():
    formula = """LET(x, 'a let, x'!$A$1, x & "LET(x, ""y"")")"""
    assert stored(formula) == """_xlfn.LET(_xlpm.x,'a let, x'!$A$1,_xlpm.x&"LET(x, ""y"")")"""


@BOTH
def test_formulas_for_awkward_inputs(classic, awkward_model, awkward_history, tmp_path):
    path = workbook(tmp_path / "b.xlsx", **{"Bob's loans": rows_of(awkward_history.head(5))})
    found, count = workbook_faults(embedded(path, awkward_model, classic), classic)
    assert not found and count > 500


def test_formulas_for_every_kind(model_of_kind, tmp_path):
    found, count = workbook_faults(embedded(workbook(tmp_path / "b.xlsx", A=[]), model_of_kind))
    assert not found and count > 300


@pytest.fixture(scope="module")
def wide():
    """Past loans with 60 inputs of long names, a third of them categories, and their model."""
    draw = np.random.default_rng(0)
    signs = draw.integers(2, size=(12_000, 60))
    frame = pd.DataFrame(
        {
            f"A bureau characteristic with a long name, {number:03} of them": (
                np.take(["low", "high"], column) if number % 3 == 0 else column * 10.5
            )
            for number, column in enumerate(signs.T)
        }
    )
    frame["default"] = (draw.logistic(size=len(signs)) < 0.45 * (signs.sum(axis=1) - 31)) * 1
    model = creditcell.train(frame, "default", max_inputs=60, folds=0)
    assert len(model.inputs) == 60
    few = frame.head(3).astype(object)
    few.loc[2, model.input_names[-1]] = "#?"
    return few, model


@BOTH
def test_a_model_of_60_inputs(classic, wide, tmp_path):
    frame, model = wide
    path = embedded(workbook(tmp_path / "b.xlsx", Loans=rows_of(frame)), model, classic)
    found, count = workbook_faults(path, classic)
    assert not found and count > 1000


@pytest.mark.skipif(not FULL, reason="slow: set CREDITCELL_ALL_ENGINES=1")
@BOTH
def test_a_model_of_60_inputs_calculates(classic, wide, tmp_path):
    frame, model = wide
    path = embedded(workbook(tmp_path / "b.xlsx", Loans=rows_of(frame)), model, classic)
    sheets = calculated(path, classic)
    got = columns(sheets["Loans"])
    assert got["PD"] == alike([*model.predict_pd(frame.head(2)), "#N/A"])
    cell = address(3, frame.columns.get_loc(model.input_names[-1]))
    assert f"cannot be read in {cell}" in got["Note"][2]
    assert verdict(sheets) == "PASS"
