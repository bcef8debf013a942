import numpy as np
import pandas as pd
import pytest

from creditcell.errors import AmbiguousError, CreditcellError
from creditcell.headings import find_columns
from creditcell.table import Table
from creditcell.values.categories import read_category
from creditcell.values.conventions import Conventions


def test_another_cell_settles_a_convention():
    assert Table(("a",), [["1,200", "3,5"]]).numbers(0).tolist() == [1.2, 3.5]
    assert Table(("a", "b"), [["1,200"], ["3.5"]]).numbers(0).tolist() == [1200]
    assert Table(("a",), [["03/04/2024", "13/04/2024"]]).numbers(0, dates=True)[0] == 45385


def test_a_column_s_own_proof_outranks_its_neighbours():
    table = Table(("a", "b"), [["1,200", "3,5"], ["1,200", "2.5"]])
    assert (table.numbers(0)[0], table.numbers(1)[0]) == (1.2, 1200)


def test_what_nothing_settles_is_refused_with_the_option():
    with pytest.raises(AmbiguousError, match=r'"1,200" in row 2, under "a".*--decimal'):
        Table(("a",), [["7", "1,200"]]).numbers(0)
    with pytest.raises(AmbiguousError, match="--day-first"):
        Table(("a",), [["03/04/2024"]]).numbers(0, dates=True)
    assert Table(("a",), [["1,200"]], stated=Conventions(",")).numbers(0)[0] == 1.2


def test_a_few_cells_of_a_larger_source_settle_nothing():
    assert Table(("a",), [["1,200", "3,5"]], whole=False).numbers(0).tolist() == [np.inf, 3.5]


@pytest.mark.parametrize(
    "same",
    [
        (2, "2", 2.0),
        (True, "true"),
        (" Rent ", "rent", "RENT\u00a0"),
        ("é", "e\u0301"),
        (pd.Interval(1, 2), "(1, 2]"),
    ],
)
def test_spellings_of_one_category(same):
    assert len({read_category(cell).lower() for cell in same}) == 1


def test_columns_are_matched_by_name():
    assert find_columns(("annual_income", "age"), ("AGE ", "x", "Annual Income")) == (2, 0)


def test_every_absent_or_doubled_column_is_named():
    with pytest.raises(CreditcellError, match=r'"income" is absent.*"incme".*"age" appears 2 t'):
        find_columns(("income", "age"), ("incme", "age", "Age"))
