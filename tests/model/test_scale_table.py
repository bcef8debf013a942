import numpy as np
import pytest

from creditcell import CreditcellError, Grade, read_scale

GRADES = (Grade("A", 0.011, "Approve", 0.05, 9000), Grade("B", 1, "Decline"))


@pytest.mark.parametrize(
    "rows",
    [
        [["A", 0.011, "Approve", 0.05, 9000], ["B", 1, "Decline"]],
        [
            ["Our policy"],
            ["Max limit", "Interest rate", "Rating", "Action", "PD from", "PD to"],
            ["$9,000", "5%", "A", "approve", "0%", "1.1%"],
            [],
            [None, None, "B", "DECLINE", "1.1%", "100%"],
        ],
        [
            ["Grade", "Max PD (%)", "Decision", "Rate", "Limit"],
            ["A", 1.1, "Approve", 0.05, 9000],
            ["B", 100, "Decline"],
        ],
    ],
)
def test_ways_to_lay_out_a_policy(rows):
    assert read_scale(rows).grades == GRADES


def test_a_grade_holds_its_own_bound():
    places = read_scale([["A", 0.02], ["B", 1]]).places(np.array([0.02, 0.02 + 1e-13, 1]))
    assert places.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["A", 0.5], ["B", 0.4], ["C", 1]], "row 2, column 2: the PD bound must be above 50%"),
        ([["A", 0.5], ["B", 0.9]], "row 2, column 2: this leaves a gap"),
        ([["A", 0.5], ["a", 1]], "row 2, column 1: .* twice"),
        ([["A", "low"], ["B", 1]], 'row 1, column 2: "low" is not a number'),
        ([["A", 0.5, "Decline"], ["B", 1, "Approve"]], "row 2, column 3: Approve follows"),
        ([["A", 0.5, "Approve"], ["B", 1, None]], "row 2, column 3: choose"),
        ([["Grade", "From", "To"], ["A", 0, 0.5], ["B", 0.6, 1]], "row 3, column 2: .* gap"),
        ([["Grade", "From", "To"], ["A", 0, 0.5], ["B", 0.4, 1]], "row 3, column 2: .* overlaps"),
    ],
)
def test_gaps_overlaps_and_disorder_name_the_cell(rows, message):
    with pytest.raises(CreditcellError, match=message):
        read_scale(rows)
