"""Additive terms: the form of logistic regressions, splines and linear support vector machines."""

from collections.abc import Sequence

from creditcell.arrays import Floats
from creditcell.forms.engine import Engine
from creditcell.forms.features import Feature, Preparation, Source, require_moderate
from creditcell.frozen import Frozen, require


class Additive(Frozen, frozen=True, tag="additive", tag_field="form"):
    """The log-odds are the intercept plus one feature an input, each 0 for the average borrower."""

    intercept: float
    features: tuple[Feature, ...]

    def __post_init__(self) -> None:
        names = {feature.input for feature in self.features}
        require(len(names) == len(self.features), "an input has two additive terms")
        require_moderate([self.intercept], "the intercept")

    def engine(self, sources: Sequence[Source]) -> Engine:
        return _Sum(self, sources)


class _Sum:
    def __init__(self, form: Additive, sources: Sequence[Source]) -> None:
        self.baseline = form.intercept
        self._preparation = Preparation(form.features, sources)

    def log_odds(self, values: Floats) -> Floats:
        # A running sum adds in one order, whatever the number of rows.
        terms = self._preparation.apply(values)
        total: Floats = terms.cumsum(axis=0)[-1:].sum(axis=0) + self.baseline
        return total

    def contributions(self, values: Floats) -> Floats:
        return self._preparation.by_input(self._preparation.apply(values))
