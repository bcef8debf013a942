from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from riskvalidation.engines.low_default import most_prudent_pd
from riskvalidation.validation import calibration
from scipy.stats import binomtest
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from creditcell.ratings import DEFAULT_SCALE
from creditcell.validation.calibration import Groups, shift_to, shifted
from creditcell.validation.performance import Performance


def groups(rows, defaults, pds):
    rows = np.array(rows, dtype=float)
    return Groups(rows, np.array(defaults, dtype=float), rows * pds)


def test_the_worked_examples():
    two = groups([1000, 100], [15, 0], 0.01)
    assert two.jeffreys == pytest.approx([0.0632284, 0.8442593], abs=5e-8)
    assert two.binomial == pytest.approx([0.0824123, 1], abs=5e-8)
    three = groups([400, 300, 100], [6, 12, 9], [0.01, 0.03, 0.1])
    assert three.chi_square == pytest.approx((2.152140, 0.541437), abs=5e-7)


@pytest.mark.parametrize(
    ("defaults", "level", "percents"),
    [
        ([0, 0, 0], 0.90, [0.29, 0.33, 0.76]),
        ([0, 0, 0], 0.99, [0.57, 0.66, 1.52]),
        ([0, 2, 1], 0.90, [0.83, 0.95, 1.29]),
        ([0, 2, 1], 0.99, [1.25, 1.43, 2.19]),
    ],
)
def test_pluto_and_tasches_published_bounds(defaults, level, percents):
    bounds = groups([100, 400, 300], defaults, 0.01).upper_bounds(level)
    assert (100 * bounds).round(2).tolist() == percents


@given(st.integers(1, 5000), st.floats(0, 1), st.floats(0.0001, 0.99))
@settings(max_examples=60, derandomize=True, deadline=None)
def test_each_test_agrees_with_another_library(rows, share, pd):
    defaults = round(rows * share)
    grade = groups([rows], [defaults], pd)
    assert grade.jeffreys[0] == pytest.approx(calibration.pd_jeffreys(rows, defaults, pd).p_value)
    assert grade.binomial[0] == pytest.approx(binomtest(defaults, rows, pd, "greater").pvalue)
    if 0 < defaults < rows:
        expected = proportion_confint(defaults, rows, method="jeffreys")
        assert np.ravel(grade.interval) == pytest.approx(expected)


def test_tests_over_grades_agree_with_riskvalidation():
    rows, defaults, pds = [900, 350, 120, 40], [2, 9, 7, 11], [0.004, 0.02, 0.08, 0.2]
    grades = groups(rows, defaults, pds)
    expected = calibration.pd_chi2_grades(rows, defaults, pds)
    assert grades.chi_square == pytest.approx((expected.statistic, expected.p_value))
    assert grades.upper_bounds(0.95) == pytest.approx(most_prudent_pd(rows, defaults, 0.95)["pd"])


def test_an_empty_grade_has_no_figures_and_no_degree_of_freedom():
    gapped = groups([400, 0, 300, 100], [6, 0, 12, 9], [0.01, 0.02, 0.03, 0.1])
    assert gapped.chi_square == pytest.approx((2.152140, 0.541437), abs=5e-7)
    assert np.isnan([gapped.jeffreys[1], gapped.binomial[1], gapped.upper_bounds(0.9)[1]]).all()


@pytest.fixture
def performance():
    rng = np.random.default_rng(2)
    pds = rng.beta(1, 6, 2000)
    return Performance(pds, 1.0 * (rng.random(2000) < 1.1 * pds), np.ones(2000), DEFAULT_SCALE)


def test_hosmer_lemeshow_agrees_with_riskvalidation(performance):
    expected = calibration.pd_hosmer_lemeshow(performance.bad.astype(int), performance.pds)
    assert performance.hosmer_lemeshow == pytest.approx((expected.statistic, 10, expected.p_value))
    fitted = calibration.pd_hosmer_lemeshow(performance.bad, performance.pds, fitted=True)
    ours = replace(performance, in_sample=True).hosmer_lemeshow
    assert ours == pytest.approx((fitted.statistic, 8, fitted.p_value))


def test_scores_and_the_confusion_matrix_agree_with_scikit_learn(performance):
    bad, pds = performance.bad, performance.pds
    confusion = performance.confusion(pds <= 0.2)
    assert performance.brier == pytest.approx(metrics.brier_score_loss(bad, pds))
    assert performance.log_loss == pytest.approx(metrics.log_loss(bad, pds))
    assert list(confusion) == metrics.confusion_matrix(bad, pds > 0.2).ravel().tolist()
    assert confusion.balanced_accuracy == pytest.approx(
        metrics.balanced_accuracy_score(bad, pds > 0.2)
    )


def test_a_shift_reaches_the_rate_asked_for(performance):
    shift = shift_to(0.02, performance.pds, performance.weights)
    assert shifted(performance.pds, shift).mean() == pytest.approx(0.02)


def test_a_balanced_sample_of_a_two_percent_population():
    half = Performance(np.full(2, 0.5), np.array([0.0, 1]), np.ones(2), DEFAULT_SCALE, -np.log(49))
    assert half.population_pds == pytest.approx(0.02)
    assert np.average(half.bad, weights=half.population_weights) == pytest.approx(0.02)
