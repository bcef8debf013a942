import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from creditcell.inputs import NumberInput
from creditcell.validation.baseline import baseline_of

INPUT = NumberInput("x", True, -1e9, 1e9, codes=(-9.0,))


def baseline(values, bad):
    values, ones = np.array([values], dtype=float), np.ones(len(bad))
    return baseline_of([INPUT], values, np.array(bad, dtype=float), ones, 600 * ones)


def test_stored_models_need_rows_to_hash_as_they_always_have():
    made = baseline([0.1, np.nan, -9, 25_000], [0, 1, 0, 1])
    assert (made.fingerprint, made.marks[0]) == ("7fe7b4aea8bce7d4", 2613280526)


@given(st.lists(st.floats(-1e9, 1e9) | st.sampled_from([np.nan, -9]), min_size=1, max_size=40))
def test_every_row_is_in_one_band_and_the_order_of_rows_is_nothing(values):
    bad = [number % 2 for number in range(len(values))]
    made = baseline(values, bad)
    assert made == baseline(values[::-1], bad[::-1])
    *_, codes, blanks = rows = made.inputs[0].rows
    assert (sum(rows), codes, blanks) == (len(values), values.count(-9), np.isnan(values).sum())
