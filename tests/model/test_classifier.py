import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import estimator_checks

import creditcell
from creditcell import CreditcellError, CreditClassifier
from training.books import mixed_book

BOOK = mixed_book()
X, Y = BOOK.drop(columns="default"), BOOK.default


def test_it_is_the_model_that_train_makes():
    fitted = CreditClassifier(settings={"exclude": ["housing"]}).fit(X, Y)
    pds = creditcell.train(BOOK, "default", exclude=["housing"], folds=0).predict_pd(X)
    assert (fitted.predict_proba(X) == np.column_stack([1 - pds, pds])).all()
    assert (fitted.predict(X) == (pds > 0.5)).all()


def test_the_bad_class_may_sort_first():
    fitted = CreditClassifier(bad="bad").fit(X, np.where(Y, "bad", "good"))
    assert fitted.classes_.tolist() == ["bad", "good"]
    assert (fitted.predict_proba(X)[:, 0] == fitted.model_.predict_pd(X)).all()
    assert fitted.model_.predict_pd(X).mean() == pytest.approx(Y.mean(), abs=0.005)


def test_it_works_in_a_pipeline_and_a_search_on_arrays():
    pipeline = make_pipeline(FunctionTransformer(np.asarray), CreditClassifier())
    grid = {"creditclassifier__kind": ["tree", "splines"]}
    search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=2, error_score="raise").fit(X, Y)
    assert search.best_params_ == {"creditclassifier__kind": "splines"}
    assert search.best_score_ > 0.75


def test_it_gives_no_class_for_a_row_that_cannot_be_scored():
    fitted = CreditClassifier().fit(X, Y)
    with pytest.raises(CreditcellError, match="Row 0 cannot be scored"):
        fitted.predict(X.head(2).assign(income=["#REF!", 1]))
    with pytest.raises(NotFittedError):
        clone(fitted).predict(X)


@pytest.mark.parametrize(
    "check",
    [
        "check_no_attributes_set_in_init", "check_parameters_default_constructible",
        "check_estimators_unfitted", "check_classifier_not_supporting_multiclass",
        "check_classifiers_regression_target", "check_requires_y_none", "check_fit1d",
        "check_estimator_sparse_tag", "check_set_params", "check_estimators_empty_data_messages",
    ],
)  # fmt: skip
def test_scikit_learns_own_checks(check):
    """Its other checks fit fewer than ten defaults, or pure noise, which training refuses."""
    getattr(estimator_checks, check)("CreditClassifier", CreditClassifier())
