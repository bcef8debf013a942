"""Scores and reasons from any form that gives log-odds."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from creditcell.arrays import Floats, Indices, Objects
from creditcell.forms.blend import Form
from creditcell.forms.features import Levels
from creditcell.frozen import require
from creditcell.inputs import CategoryInput, Input
from creditcell.points import EXACT, PointsScale
from creditcell.slots import Slots, cuts_at
from creditcell.values.cells import UNREADABLE

MOST_FEATURES = 20_000
MOST_CELLS = 30_000_000
_ROWS_AT_ONCE = 4096


def check_form(form: Form, inputs: Sequence[Input]) -> None:
    by_name, features = {input_.name: input_ for input_ in inputs}, form.features
    require({f.input for f in features} == set(by_name), "its features and its inputs differ")
    require(len(features) <= MOST_FEATURES, f"it has over {MOST_FEATURES:,} features")
    categories = {input_.name: set(input_.categories) for input_ in inputs}
    cuts: dict[str, set[float]] = {name: set() for name in by_name}
    for feature in features:
        input_ = by_name[feature.input]
        if isinstance(feature, Levels):
            suits = isinstance(input_, CategoryInput)
            suits &= categories[input_.name].issuperset(feature.categories)
        else:
            suits = not isinstance(input_, CategoryInput)
            cuts[input_.name].update(feature.cuts(input_))
        require(suits, f"a feature of {feature.input} does not suit that input")
    cells = sum(len(cuts[f.input]) + len(categories[f.input]) + 3 for f in features)
    require(cells <= MOST_CELLS, f"its features tell apart over {MOST_CELLS:,} cases in all")


def in_batches(work: Callable[[Floats], Floats], values: Floats) -> Floats:
    """Work on a few thousand borrowers at a time, so that memory stays flat."""
    if values.shape[1] <= _ROWS_AT_ONCE:
        return work(values)
    starts = range(0, values.shape[1], _ROWS_AT_ONCE)
    return np.concatenate([work(values[:, s : s + _ROWS_AT_ONCE]) for s in starts], axis=-1)


def reason_for(input_: Input, value: float) -> str:
    """The reason given to a borrower whom this value of an input costs points."""
    if np.isnan(value):
        words = "blank"
    elif isinstance(input_, CategoryInput):
        known = 0 <= value < len(input_.categories)
        words = input_.categories[int(value)] if known else "a rare or new value"
    elif value in input_.codes:
        words = f"code {input_.written(value)}"
    else:
        words = input_.written(input_.typical)
        if value < input_.typical:
            words = f"early (before {words})" if input_.dates else f"low (under {words})"
        elif value > input_.typical:
            words = f"late (after {words})" if input_.dates else f"high (over {words})"
    return f"{input_.label} is {words}"


class FormScorer:
    """Does for a form what `Lookup` does for a scorecard."""

    def __init__(self, form: Form, inputs: Sequence[Input], points: PointsScale) -> None:
        self._engine = form.engine(inputs)
        self._inputs, self._points = inputs, points
        self.average = points.offset - points.factor * self._engine.baseline

    def slots(self, values: Floats) -> Floats:
        """A form finds its own slots, so the values stand for them."""
        return values

    def total(self, values: Floats) -> Floats:
        log_odds = in_batches(self._engine.log_odds, values)
        log_odds[(values == UNREADABLE).any(axis=0)] = np.nan
        return self._points.offset - self._points.factor * log_odds

    def gains_at(self, values: Floats) -> Floats:
        gains = in_batches(self._engine.contributions, values) * -self._points.factor
        gains[values == UNREADABLE] = np.nan
        return gains

    @cached_property
    def _wording(self) -> tuple[Slots, Objects]:
        slots = Slots(
            [
                range(len(one.categories) + 1)
                if isinstance(one, CategoryInput)
                else cuts_at((), [one.typical, *one.codes])
                for one in self._inputs
            ]
        )
        reasons = [
            reason_for(input_, value)
            for place, input_ in enumerate(self._inputs)
            for value in slots.examples(place).tolist()
        ]
        return slots, np.array([*reasons, ""], dtype=object)

    def top_reasons(self, values: Floats, count: int) -> tuple[Objects, Indices]:
        slots, texts = self._wording
        found = slots.find(values)
        gains = np.ascontiguousarray(self.gains_at(values).round(EXACT).T)
        rows = np.arange(len(gains))
        top = np.empty((count, len(gains)), dtype=np.intp)
        for reason in top:
            costliest = gains.argmin(axis=1)
            reason[:] = np.where(gains[rows, costliest] < 0, found[costliest, rows], slots.count)
            gains[rows, costliest] = 0
        return texts, top
