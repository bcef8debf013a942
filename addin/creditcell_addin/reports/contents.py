"""Which sheets each report has, and what its summary shows."""

import datetime as dt
from typing import TYPE_CHECKING

import numpy as np

from creditcell.describe import facts
from creditcell.errors import CreditcellError
from creditcell.validation.fairness import Fairness
from creditcell.validation.findings import Assessment
from creditcell.validation.monitor import Monitoring
from creditcell.validation.performance import Performance
from creditcell.validation.sample import Sample
from creditcell.validation.validate import Validation
from creditcell.wording import counted, quoted
from creditcell_addin.reports import calibration, drift, making, pricing, ranking
from creditcell_addin.reports.edited_bins import bins_page
from creditcell_addin.reports.fairness import fairness_sheet
from creditcell_addin.reports.layout import Plot, Report
from creditcell_addin.reports.method import method_sheet
from creditcell_addin.reports.migration import migration_sheet
from creditcell_addin.reports.summary import Tile, fill_summary
from creditcell_addin.sheets.page import Page

if TYPE_CHECKING:
    from creditcell.validation.develop import Study


def pages_of(assessment: Assessment, source: str) -> list[Page]:
    if isinstance(assessment, Validation):
        return _validation(assessment, source)
    if isinstance(assessment, Monitoring):
        return _monitoring(assessment, source)
    # Imported here because it brings the training libraries with it.
    from creditcell.validation.develop import Study

    if not isinstance(assessment, Study):
        raise CreditcellError("A report needs what develop, validate or monitor returned.")
    return _development(assessment, source)


def _report(sample: Sample, source: str) -> Report:
    parts = sample.model.name, source, dt.date.today().isoformat()
    return Report("  ·  ".join(filter(None, parts)), sample.words)


def _facts(sample: Sample, fairness: Fairness, *first: tuple[str, str]) -> list[tuple[str, str]]:
    lines = list(first)
    if sample.weighted_by:
        lines.append(("Weights", f"each row counts as often as {quoted(sample.weighted_by)} says"))
    lines += [line for line in facts(sample.model) if line[0] != "Points"]
    scale = sample.results.scale
    if not sample.is_response:
        whose = "the model's own" if scale == sample.model.scale else "not the model's own"
        kind = "a policy" if scale.has_policy else "no policy"
        lines.append(
            ("Rating scale", f"{counted(len(scale.grades), 'grade')} with {kind}, {whose}")
        )
    if not fairness.attributes:
        lines.append(("Fairness", "not assessed: the data hold no protected column"))
    return lines


def _outcome_tiles(performance: Performance) -> list[Tile]:
    total = performance.total
    return [
        Tile("Borrowers", performance.rows, "#,##0"),
        Tile("Default rate", float(total.rate[0]), "0.00%"),
        Tile("Mean PD", float(total.pd[0]), "0.00%"),
        Tile("AUC", performance.auc, "0.000"),
        Tile("Gini", 2 * performance.auc - 1, "0.000"),
    ]


def _outcome_sheets(report: Report, sample: Sample, performance: Performance, note: str) -> None:
    model = sample.model
    before = None if note else model.development.quality
    cut_off = model.calibration.threshold if sample.is_response else None
    ranking.ranking_sheet(report, performance, note, before, cut_off)
    calibration.calibration_sheet(report, performance)
    if not sample.is_response:
        calibration.grades_sheet(report, performance)


def _lending_sheets(report: Report, sample: Sample, performance: Performance) -> None:
    if performance.ranking and not sample.is_response:
        pricing.cut_offs_sheet(report, performance, sample.model)
        pricing.master_scale_sheet(report, performance)


def _development(study: "Study", source: str) -> list[Page]:
    sample, performance, model = study.sample, study.performance, study.model
    report = _report(sample, source)
    assert performance.ranking and model.development.quality
    fill_summary(
        report.sheet("Summary", "Model development report"),
        study,
        [*_outcome_tiles(performance), Tile("KS", performance.ranking.ks, "0.000")],
        [ranking.roc_plot(report, performance.ranking), making.strength_plot(report, study.inputs)],
        _facts(sample, study.fairness),
    )
    making.data_sheet(report, model, source)
    making.inputs_sheet(report, study.inputs)
    making.model_sheet(report, model)
    note = f"Out of sample, by {model.development.quality.method}."
    _outcome_sheets(report, sample, performance, note)
    _lending_sheets(report, sample, performance)
    fairness_sheet(report, study.fairness)
    method_sheet(report, study)
    *pages, figures = report.pages()
    return [*pages, *bins_page(model, study.settings), figures]


def _validation(validation: Validation, source: str) -> list[Page]:
    sample, performance, moved = validation.sample, validation.performance, validation.drift
    report, periods = _report(sample, source), validation.periods
    rival = next(iter(validation.comparisons), None)
    first: Plot = (
        ranking.roc_plot(report, rival.ours if rival else performance.ranking, rival)
        if performance.ranking
        else drift.score_plot(report, moved)
    )
    outcomes = f"{counted(int(sample.wanted.sum()), 'row')} with an outcome {validation.outcome}"
    if unknown := int((~sample.wanted).sum()):
        outcomes += f"; {unknown:,} without one left out"
    fill_summary(
        report.sheet("Summary", "Model validation report"),
        validation,
        [*_outcome_tiles(performance), Tile("Score PSI", moved.score.psi, "0.000")],
        [first, calibration.calibration_plot(report, performance)],
        _facts(sample, validation.fairness, ("Validated on", outcomes)),
    )
    _outcome_sheets(report, sample, performance, "")
    calibration.breakdown_sheet(report, "Periods", [periods] if periods else [])
    calibration.breakdown_sheet(report, "Segments", validation.segments)
    ranking.challenger_sheet(report, validation.comparisons)
    drift.stability_sheet(report, moved, periods.grouping if periods else None)
    drift.input_drift_sheet(report, moved)
    _lending_sheets(report, sample, performance)
    fairness_sheet(report, validation.fairness)
    method_sheet(report, validation)
    return report.pages()


def _monitoring(monitoring: Monitoring, source: str) -> list[Page]:
    sample, moved = monitoring.sample, monitoring.drift
    report = _report(sample, source)
    tiles = [
        Tile("Borrowers", float(sample.weights.sum()), "#,##0"),
        Tile("Mean PD", float(np.average(sample.pds, weights=sample.weights)), "0.00%"),
        Tile("Mean PD in development", moved.mean_pd_before, "0.00%"),
        Tile("Score PSI", moved.score.psi, "0.000"),
        Tile("Highest input PSI", max(one.shift.psi for one in moved.inputs), "0.000"),
        Tile("Not scored", sample.unscored, "#,##0"),
    ]
    fill_summary(
        report.sheet("Summary", "Model monitoring report"),
        monitoring,
        tiles,
        [drift.score_plot(report, moved), drift.inputs_plot(report, moved)],
        _facts(sample, monitoring.fairness),
    )
    drift.stability_sheet(report, moved, monitoring.periods)
    drift.input_drift_sheet(report, moved)
    migration_sheet(report, monitoring.migration)
    fairness_sheet(report, monitoring.fairness)
    method_sheet(report, monitoring)
    return report.pages()
