"""The model against another model, or against a score that the data already hold."""

import re
from dataclasses import dataclass, replace

import numpy as np

from creditcell.arrays import Floats
from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.results import Results
from creditcell.training.columns import Column
from creditcell.training.fine_bins import fine_bins
from creditcell.validation.findings import Finding, Light, chance, light_of
from creditcell.validation.groupings import column_named, natural_order
from creditcell.validation.migration import grade_places
from creditcell.validation.performance import Performance
from creditcell.validation.ranking import Difference, Ranking
from creditcell.validation.sample import MUCH_OVERLAP, Sample
from creditcell.wording import counted, figure, listed, quoted


@dataclass(frozen=True)
class Comparison:
    """Both rankings cover the same rows: those that have a PD and a value from the challenger."""

    name: str
    rows: float
    ours: Ranking
    theirs: Ranking
    remark: str
    has_seen_these_rows: bool

    @property
    def difference(self) -> Difference:
        return self.ours.against(self.theirs)

    def finding(self, check: str = "Challenger") -> Finding:
        gain, p = self.difference.gain, self.difference.p
        verb = "about as well as" if p >= 0.05 else "better than" if gain > 0 else "worse than"
        sentence = (
            f"The model ranks {verb} {self.name}: AUC {self.ours.auc:.3f} against "
            f"{self.theirs.auc:.3f} on the same {counted(self.rows, 'row')} (DeLong {chance(p)})."
        )
        if self.has_seen_these_rows:
            unfair = " The challenger was trained on these rows, which flatters it."
            return Finding(check, Light.GREY, sentence + unfair)
        return Finding(check, light_of(p, -gain, amber=0.01, red=0.05), sentence)


def compare(sample: Sample, performance: Performance, challenger: Model | str) -> Comparison:
    seen = False
    if isinstance(challenger, Model):
        rival = replace(sample, results=Results(challenger, sample.table))
        name, risks, remark = f"{challenger.name} ({challenger.id})", rival.results.pd, ""
        seen = rival.overlap(sample.used, performance.bad) >= MUCH_OVERLAP
    else:
        name, risks, remark = _score_column(sample, challenger)
    risks = risks[sample.used]
    both = np.isfinite(risks)
    shared = performance.of_rows(both)
    if not both.any() or not shared.ranking:
        raise CreditcellError(
            f"Too few good and bad rows have a value from {quoted(name)} to compare it with the "
            "model: it takes two of each."
        )
    theirs = Ranking(risks[both], shared.bad, shared.weights)
    if not isinstance(challenger, Model):
        way = "safer" if theirs.auc < 0.5 else "riskier"
        remark += sample.words(f"Higher values are taken as {way}.")
        if theirs.auc < 0.5:
            theirs = Ranking(-risks[both], shared.bad, shared.weights)
    return Comparison(name, shared.rows, shared.ranking, theirs, remark, seen)


def _score_column(sample: Sample, heading: str) -> tuple[str, Floats, str]:
    column = column_named(sample.table, heading)
    if column.kind == "category":
        return column.name, *_ranks(column, [grade.name for grade in sample.results.scale.grades])
    # A bureau's "no record" code is not its worst score, and would flatter the model.
    codes = fine_bins(column, np.ones(len(column.values))).codes
    remark = f"Rows with the code {listed(map(figure, codes), last='or')} are left out. "
    risks = np.where(np.isin(column.values, codes), np.nan, column.values)
    return column.name, risks, remark * bool(len(codes))


def _ranks(column: Column, grades: list[str]) -> tuple[Floats, str]:
    """Ratings go by our own scale if they are on it, or as they sort if they are like A1 to G5."""
    names = column.categories
    places = grade_places(names, grades)
    lettered = [name for name in names if re.fullmatch(r"[A-Za-z]\d*", name)]
    if len(lettered) > np.count_nonzero(places >= 0):
        grades = sorted(lettered, key=natural_order)
        places = grade_places(names, grades)
    filled = np.isfinite(column.values)
    ranks = np.full(len(filled), np.nan)
    ranks[filled] = np.where(places >= 0, places, np.nan)[column.values[filled].astype(int)]
    others = listed((quoted(name) for name, at in zip(names, places) if at < 0), 3, "or")
    if np.isfinite(ranks).sum() < 0.9 * filled.sum():
        raise CreditcellError(
            f"{quoted(column.name)} cannot be a challenger, since the order of values such as "
            f"{others} is not known: turn them into numbers."
        )
    remark = f"Its grades run from {grades[0]} to {grades[-1]}. "
    return ranks, remark + f"Rows with {others} are left out. " * bool(others)
