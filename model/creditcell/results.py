"""The one calculation behind every PD, score, rating, reason and note."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from creditcell.arrays import Floats, Indices, Mask, Objects
from creditcell.headings import find_columns
from creditcell.inputs import NumberInput, read_inputs
from creditcell.ratings import ON_THE_BOUND, RatingScale
from creditcell.table import Table
from creditcell.values.cells import UNREADABLE, Coded
from creditcell.wording import quoted

if TYPE_CHECKING:
    from creditcell.model import Model

REASONS = ("Reason 1", "Reason 2", "Reason 3", "Reason 4")
HEADINGS = ("PD", "Score", "Rating", *REASONS, "Note")
RESPONSE_HEADINGS = ("Probability", "Predicted", *REASONS, "Note")
POLICY_HEADINGS = ("Decision", "Rate", "Limit")

NO_PD = "No PD: "
NO_PROBABILITY = "No probability: "
CANNOT_BE_READ = " cannot be read in "
MOSTLY_BLANK = "most inputs are blank, starting with "
FIRST_BLANK = " is blank, which training never saw"


class Results:
    """A table's results. The PD is worked out at once, and the rest when it is asked for."""

    def __init__(self, model: "Model", table: Table, scale: RatingScale | None = None) -> None:
        self.model = model
        self.table = table
        self.scale = scale or model.scale
        self._columns = find_columns(model.input_names, table.headings)
        self._values = read_inputs(model.inputs, table, self._columns)
        slots: Any = model.scorer.slots(self._values)
        self._slots = slots
        self._too_blank: Mask = np.isnan(self._values).sum(axis=0) > blanks_allowed(model)
        self.score: Floats = model.scorer.total(self._slots) + model.adjustment
        self.score[self._too_blank] = np.nan
        self.pd: Floats = model.points.pd(self.score)

    @cached_property
    def unscored(self) -> Mask:
        return np.isnan(self.pd)

    @cached_property
    def _grades(self) -> Indices:
        return self.scale.places(self.pd)

    def _by_grade(self, field: str, missing: object) -> Coded:
        values = [getattr(grade, field) for grade in self.scale.grades]
        filled = [missing if value is None else value for value in [*values, None]]
        return Coded(np.array(filled, dtype=object if missing == "" else float), self._grades)

    @property
    def rating(self) -> Objects:
        ratings: Objects = self._by_grade("name", "")[:]
        return ratings

    @property
    def decision(self) -> Objects:
        """A borrower is approved only on values that training saw."""
        decisions: Objects = self._by_grade("decision", "")[:]
        decisions[(decisions == "Approve") & (self.notes != "")] = "Refer"
        return decisions

    @cached_property
    def _reasons(self) -> tuple[Objects, Indices]:
        texts, places = self.model.scorer.top_reasons(self._slots, len(REASONS))
        places[:, self.unscored] = len(texts) - 1
        return texts, places

    @property
    def reasons(self) -> Objects:
        """A row for each of the four reasons; empty text where there is none."""
        texts, places = self._reasons
        return texts.take(places)

    @property
    def points(self) -> Floats:
        """A row of points for each input. Only a scorecard has them."""
        points: Floats = self.model.lookup.points.take(self._slots)
        return points

    @property
    def gains(self) -> Floats:
        """For each input, the points above or below the average borrower's."""
        return self.model.scorer.gains_at(self._slots)

    @property
    def average_score(self) -> float:
        """The average borrower's score. With a row's gains it adds up to that row's score."""
        return self.model.scorer.average + self.model.adjustment

    @property
    def predicted(self) -> Objects:
        """For a response model, the outcome's value that each row is predicted to have."""
        made = self.model.development
        labels = np.array([made.good[0], made.bad[0], ""], dtype=object)
        reached = self.pd >= self.model.calibration.threshold * ON_THE_BOUND
        return labels.take(np.where(self.unscored, 2, reached))

    @property
    def bins(self) -> Indices:
        """For each input, the place of each row's bin. Only a scorecard has them."""
        bins: Indices = self.model.lookup.bins.take(self._slots)
        return bins

    @cached_property
    def _suspects(self) -> list[int]:
        return self.model.familiar.suspects(self._values)

    @cached_property
    def notes(self) -> Objects:
        notes = np.full(len(self.pd), "", dtype=object)
        for place in self._suspects:
            input_, values = self.model.inputs[place], self._values[place]
            doubts = [(input_.unfamiliar(values), input_.doubt)]
            if not input_.blanks_seen:
                doubts.append((np.isnan(values), input_.label + FIRST_BLANK))
            for rows, doubt in doubts:
                if np.count_nonzero(rows):
                    notes[rows] = [f"{note}; {doubt}" if note else doubt for note in notes[rows]]
        none = NO_PROBABILITY if self.model.development.response else NO_PD
        for row in np.flatnonzero(self.unscored).tolist():
            notes[row] = none + self._why_unscored(row)
        return notes

    def _why_unscored(self, row: int) -> str:
        values = self._values[:, row]
        unreadable = np.flatnonzero(values == UNREADABLE).tolist()
        if not unreadable:
            first_blank = self._columns[np.isnan(values).argmax()]
            return MOSTLY_BLANK + self.table.address(row, first_blank)
        return "; ".join(
            self.model.inputs[place].label
            + CANNOT_BE_READ
            + self.table.address(row, self._columns[place])
            + f" ({quoted(self.table.columns[self._columns[place]][row])})"
            for place in unreadable
        )

    @property
    def tally(self) -> Indices:
        """For each input, its filled cells and, in a second row, its unfamiliar ones."""
        tally = np.zeros((2, len(self._values)), dtype=np.intp)
        tally[0] = np.isfinite(self._values).sum(axis=1)
        for place in self._suspects:
            tally[1, place] = self.model.inputs[place].unfamiliar(self._values[place]).sum()
        return tally

    @property
    def warnings(self) -> list[str]:
        return warnings_of(self.model, self.tally, len(self.pd))

    def columns(self) -> dict[str, Objects]:
        """Every result column, by heading. A missing number is NaN, and missing text is empty."""
        return {heading: column[:] for heading, column in self.coded_columns().items()}

    def coded_columns(self) -> dict[str, Objects | Coded]:
        """The same columns, without spelling out each row's rating and reasons."""
        texts, places = self._reasons
        reasons = [Coded(texts, row) for row in places]
        values: list[Objects | Coded]
        if self.model.development.response:
            values = [self.pd, self.predicted, *reasons, self.notes]
        else:
            values = [self.pd, self.score, self._by_grade("name", ""), *reasons, self.notes]
            if self.scale.has_policy:
                terms = (self._by_grade(field, np.nan)[:] for field in ("rate", "limit"))
                values += [self.decision, *terms]
        return dict(zip(headings_of(self.model, self.scale), values))


def warnings_of(model: "Model", tally: Indices, rows: int) -> list[str]:
    """What looks wrong with a column as a whole. The tallies of a file's chunks can be added."""
    found = []
    for input_, filled, unfamiliar in zip(model.inputs, *tally.tolist()):
        if unfamiliar >= 3 and 2 * unfamiliar > filled:
            check = "units" if isinstance(input_, NumberInput) else "spelling and codes"
            found.append(
                f"In {unfamiliar:,} of {filled:,} rows, {input_.doubt}: check its {check}."
            )
        elif not filled and rows >= 10:
            found.append(f"{input_.label} has no value in any row: check that column.")
    return found


def headings_of(model: "Model", scale: RatingScale | None = None) -> tuple[str, ...]:
    """The headings that `Results.columns` gives."""
    if model.development.response:
        return RESPONSE_HEADINGS
    return HEADINGS + POLICY_HEADINGS * (scale or model.scale).has_policy


def blanks_allowed(model: "Model") -> int:
    """A row with more blank inputs is mostly blank, and blanker than any in training."""
    return max(model.most_blanks, len(model.inputs) // 2)
