import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from riskvalidation.validation import rating_system, stability

from creditcell.validation.input_bins import InputBins
from creditcell.validation.stability import Shift, concentration, concentration_p, shift_of_numbers

BEFORE, NOW = np.array([20.0, 30, 30, 20]), np.array([10.0, 50, 30, 10])


def counts(least):
    pairs = st.lists(st.tuples(*[st.integers(least, 500)] * 2), min_size=2, max_size=12)
    return pairs.map(lambda rows: np.array(rows, dtype=float).T).filter(lambda a: a.any(1).all())


def test_the_worked_examples():
    shift = Shift(BEFORE, NOW)
    assert (shift.psi, shift.limit()) == pytest.approx((0.240795, 0.156295), abs=5e-7)
    indexes = concentration(BEFORE), concentration(NOW), concentration_p(BEFORE, NOW)
    assert indexes == pytest.approx((0.028292, 0.263034, 0.106046), abs=5e-7)


@given(counts(1))
@settings(max_examples=40, derandomize=True, deadline=None)
def test_agreement_with_riskvalidation(both):
    before, now = both
    shift = Shift(before, now)
    assert shift.psi == pytest.approx(stability.stability_psi(before, now).statistic)
    assert shift.limit() == pytest.approx(stability.psi_benchmark(*both.sum(1), len(now)))
    assert concentration(now) == pytest.approx(rating_system.concentration(now / now.sum())[1])
    if np.ptp(now):
        expected = rating_system.rating_hhi(now / now.sum(), before / before.sum())
        assert concentration_p(before, now) == pytest.approx(expected.p_value)


@given(counts(0))
@settings(max_examples=40, derandomize=True, deadline=None)
def test_empty_bands_leave_the_psi_finite_and_symmetric(both):
    assert 0 <= Shift(*both).psi < math.inf
    assert Shift(*both).psi == pytest.approx(Shift(*both[::-1]).psi)


def test_an_empty_band_counts_as_half_a_row():
    terms = Shift(np.array([100.0, 0]), np.array([80.0, 20])).terms
    assert terms[1] == pytest.approx((0.2 - 0.005) * math.log(0.2 / 0.005))


def test_numbers_are_cut_at_the_earlier_deciles():
    shift = shift_of_numbers(np.arange(100.0), np.array([-5, 9.5, 10, 1000]))
    assert shift.before.tolist() == [10] * 10
    assert shift.now.tolist() == [2, 1, 0, 0, 0, 0, 0, 0, 0, 1]


def test_weight_of_evidence():
    bins = InputBins("x", ["a", "b"], np.array([410.0, 690]), np.array([10.0, 90]))
    assert bins.woe[0] == pytest.approx(1.386, abs=5e-4)
    assert bins.iv == pytest.approx(0.3 * math.log(4) - 0.3 * math.log(0.6 / 0.9))
