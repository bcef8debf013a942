import numpy as np
import pandas as pd
import pytest

import creditcell
from creditcell import CreditcellError, Light


@pytest.fixture(scope="module")
def study(history):
    return creditcell.develop(history, "default", folds=3, default_rate=0.02)


def test_the_model_is_the_one_that_train_gives(study, history):
    assert study.model.id == creditcell.train(history, "default", folds=0, default_rate=0.02).id
    assert study.light == Light.GREEN


def test_its_figures_come_from_held_out_rows(study, history):
    assert study.performance.auc == pytest.approx(study.model.development.quality.auc, abs=1e-4)
    assert study.performance.auc < creditcell.validate(history, study.model).performance.auc


def test_bins_and_weights_of_evidence_agree_with_pandas(study, history):
    place = study.model.input_names.index("debt_to_income")
    edges = [-np.inf, *study.model.predictor.terms[place].edges, np.inf]
    bins = pd.cut(history["debt_to_income"], edges, right=False)
    goods, bads = pd.crosstab(bins, history["default"], normalize="columns").to_numpy().T
    assert study.inputs[place].woe == pytest.approx(np.log(goods / bads))
    assert study.inputs[place].iv == pytest.approx((goods - bads) @ np.log(goods / bads))


def test_few_defaults_are_amber(history):
    assert creditcell.develop(history.head(900), "default").lights["Sample size"] == Light.AMBER


def test_it_needs_held_out_rows(history):
    with pytest.raises(CreditcellError, match="held-out rows"):
        creditcell.develop(history.head(900), "default", folds=0)
