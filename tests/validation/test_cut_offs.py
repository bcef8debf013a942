import numpy as np
import pytest

from creditcell.ratings import DEFAULT_SCALE
from creditcell.validation.cut_offs import Economics, cut_offs
from creditcell.validation.performance import Performance

TERMS = Economics(5000, lgd=0.6, funding=0.03, margin=0.1, running_cost=0.01, application_cost=10)


def earned(interest, defaulted):
    """What comes back on one loan, less what its funding and running cost."""
    back = 5000 * (1 - 0.6) if defaulted else 5000 * (1 + interest)
    return back - 5000 * 1.03 - 50


def loans(shift=0.0):
    rng = np.random.default_rng(3)
    pds = rng.beta(1, 8, 2000).round(3) + 0.001
    return Performance(pds, 1.0 * (rng.random(2000) < pds), np.ones(2000), DEFAULT_SCALE, shift)


def test_each_cut_off_agrees_with_a_count_loan_by_loan():
    book = loans()
    table = cut_offs(book)
    for place, highest in enumerate(table.highest_pd):
        taken = book.pds <= highest
        profit = sum(earned(0.13, bad) for bad in book.bad[taken]) - 10 * 2000
        assert table.approval_rate[place] == pytest.approx(taken.mean())
        assert table.approved.rate[place] == pytest.approx(book.bad[taken].mean())
        assert table.expected_loss(TERMS)[place] == pytest.approx(book.pds[taken].sum() * 3000)
        assert table.profit(TERMS)[place] == pytest.approx(profit)


@pytest.mark.parametrize("pd", [0, 0.02, 0.5])
def test_a_loan_at_the_break_even_rate_earns_nothing(pd):
    rate = TERMS.break_even(pd)
    assert (1 - pd) * earned(rate, False) + pd * earned(rate, True) == pytest.approx(10)


def test_an_oversampled_book_is_priced_at_the_true_default_rate():
    rate, odds = loans().bad.mean(), 0.02 / 0.98
    table = cut_offs(loans(np.log(odds * (1 - rate) / rate)))
    assert table.approved.rate[-1] == pytest.approx(0.02)
    assert table.highest_pd[-1] < loans().pds.max() / 2
