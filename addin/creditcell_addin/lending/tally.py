"""What a scoring run comes to, in counts that add up over parts of a file."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from creditcell.model import Model
from creditcell.ratings import DECISIONS
from creditcell.results import Results
from creditcell.wording import counted, percent, quoted


@dataclass(frozen=True)
class Tally:
    rows: int = 0
    unscored: int = 0
    noted: int = 0
    pd_sum: float = 0.0
    decisions: Counter[str] = field(default_factory=Counter)
    first_fault: str = ""

    @classmethod
    def of(cls, results: Results) -> "Tally":
        faults = results.notes[results.unscored]
        noted = np.count_nonzero(results.notes != "") - len(faults)
        decisions = Counter(results.decision.tolist() if results.scale.has_policy else ())
        total = float(np.nansum(results.pd))
        return cls(len(results.pd), len(faults), int(noted), total, decisions, "".join(faults[:1]))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.rows + other.rows,
            self.unscored + other.unscored,
            self.noted + other.noted,
            self.pd_sum + other.pd_sum,
            self.decisions + other.decisions,
            self.first_fault or other.first_fault,
        )

    def lines(self, model: Model, place: str = "") -> list[str]:
        """`place` ends the phrase "Scored 5 rows"."""
        scored, response = self.rows - self.unscored, model.development.response
        share = f"{scored:,} of " * bool(self.unscored) + counted(self.rows, "row")
        lines = [f"Scored {share}{place} with {quoted(model.name)} ({model.id})."]
        if scored:
            level = " (sample-level)" * (model.calibration.true_rate is None)
            what = "probability" if response else "PD"
            mean = f"Mean {what} {percent(self.pd_sum / scored)}{level}."
            counts = [f"{word} {self.decisions[word]:,}" for word in DECISIONS]
            lines.append(mean + f" {', '.join(counts)}." * (bool(self.decisions) and not response))
        return lines + self.doubts()

    def doubts(self) -> list[str]:
        lines = []
        if self.noted:
            lines.append(f"See Note for {counted(self.noted, 'row')} with values new to the model.")
        if self.unscored:
            lines.append(
                f"{counted(self.unscored, 'row')} could not be scored, as Note says. "
                f"The first: {self.first_fault.partition(': ')[2]}."
            )
        return lines
