"""A new model with the evidence on which it can be signed off."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.results import Results
from creditcell.table import Table, table_of
from creditcell.training.settings import Settings, as_list, settings_of
from creditcell.training.train import Trained, training
from creditcell.validation import checks
from creditcell.validation.fairness import Fairness, assess_fairness
from creditcell.validation.findings import Assessment, Finding, Light
from creditcell.validation.input_bins import InputBins, input_bins
from creditcell.validation.performance import Performance
from creditcell.validation.sample import Sample
from creditcell.values.conventions import Conventions
from creditcell.values.numbers import DecimalMark
from creditcell.wording import counted, listed, percent

if TYPE_CHECKING:
    from pandas import DataFrame

_ENOUGH_DEFAULTS = 100
_DEFAULTS_AN_INPUT = 10


@dataclass(frozen=True, repr=False)
class Study(Assessment):
    sample: Sample
    performance: Performance
    """Of each row's PD from a fit that did not see it."""
    inputs: list[InputBins]
    fairness: Fairness
    settings: Settings

    @property
    def model(self) -> Model:
        return self.sample.model

    @cached_property
    def findings(self) -> list[Finding]:
        return list(self._findings())

    @cached_property
    def fairness_findings(self) -> list[Finding]:
        return list(self.fairness.findings())

    def _findings(self) -> Iterator[Finding]:
        yield self._judge_size()
        yield checks.judge_ranking(self.performance, None).in_words(self.sample.words)
        yield checks.judge_calibration(self.performance).in_words(self.sample.words)
        if not self.sample.is_response:
            yield checks.judge_grades(self.performance)
            yield self._judge_meaning()
        yield self.sample.coverage()

    def _judge_size(self) -> Finding:
        made, inputs = self.model.development, len(self.model.inputs)
        defaults = self.inputs[0].defaults.sum()
        fewer = min(defaults, self.inputs[0].rows.sum() - defaults)
        needed = max(_ENOUGH_DEFAULTS, _DEFAULTS_AN_INPUT * inputs)
        has = f"{counted(made.defaults, made.event)} in {counted(made.rows, 'row')}"
        if fewer >= needed:
            return Finding(
                "Sample size", Light.GREEN, f"{has} suffice for {counted(inputs, 'input')}."
            )
        return Finding(
            "Sample size",
            Light.AMBER,
            f"{has} are few for {counted(inputs, 'input')}: {needed:,} of each outcome would be "
            "safer.",
        )

    def _judge_meaning(self) -> Finding:
        stated = self.model.calibration
        parts = {
            "default definition": stated.definition,
            "horizon": stated.horizon,
            "true default rate": stated.true_rate,
        }
        if missing := [name for name, value in parts.items() if value is None]:
            level = f" PDs average the sample's {percent(stated.sample_rate)}."
            sentence = f"Not stated: {listed(missing)}.{level * (stated.true_rate is None)}"
            return Finding("Meaning of the PD", Light.GREY, sentence)
        sentence = "The default definition, the horizon and the true default rate are stated."
        return Finding("Meaning of the PD", Light.GREEN, sentence)


def develop(
    frame: "DataFrame",
    target: str | None = None,
    *,
    decimal: DecimalMark | None = None,
    day_first: bool | None = None,
    protected: str | Sequence[str] = (),
    **settings: Any,
) -> Study:
    """Train as `train` does, and keep the evidence. The model is the result's `model`."""
    table = table_of(frame, Conventions(decimal, day_first))
    asked = settings_of(settings)
    trained = training(table, None if target is None else str(target), asked)
    return study_of(trained, table, asked, as_list(protected))


def study_of(
    trained: Trained, table: Table, settings: Settings, protected: Sequence[str] = ()
) -> Study:
    model, outcome = trained.model, trained.outcome
    if trained.held_out is None:
        raise CreditcellError(
            "A development report needs held-out rows: use 2 folds or more, on a row for each loan."
        )
    weights, bad, held_out = np.zeros(len(table)), *np.full((2, len(table)), np.nan)
    for whole, part in zip(
        (weights, bad, held_out), (outcome.weights, outcome.bad, trained.held_out)
    ):
        whole[outcome.used] = part
    sample = Sample(Results(model, table), outcome.used, weights)

    def performance_on(rows: Any) -> Performance:
        pds, shift = held_out[rows].round(12), model.calibration.shift
        return Performance(pds, bad[rows], weights[rows], model.scale, shift, sample.words)

    judged = Sample(sample.results, np.isfinite(held_out), weights)
    scored = performance_on(judged.used)
    return Study(
        sample,
        performance_on(judged.wanted),
        list(input_bins(sample, bad[sample.used])),
        assess_fairness(judged, scored.population_pds, (scored.pds, scored.bad), protected),
        settings,
    )
