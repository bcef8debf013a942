"""The one calculation, on a card small enough to work by hand."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from creditcell import CreditcellError, Grade, Model, PointsScale, RatingScale
from creditcell.development import Calibration, Development, Recalibration
from creditcell.inputs import NumberInput
from creditcell.ratings import DEFAULT_SCALE
from creditcell.scorecard import BlankBin, RangeBin, Scorecard, Term
from creditcell.values.conventions import Conventions


def term(name, average, low, high):
    counts = {"rows": 1, "defaults": 0}
    ranges = RangeBin(points=low, **counts), RangeBin(points=high, start=5, **counts)
    return Term(name, average, (*ranges, BlankBin(points=0, **counts)))


MODEL = Model(
    name="by hand",
    development=Development(
        dt.date(2026, 1, 1), "", "default", ("1",), ("0",), 9, 1, 0, False, None, (), ()
    ),
    calibration=Calibration(0.1),
    points=PointsScale(),
    conventions=Conventions(),
    inputs=tuple(NumberInput(name, name == "a", 0, 10) for name in "abc"),
    most_blanks=1,
    predictor=Scorecard(540, (term("a", 35, 20, 40), term("b", 32, 30, 90), term("c", 22, 10, 25))),
    scale=DEFAULT_SCALE,
)


def scored(*rows, model=MODEL, scale=None):
    return model.score(pd.DataFrame(rows, columns=list("abc"), dtype=object), scale)


def test_600_points_are_odds_of_50_to_1_and_20_more_double_them():
    results = scored((1, 1, 1), (5, 1, 1))
    assert results.Score.tolist() == [600, 620]
    assert results.PD.tolist() == pytest.approx([1 / 51, 1 / 101])


def test_reasons_go_by_distance_below_the_average_borrower():
    reasons = scored((1, 1, 1), (5, 5, 5)).filter(like="Reason").to_numpy().tolist()
    assert reasons == [[f"{name} is low (under 5)" for name in "ACB"] + [""], [""] * 4]


def test_a_grade_includes_its_own_bound():
    pd_ = scored((1, 1, 1)).PD[0]
    for bound, grade in ((pd_, "Good"), (pd_ * (1 - 1e-11), "Poor")):
        scale = RatingScale((Grade("Good", bound), Grade("Poor", 1)))
        assert scored((1, 1, 1), scale=scale).Rating[0] == grade


def test_a_value_that_training_never_saw_turns_approve_into_refer():
    policy = RatingScale((Grade("A", 1, "Approve", 0.05, 1000),))
    results = scored((1, 1, 1), (None, 1, 1), (1, None, 1), (1, 1, 11), ("x", 1, 1), scale=policy)
    assert results.Decision.tolist() == ["Approve", "Approve", "Refer", "Refer", ""]
    assert results.Limit.isna().tolist() == [False] * 4 + [True]


@pytest.mark.parametrize("cell", ["#N/A", "abc", np.inf, -np.inf, True, dt.date(2020, 1, 1), [1]])
@pytest.mark.parametrize("rows", [1, 200])
def test_an_unreadable_cell_gives_no_pd(cell, rows):
    results = scored((1, cell, 1), *[(1, 1, 1)] * (rows - 1))
    assert results.PD.isna().tolist() == [True] + [False] * (rows - 1)
    assert results.Note[0].startswith("No PD: B cannot be read in row 0")


def test_a_mostly_blank_row_gives_no_pd():
    assert scored((None, "", 1)).Note[0] == "No PD: most inputs are blank, starting with row 0"


def test_columns_are_matched_by_name_and_all_faults_are_named():
    frame = pd.DataFrame({"C": [1], "extra": 0, " b": 1, "A": 5}, index=["x"])
    assert MODEL.score(frame).Score.to_dict() == {"x": 620}
    with pytest.raises(CreditcellError, match=r'"a" is absent.*"c" appears 2 times'):
        MODEL.score(pd.DataFrame([[1, 1, 1]], columns=list("bcC")))


def test_a_recalibration_shifts_the_log_odds():
    later = Recalibration(dt.date(2027, 1, 1), 100, 5, np.log(2))
    model = replace(MODEL, calibration=Calibration(0.1, recalibration=later))
    assert scored((1, 1, 1), model=model).Score[0] == pytest.approx(580)
    assert model.id != MODEL.id
    assert "on 2027-01-01, to 5 defaults in 100 rows" in model.card()
