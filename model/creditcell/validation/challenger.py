"""The model against another model, or against a score that the data already hold."""

from dataclasses import dataclass

import numpy as np

from creditcell.arrays import Floats
from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.results import Results
from creditcell.training.fine_bins import fine_bins
from creditcell.validation.findings import Finding, chance, light_of
from creditcell.validation.groupings import column_named
from creditcell.validation.migration import grade_places
from creditcell.validation.performance import Performance
from creditcell.validation.ranking import Difference, Ranking
from creditcell.validation.sample import Sample
from creditcell.wording import counted, figure, listed, quoted


@dataclass(frozen=True)
class Comparison:
    """Both rankings cover the same rows: those that have a PD and a value from the challenger."""

    name: str
    rows: float
    ours: Ranking
    theirs: Ranking
    remark: str

    @property
    def difference(self) -> Difference:
        return self.ours.against(self.theirs)

    def finding(self, check: str = "Challenger") -> Finding:
        gain, p = self.difference.gain, self.difference.p
        verb = "about as well as" if p >= 0.05 else "better than" if gain > 0 else "worse than"
        return Finding(
            check,
            light_of(p, -gain, amber=0.01, red=0.05),
            f"The model ranks {verb} {self.name}: AUC {self.ours.auc:.3f} against "
            f"{self.theirs.auc:.3f} on the same {counted(self.rows, 'row')} (DeLong {chance(p)}).",
        )


def compare(sample: Sample, performance: Performance, challenger: Model | str) -> Comparison:
    if isinstance(challenger, Model):
        name, remark = f"{challenger.name} ({challenger.id})", ""
        risks, any_way_up = Results(challenger, sample.table).pd, False
    else:
        name, risks, remark = _score_column(sample, challenger)
        any_way_up = True
    risks = risks[sample.used]
    both = np.isfinite(risks)
    shared = performance.of_rows(both)
    if not both.any() or not shared.ranking:
        raise CreditcellError(
            f"Too few good and bad rows have a value from {quoted(name)} to compare it with the "
            "model: it takes two of each."
        )
    theirs = Ranking(risks[both], shared.bad, shared.weights)
    if any_way_up:
        remark += f"Higher values are taken as {'safer' if theirs.auc < 0.5 else 'riskier'}."
        if theirs.auc < 0.5:
            theirs = Ranking(-risks[both], shared.bad, shared.weights)
    return Comparison(name, shared.rows, shared.ranking, theirs, remark)


def _score_column(sample: Sample, heading: str) -> tuple[str, Floats, str]:
    column = column_named(sample.table, heading)
    if column.kind == "category":
        grades = [grade.name for grade in sample.results.scale.grades]
        places = grade_places(sample.table.columns[sample.table.find(heading)], grades)
        if 2 * np.count_nonzero(places >= 0) < np.count_nonzero(np.isfinite(column.values)):
            raise CreditcellError(
                f"{quoted(column.name)} holds neither numbers nor the scale's grades, so it "
                "cannot be a challenger."
            )
        return column.name, np.where(places >= 0, places, np.nan), ""
    # A bureau's "no record" code is not its worst score, and would flatter the model.
    codes = fine_bins(column, np.ones(len(column.values))).codes
    remark = f"Rows with the code {listed(map(figure, codes), last='or')} are left out. "
    risks = np.where(np.isin(column.values, codes), np.nan, column.values)
    return column.name, risks, remark * bool(len(codes))
