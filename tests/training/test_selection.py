import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import creditcell
from training.books import causes

RANDOM = np.random.default_rng(0)
WIDE = pd.DataFrame(RANDOM.normal(size=(3000, 100)).round(3)).add_prefix("x")


def with_outcome(book, log_odds):
    return book.assign(default=np.random.default_rng(1).random(len(book)) < expit(log_odds - 1))


@pytest.mark.parametrize("kind", ["scorecard", "logistic", "boosting"])
def test_the_informative_inputs_survive_and_each_other_has_its_stage(kind):
    book = with_outcome(WIDE, WIDE.x3 - 0.7 * WIDE.x50 + 0.6 * WIDE.x99**2 + (WIDE.x7 > 1))
    model = creditcell.train(book, "default", kind=kind, max_inputs=4, folds=0)
    assert set(model.input_names) == {"x3", "x50", "x99", "x7"}
    stages = pd.Series(causes(model)).value_counts().to_dict()
    assert stages == {"screen": 40, "elimination": 56}
    assert "Dropped by the screen" in model.summary()


def test_an_input_that_helps_only_beside_another_is_added_back():
    """x1 says nothing alone, but takes the noise out of x0."""
    random = np.random.default_rng(2)
    risk = random.normal(size=len(WIDE))
    decoys = {f"x{n}": WIDE[f"x{n}"] + 0.25 * risk for n in range(2, 100)}
    book = with_outcome(WIDE.assign(x0=risk + WIDE.x1, **decoys), 2 * risk)
    model = creditcell.train(book, "default", kind="logistic", max_inputs=3, folds=0)
    assert {"x0", "x1"} < set(model.input_names)
    assert model.development.added_back == ("x1",)


def test_an_input_with_the_users_edges_is_never_dropped():
    book = with_outcome(WIDE, WIDE.x3 + WIDE.x4)
    model = creditcell.train(book, "default", edges={"x80": [0]}, max_inputs=2, folds=0)
    assert "x80" in model.input_names
    assert len(model.inputs) == 2
