import numpy as np
import pandas as pd
import pytest
from riskvalidation.validation import rating_system

from creditcell.validation.migration import Migration, count_migration

WORKED = Migration(tuple("ABC"), np.array([[80, 15, 5], [10, 70, 20], [2, 18, 80]]))


def test_the_worked_examples():
    assert WORKED.bandwidths == pytest.approx((0.75, 0.64))
    assert (WORKED.z[0, 2], WORKED.p[0, 2]) == pytest.approx((2.294157, 0.989109), abs=5e-7)
    assert (WORKED.downgraded(), WORKED.downgraded(2), WORKED.upgraded()) == (40, 5, 30)


def test_counts_agree_with_pandas_and_the_tests_with_riskvalidation():
    before, now = np.random.default_rng(0).choice(list("ABCDE"), (2, 500))
    moves = count_migration(before.tolist(), now.tolist(), list("ABCDE"))
    assert moves.counts.tolist() == pd.crosstab(before, now).to_numpy().tolist()
    assert moves.bandwidths == pytest.approx(rating_system.matrix_weighted_bandwidth(moves.counts))
    cells = rating_system.rating_migration_ztests(moves.counts).extras["cells"]
    assert moves.p[~np.eye(5, dtype=bool)] == pytest.approx([cell["p"] for cell in cells])


def test_ratings_as_typed():
    moves = count_migration(
        [" aa+", 1.0, None, "NR"], ["AA+", "2", "1", "1"], ["AA+", "1", "2", "3"]
    )
    assert (moves.unchanged, moves.downgraded(), moves.left_out) == (1, 1, 2)
    assert moves.grades[moves.in_use] == ("AA+", "1", "2")
