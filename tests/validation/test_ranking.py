import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from riskvalidation.validation import discrimination
from scipy.stats import ks_2samp
from sklearn.metrics import roc_auc_score, roc_curve

from creditcell.validation.ranking import Ranking, auc_fall_p

borrowers = st.lists(
    st.tuples(st.integers(0, 6), st.booleans(), st.integers(1, 3)), min_size=4, max_size=30
).filter(lambda rows: 2 <= sum(row[1] for row in rows) <= len(rows) - 2)


def sample(rows=3000):
    rng = np.random.default_rng(1)
    risk = rng.normal(size=rows)
    bad = 1.0 * (rng.random(rows) < 1 / (1 + np.exp(2 - risk)))
    return risk.round(1), (risk + rng.normal(size=rows) / 3).round(1), bad, np.ones(rows)


def test_the_worked_example():
    pds, bad = np.array([0.2, 0.4, 0.8, 0.1, 0.2, 0.3, 0.5]), np.array([1.0, 1, 1, 0, 0, 0, 0])
    ranking = Ranking(pds, bad, np.ones(7))
    assert (ranking.auc, ranking.error) == pytest.approx((0.708333, 0.230740), abs=5e-7)
    assert auc_fall_p(0.85, ranking.auc, ranking.error) == pytest.approx(0.269618, abs=5e-7)


@given(borrowers)
@settings(max_examples=60, derandomize=True, deadline=None)
def test_weights_count_as_repeats_and_agree_with_the_libraries(rows):
    pds, bad, weights = np.array(rows, dtype=float).T
    ranking = Ranking(pds, bad, weights)
    pds, bad = (np.repeat(each, weights.astype(int)) for each in (pds, bad))
    _, variance, *_ = discrimination.auc_with_variance(pds, bad.astype(int))
    assert ranking.auc == pytest.approx(roc_auc_score(bad, pds))
    assert ranking.error**2 == pytest.approx(variance)
    assert ranking.ks == pytest.approx(ks_2samp(pds[bad == 1], pds[bad == 0], method="asymp")[0])
    assert 0 <= ranking.interval[0] <= ranking.auc + 1e-12 <= ranking.interval[1] + 2e-12 < 1.001


def test_the_curves_are_scikit_learns_and_the_cap_gives_the_gini():
    pds, _, bad, weights = sample()
    ranking = Ranking(pds, bad, weights)
    everyone, goods, bads = ranking.caught
    false, true, _ = roc_curve(bad, pds, drop_intermediate=False)
    assert goods == pytest.approx(false)
    assert bads == pytest.approx(true)
    accuracy_ratio = (np.trapezoid(bads, everyone) - 0.5) / (0.5 - bad.mean() / 2)
    assert ranking.gini == pytest.approx(accuracy_ratio)


def test_delongs_paired_test_agrees_with_riskvalidation():
    ours, theirs, bad, weights = sample()
    difference = Ranking(ours, bad, weights).against(Ranking(theirs, bad, weights))
    expected = discrimination.disc_delong(ours, theirs, bad.astype(int))
    assert difference.gain == pytest.approx(roc_auc_score(bad, ours) - roc_auc_score(bad, theirs))
    assert difference.p == pytest.approx(expected.p_value)


def test_the_fall_in_auc_agrees_with_riskvalidation():
    pds, _, bad, weights = sample()
    ranking, expected = (
        Ranking(pds, bad, weights),
        discrimination.disc_auc_vs_initial(0.76, pds, bad),
    )
    assert auc_fall_p(0.76, ranking.auc, ranking.error) == pytest.approx(expected.p_value)


def test_a_ranking_does_not_differ_from_itself():
    pds, _, bad, weights = sample(200)
    assert Ranking(pds, bad, weights).against(Ranking(2 * pds, bad, weights)).p == 1
