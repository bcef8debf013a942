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
from creditcell.training.settings import as_list
from creditcell.validation import checks
from creditcell.validation.calibration import shift_to
from creditcell.validation.challenger import Comparison, compare
from creditcell.validation.checks import FEWEST_DEFAULTS, Breakdown
from creditcell.validation.drift import Drift
from creditcell.validation.fairness import Fairness, assess_fairness
from creditcell.validation.findings import Assessment, Finding, Light
from creditcell.validation.groupings import column_named, periods_of, segments_of
from creditcell.validation.known_outcomes import derive_outcomes, read_known_outcomes
from creditcell.validation.performance import Performance
from creditcell.validation.sample import MUCH_OVERLAP, Sample, require_model, sample_of
from creditcell.values.conventions import Conventions
from creditcell.values.numbers import DecimalMark
from creditcell.wording import counted, quoted

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False)
class Validation(Assessment):
    sample: Sample
    outcome: str
    """Where the outcomes came from, in words."""
    performance: Performance
    drift: Drift
    periods: Breakdown | None
    segments: list[Breakdown]
    comparisons: list[Comparison]
    fairness: Fairness
    overlap: float
    """About what share of these rows the model was trained on."""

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
        share = self.overlap
        flatter = "so the figures flatter the model: validate on rows that it has not seen"
        if share == 1:
            light, words = Light.RED, f"These are the training rows, {flatter}"
        elif share >= MUCH_OVERLAP:
            light = Light.RED if share >= 0.5 else Light.AMBER
            words = f"Roughly {round(share, 1):.0%} of these rows are training rows, {flatter}"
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

    @property
    def needs_recalibrating(self) -> bool:
        """Whether the PDs' level is off, and the outcomes are enough to set it by."""
        return self._enough and checks.judge_level(self.performance).light > Light.GREEN

    @property
    def _enough(self) -> bool:
        rows, defaults = self.performance.rows, self.performance.defaults
        return min(defaults, rows - defaults) >= FEWEST_DEFAULTS

    def recalibrated(self) -> Model:
        """The model with all log-odds moved by one amount, so that it predicts these defaults."""
        model, performance = self.sample.model, self.performance
        if not self._enough:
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
    require_model(model)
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
    made = model.development
    if target is None and made.derivation:
        outcomes, source = derive_outcomes(table, made), "from their payment status"
    else:
        target = made.target if target is None else str(target)
        outcomes = read_known_outcomes(table, target, made, bad, good)
        source = f"in {quoted(table.headings[table.find(target)])}"
    sample = sample_of(Results(model, table, scale), ~np.isnan(outcomes), weights)
    used, wanted = sample.used, sample.wanted
    overlap = sample.overlap(wanted, outcomes[wanted])
    performance = Performance(
        sample.pds,
        outcomes[used],
        sample.weights,
        sample.results.scale,
        words=sample.words,
        in_sample=overlap == 1,
    )
    tested = performance.pds, performance.bad
    return Validation(
        sample,
        source,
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
        overlap,
    )
