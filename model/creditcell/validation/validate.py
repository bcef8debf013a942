"""Validating a model on outcomes that it has not seen."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec.structs import replace

from creditcell.development import Recalibration
from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.results import Results
from creditcell.table import Table, table_of
from creditcell.training.outcome import read_weights
from creditcell.training.settings import as_list
from creditcell.validation import checks
from creditcell.validation.calibration import shift_to
from creditcell.validation.challenger import Comparison, compare
from creditcell.validation.checks import FEWEST_DEFAULTS, Breakdown
from creditcell.validation.drift import Drift
from creditcell.validation.fairness import Fairness, assess_fairness
from creditcell.validation.findings import Assessment, Finding, Light
from creditcell.validation.groupings import column_named, periods_of, segments_of
from creditcell.validation.known_outcomes import read_known_outcomes
from creditcell.validation.performance import Performance
from creditcell.validation.sample import Sample
from creditcell.values.conventions import Conventions
from creditcell.values.numbers import DecimalMark
from creditcell.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Validation(Assessment):
    sample: Sample
    target: str
    performance: Performance
    drift: Drift
    periods: Breakdown | None
    segments: list[Breakdown]
    comparisons: list[Comparison]
    fairness: Fairness
    training_rows_found: float
    """About what share of the training rows are among these."""

    @cached_property
    def findings(self) -> list[Finding]:
        return list(self._findings())

    def _findings(self) -> Iterator[Finding]:
        yield self._judge_independence()
        words, before = self.sample.words, self.sample.model.development.quality
        yield checks.judge_ranking(self.performance, before).in_words(words)
        yield checks.judge_level(self.performance).in_words(words)
        yield checks.judge_calibration(self.performance).in_words(words)
        if not self.sample.is_response:
            yield checks.judge_grades(self.performance)
        if self.periods:
            yield checks.judge_breakdowns("Periods", [self.periods])
        if self.segments:
            yield checks.judge_breakdowns("Segments", self.segments)
        for number, comparison in enumerate(self.comparisons, 1):
            yield comparison.finding("Challenger" + f" {number}" * (len(self.comparisons) > 1))
        yield from self.drift.findings()
        yield self.sample.coverage()

    @cached_property
    def fairness_findings(self) -> list[Finding]:
        return list(self.fairness.findings())

    def _judge_independence(self) -> Finding:
        found, model = self.training_rows_found, self.sample.model
        rows = np.count_nonzero(self.sample.wanted)
        share = min(found * model.development.rows / rows, 1)
        flatter = "so the figures flatter the model: validate on rows that it has not seen"
        if found == 1 and rows == model.development.rows:
            light, words = Light.RED, f"These are the training rows, {flatter}"
        elif share >= 0.2 or found >= 0.5:
            light = Light.RED if share >= 0.5 else Light.AMBER
            words = f"Roughly {share:.0%} of these rows are training rows, {flatter}"
        elif self._tuned_to_these_rows():
            light, words = Light.AMBER, f"The model was recalibrated to these rows, {flatter}"
        else:
            light, words = Light.GREEN, "There is no sign that these are the training rows"
        return Finding("Independent data", light, f"{words}.")

    def _tuned_to_these_rows(self) -> bool:
        done = self.sample.model.calibration.recalibration
        same = done and (done.rows, done.defaults) == self._counts
        return bool(same and abs(self.performance.total.ratio[0] - 1) < 1e-4)

    @property
    def _counts(self) -> tuple[int, int]:
        return len(self.performance.bad), int(self.performance.bad.sum())

    def recalibrated(self) -> Model:
        """The model with all log-odds moved by one amount, so that it predicts these defaults."""
        model, performance = self.sample.model, self.performance
        if min(performance.defaults, performance.rows - performance.defaults) < FEWEST_DEFAULTS:
            raise CreditcellError(
                f"There are {counted(performance.defaults, 'default')} in "
                f"{counted(performance.rows, 'row')}: recalibrating takes at least "
                f"{FEWEST_DEFAULTS} good and {FEWEST_DEFAULTS} bad outcomes."
            )
        shift = shift_to(performance.total.rate[0], performance.pds, performance.weights)
        if earlier := model.calibration.recalibration:
            shift += earlier.shift
        done = Recalibration(dt.date.today(), *self._counts, round(shift, 9))
        return replace(model, calibration=replace(model.calibration, recalibration=done))


def validate(
    frame: "DataFrame",
    model: Model,
    target: str | None = None,
    *,
    decimal: DecimalMark | None = None,
    day_first: bool | None = None,
    **options: Any,
) -> Validation:
    """Judge a model on loans whose outcomes are known. `options` are those of `validate_table`."""
    table = table_of(frame, Conventions(decimal, day_first), model.conventions)
    return validate_table(table, model, target, **options)


def validate_table(
    table: Table,
    model: Model,
    target: str | None = None,
    *,
    bad: Any = None,
    good: Any = None,
    weights: Any = None,
    scale: RatingScale | None = None,
    period: str | None = None,
    segments: str | Sequence[str] = (),
    challengers: Model | str | Sequence[Model | str] = (),
    protected: str | Sequence[str] = (),
) -> Validation:
    """Each option is described in docs/reports.md."""
    target = model.development.target if target is None else str(target)
    outcomes = read_known_outcomes(table, target, model.development, bad, good)
    known = ~np.isnan(outcomes)
    counts = read_weights(table, weights, known)
    wanted = known & (counts > 0)
    if wanted.any() and counts[wanted].mean() < 1:  # Shares of a total, not counts of loans.
        counts = counts / counts[wanted].mean()
    sample = Sample(Results(model, table, scale), wanted, counts)
    used, baseline = sample.used, sample.baseline
    performance = Performance(
        sample.pds, outcomes[used], sample.weights, sample.results.scale, words=sample.words
    )
    tested = performance.pds, performance.bad
    return Validation(
        sample,
        table.headings[table.find(target)],
        performance,
        Drift(sample),
        Breakdown(periods_of(column_named(table, period)).of_rows(used), performance)
        if period
        else None,
        [
            Breakdown(segments_of(column_named(table, name)).of_rows(used), performance)
            for name in as_list(segments)
        ],
        [compare(sample, performance, one) for one in as_list(challengers)],
        assess_fairness(sample, sample.pds, tested, as_list(protected)),
        baseline.share_found_in(sample.all_values[:, wanted], outcomes[wanted]),
    )
