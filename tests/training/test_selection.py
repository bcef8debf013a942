import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import creditcell
from training.books import causes

WIDE = pd.DataFrame(np.random.default_rng(0).normal(size=(1500, 70)).round(1)).add_prefix("x")


def with_outcome(book, log_odds):
    return book.assign(default=np.random.default_rng(1).random(len(book)) < expit(log_odds - 1))


@pytest.mark.parametrize("kind", ["scorecard", "logistic", "boosting"])
def test_the_informative_inputs_survive_and_each_other_has_its_stage(kind):
    book = with_outcome(WIDE, WIDE.x3 - 0.7 * WIDE.x50 + 0.6 * WIDE.x69**2 + 1.5 * (WIDE.x7 > 1))
    model = creditcell.train(book, "default", kind=kind, max_inputs=4, folds=0)
    assert set(model.input_names) == {"x3", "x50", "x69", "x7"}
    stages = pd.Series(causes(model)).value_counts().to_dict()
    assert stages == {"screen": 10, "elimination": 56}
    assert "Dropped by the screen" in model.summary()


def test_an_input_that_helps_only_beside_another_is_added_back():
    """x1 says nothing alone, but takes the noise out of x0."""
    random = np.random.default_rng(2)
    risk, other = random.normal(size=(2, len(WIDE)))
    decoys = WIDE.iloc[:, 2:].add(other, axis=0)
    book = pd.concat([pd.DataFrame({"x0": risk + WIDE.x1, "x1": WIDE.x1}), decoys], axis=1)
    book = with_outcome(book, 1.5 * risk + 1.5 * other)
    model = creditcell.train(book, "default", kind="logistic", max_inputs=4, folds=0)
    assert {"x0", "x1"} < set(model.input_names)
    assert "x1" in model.development.added_back
    assert "added back" in model.summary()


def test_an_input_with_the_users_edges_is_never_dropped():
    book = with_outcome(WIDE.iloc[:, :9], WIDE.x3 + WIDE.x4)
    model = creditcell.train(book, "default", edges={"x8": [0]}, max_inputs=2, folds=0)
    assert "x8" in model.input_names
    assert len(model.inputs) == 2
