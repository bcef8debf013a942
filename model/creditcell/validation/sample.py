"""The rows that a report judges: those with a PD and, where it needs one, an outcome."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from creditcell.arrays import Floats, Mask
from creditcell.errors import CreditcellError
from creditcell.headings import find_columns, heading_key
from creditcell.inputs import read_inputs
from creditcell.model import Model
from creditcell.results import Results
from creditcell.table import Table
from creditcell.training.outcome import read_weights
from creditcell.validation.baseline import Baseline
from creditcell.validation.findings import Finding, Light
from creditcell.validation.words import Words, words_for
from creditcell.wording import counted, percent

MUCH_OVERLAP = 0.2


@dataclass(frozen=True)
class Sample:
    results: Results
    wanted: Mask
    """The table's rows that would be judged if all had a PD."""
    all_weights: Floats
    weighted_by: str | None = None
    """The column of weights, if there is one."""

    def __post_init__(self) -> None:
        if not self.wanted.any():
            raise CreditcellError("There are no rows to report on.")
        if not self.used.any():
            raise CreditcellError(f"No row can be scored. {self._first_note}.")

    @property
    def model(self) -> Model:
        return self.results.model

    @property
    def table(self) -> Table:
        return self.results.table

    @property
    def is_response(self) -> bool:
        return self.model.development.response

    @property
    def words(self) -> Words:
        return words_for(self.is_response)

    @property
    def baseline(self) -> Baseline:
        baseline = self.model.development.baseline
        if not baseline:
            raise CreditcellError(
                f"{self.model.name} holds no record of its training rows to compare with: "
                "train it again."
            )
        return baseline

    @cached_property
    def used(self) -> Mask:
        return self.wanted & ~self.results.unscored

    @cached_property
    def pds(self) -> Floats:
        return self.results.pd[self.used]

    @cached_property
    def weights(self) -> Floats:
        return self.all_weights[self.used]

    @cached_property
    def all_values(self) -> Floats:
        """A row for each input, over all the table's rows."""
        columns = find_columns(self.model.input_names, self.table.headings)
        return read_inputs(self.model.inputs, self.table, columns)

    @cached_property
    def values(self) -> Floats:
        return self.all_values[:, self.used]

    @property
    def unscored(self) -> int:
        return int(np.count_nonzero(self.wanted & self.results.unscored))

    @property
    def _first_note(self) -> str:
        row = int((self.wanted & self.results.unscored).argmax())
        return f"The first note reads: {self.results.notes[row]}"

    def overlap(self, rows: Mask, bad: Floats) -> float:
        """About what share of these rows the model was trained on; 1 only if they are the same."""
        made = self.model.development
        found = made.baseline.share_found_in(self.all_values[:, rows], bad) if made.baseline else 0
        return (
            1.0 if found == 1 and len(bad) == made.rows else min(found * made.rows / len(bad), 0.99)
        )

    def coverage(self) -> Finding:
        rows = int(self.wanted.sum())
        if not self.unscored:
            return Finding("Coverage", Light.GREEN, "Every row could be scored.")
        share = self.unscored / rows
        light = Light.RED if share > 0.1 else Light.AMBER if share > 0.02 else Light.GREEN
        return Finding(
            "Coverage",
            light,
            f"{counted(self.unscored, 'row')} ({percent(share)}) could not be scored. "
            f"{self._first_note}.",
        )


def sample_of(results: Results, rows: Mask, weights: Any) -> Sample:
    """Without `weights`, the column that weighted the training rows is used, if it is there."""
    table, column = results.table, dict(results.model.development.settings).get("--weights")
    if weights is None and column and heading_key(column) in map(heading_key, table.headings):
        weights = column
    counts = read_weights(table, weights, rows)
    wanted = rows & (counts > 0)
    if wanted.any() and counts[wanted].mean() < 1:  # Shares of a total, not counts of loans.
        counts = counts / counts[wanted].mean()
    return Sample(results, wanted, counts, weights if isinstance(weights, str) else None)


def require_model(model: object) -> None:
    if not isinstance(model, Model):
        raise CreditcellError(
            f"Expected a model from train or load after the data, not {type(model).__name__}."
        )
