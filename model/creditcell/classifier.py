"""Any kind of model as a scikit-learn classifier, for pipelines and cross-validation."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from creditcell.arrays import Floats, Objects
from creditcell.errors import CreditcellError
from creditcell.frozen import require
from creditcell.training.train import train

_OUTCOME = "(outcome)"


class CreditClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes raw columns, with text and blanks. The fitted `Model` is in `model_`.

    `bad` is the class whose probability the model calls the PD: by default the later of the two,
    as 1 is. `settings` holds any other arguments of `creditcell.train`.
    """

    def __init__(
        self,
        kind: str = "scorecard",
        *,
        bad: Any = None,
        max_inputs: int | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.kind = kind
        self.bad = bad
        self.max_inputs = max_inputs
        self.settings = settings

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        require(
            y is not None, "CreditClassifier requires y to be passed, but the target y is None."
        )
        frame = self._frame(X, reset=True)
        outcomes = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None)
        check_consistent_length(frame, outcomes, sample_weight)
        check_classification_targets(outcomes)
        self.classes_ = np.unique(outcomes)
        classes = self.classes_.tolist()
        require(
            len(classes) == 2,
            f"Only binary classification is supported, and y has {len(classes)} class(es).",
        )
        require(self.bad is None or self.bad in classes, f"bad={self.bad!r} is not in {classes}.")
        self._bad = 1 if self.bad is None else classes.index(self.bad)
        settings = {"folds": 5 if self.kind == "auto" else 0, "name": self.kind}
        self.model_ = train(
            frame.assign(**{_OUTCOME: (outcomes == classes[self._bad]) * 1}),
            _OUTCOME,
            **{**settings, "weights": sample_weight, **(self.settings or {})},
            kind=self.kind,
            bad=1,
            max_inputs=self.max_inputs,
        )
        return self

    def predict_proba(self, X: Any) -> Floats:
        """NaN for a row that cannot be scored."""
        check_is_fitted(self)
        pds = self.model_.predict_pd(self._frame(X, reset=False))
        return np.column_stack([1 - pds, pds] if self._bad else [pds, 1 - pds])

    def decision_function(self, X: Any) -> Floats:
        first, second = self.predict_proba(X).T
        log_odds: Floats = np.log(second / first)
        return log_odds

    def predict(self, X: Any) -> Objects:
        """The likelier class."""
        second = self.predict_proba(X)[:, 1]
        if np.isnan(second).any():
            raise CreditcellError(
                f"Row {np.isnan(second).argmax()} cannot be scored: model_.score(X) says why."
            )
        classes: Objects = self.classes_[(second > 0.5) * 1]
        return classes

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        if not isinstance(X, pd.DataFrame):
            cells = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
            names = getattr(self, "feature_names_in_", [f"x{n}" for n in range(cells.shape[1])])
            return pd.DataFrame(cells, columns=names)
        validate_data(self, X, reset=reset, skip_check_array=True)
        named = hasattr(self, "feature_names_in_")
        return X if named else X.set_axis([f"x{n}" for n in range(X.shape[1])], axis=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
