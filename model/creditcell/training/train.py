"""From a table of past loans to a model."""

import datetime as dt
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from msgspec.structs import replace
from scipy.special import expit

from creditcell.arrays import Floats, Indices
from creditcell.development import Calibration, Development
from creditcell.errors import CreditcellError
from creditcell.inputs import NEW_CATEGORY, Input
from creditcell.model import Model, Predictor
from creditcell.ratings import DEFAULT_SCALE, RatingScale
from creditcell.table import Table, table_of
from creditcell.training.columns import Column
from creditcell.training.freezing import freeze, input_of
from creditcell.training.keys import borrowers_in, dates_in
from creditcell.training.kinds.learned import Learned
from creditcell.training.outcome import Outcome, read_outcome
from creditcell.training.quality import Plan, by_date, by_folds
from creditcell.training.remarks import left_out, remarks
from creditcell.training.sample import Sample, shuffled
from creditcell.training.screening import Screening, screen
from creditcell.training.selection import MOST_UNSCREENED
from creditcell.training.settings import Settings, as_options, settings_of
from creditcell.training.trials import run_trials
from creditcell.validation.baseline import baseline_of
from creditcell.values.conventions import Conventions
from creditcell.values.numbers import DecimalMark
from creditcell.version import __version__
from creditcell.wording import listed

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS_FOR_IMPORTANCE = 2000


@dataclass(frozen=True)
class Trained:
    model: Model
    outcome: Outcome
    held_out: Floats | None
    """For each row used, the sample-level PD from a fit that did not see it; NaN if none did."""


def train(
    frame: "DataFrame",
    target: str | None = None,
    *,
    decimal: DecimalMark | None = None,
    day_first: bool | None = None,
    **settings: Any,
) -> Model:
    """Fit a model that predicts the `target` column from the others.

    `settings` are the fields of `Settings`, such as `kind`, `bad`, `exclude` and `default_rate`.
    With `payments`, the outcome is worked out from those columns and needs no `target`.
    """
    table = table_of(frame, Conventions(decimal, day_first))
    return train_table(table, None if target is None else str(target), settings_of(settings))


def train_table(
    table: Table,
    target: str | None,
    settings: Settings,
    fitted_one: Callable[[], object] = lambda: None,
) -> Model:
    """`fitted_one` is called after each of `settings.fits` fits."""
    return training(table, target, settings, fitted_one).model


def training(
    table: Table,
    target: str | None,
    settings: Settings,
    fitted_one: Callable[[], object] = lambda: None,
) -> Trained:
    outcome = read_outcome(table, target, settings)
    calibration = Calibration(
        round(float(np.average(outcome.bad, weights=outcome.weights)), 12),
        settings.default_rate,
        settings.definition,
        settings.horizon,
        cut_off=settings.cut_off,
    )
    screening = screen(table, outcome, settings)
    if not screening.candidates:
        raise _nothing_predicts(screening)
    whole, mixed, went, plan = _samples(table, screening, outcome, settings)
    trials = run_trials(whole, mixed, plan, settings, fitted_one)
    selection, learned = trials.made.selection, trials.made.fits[trials.kind]
    inputs, predictor, importance = _frozen(learned, mixed, settings)
    if not inputs:
        raise _nothing_predicts(screening)

    development = Development(
        date=dt.date.today(),
        software=f"creditcell {__version__}",
        target=outcome.heading,
        bad=outcome.bad_values,
        good=outcome.good_values,
        rows=len(outcome.bad),
        defaults=int(outcome.bad.sum()),
        rows_without_outcome=outcome.unknown,
        weighted=settings.weights is not None,
        quality=trials.held_out.quality(plan) if trials.held_out else None,
        left_out=tuple(left_out(screening, selection, learned, inputs)),
        remarks=tuple(remarks(screening, selection, learned, predictor, inputs, outcome, settings)),
        kind=trials.kind,
        response=settings.response,
        derivation=outcome.derivation,
        importance=importance,
        added_back=tuple(one.name for one in inputs if one.name in selection.added_back),
        leaderboard=trials.leaderboard,
        coefficients=learned.coefficients,
        settings=tuple(as_options(settings)),
        versions=_versions(trials.kind),
    )
    held_out = trials.held_out.log_odds[went] if trials.held_out else None
    columns = {one.column.name: one.column for one in screening.candidates}
    values = np.array([_as_scored(columns[input_.name], input_) for input_ in inputs])
    model = Model(
        name=settings.name or f"{development.target} {trials.kind}",
        development=development,
        calibration=calibration,
        points=settings.points,
        conventions=table.conventions,
        inputs=inputs,
        most_blanks=int(np.isnan(values).sum(axis=0).max()),
        predictor=predictor,
        scale=_scale(settings, held_out, outcome, calibration.shift),
    )
    typical = None if learned.out_of_fold is None else learned.out_of_fold[went]
    model = _with_baseline(model, values, outcome, held_out, typical)
    # Through plain data and back, so that the model in hand is the one that its file will give.
    model = msgspec.convert(msgspec.to_builtins(model, enc_hook=np.generic.item), Model)
    return Trained(model, outcome, None if held_out is None else expit(held_out))


def _samples(
    table: Table, screening: Screening, outcome: Outcome, settings: Settings
) -> tuple[Sample, Sample, Indices, Plan]:
    """The rows to fit; the same rows shuffled, and where each went; and how to hold some out."""
    keys = []
    borrowers = None
    if settings.borrower:
        keys.append(borrowers_in(table, settings.borrower)[outcome.used])
        borrowers = keys[0].astype(np.intp)
    if settings.date:
        dates, written_as_dates = dates_in(table, settings.date, outcome.used)
        keys.append(dates[outcome.used])
    as_given = Sample(screening.candidates, outcome.bad, outcome.weights, borrowers=borrowers)
    # A scorecard's own fit draws nothing at random, so it takes the rows as they come.
    is_plain = settings.kind == "scorecard" and len(as_given.pool) <= MOST_UNSCREENED
    is_plain &= settings.max_inputs is settings.rebalance is None
    if is_plain and not settings.folds:
        return as_given, as_given, np.arange(len(as_given)), Plan([], "")
    mixed, went = shuffled(as_given, keys)
    if settings.date and settings.folds:
        plan = by_date(mixed, mixed.in_pool(keys[-1]), written_as_dates)
    else:
        plan = by_folds(mixed, settings.folds)
    return as_given if is_plain else mixed, mixed, went, plan


def _frozen(
    learned: Learned, sample: Sample, settings: Settings
) -> tuple[tuple[Input, ...], Predictor, tuple[float, ...]]:
    """The inputs, strongest first; the predictor; and each input's average effect in points."""
    if learned.card:
        return freeze(learned.card, settings.points)
    used = sample.only({feature.input for feature in learned.form.features})
    if not used.pool:
        return (), learned.form, ()
    effects = learned.effects(used.thinned(_ROWS_FOR_IMPORTANCE))
    sizes = {name: round(size * settings.points.factor, 4) for name, size in effects.items()}
    ranked = sorted(used.pool, key=lambda one: -sizes[one.column.name])
    inputs = tuple(input_of(one, len(ranked)) for one in ranked)
    return inputs, learned.form, tuple(sizes[input_.name] for input_ in inputs)


def _scale(
    settings: Settings, held_out: Floats | None, outcome: Outcome, shift: float
) -> RatingScale:
    if isinstance(settings.scale, RatingScale):
        return settings.scale
    if held_out is None:
        raise CreditcellError("The rows are too few to fit a rating scale: leave out --scale.")
    from creditcell.validation.master_scale import fit_scale
    from creditcell.validation.performance import Performance

    held = ~np.isnan(held_out)
    judged = expit(held_out[held]), outcome.bad[held], outcome.weights[held]
    return fit_scale(Performance(*judged, DEFAULT_SCALE, shift))


def _as_scored(column: Column, input_: Input) -> Floats:
    """A column's values as scoring will read them: an input may list fewer categories."""
    if column.kind != "category":
        return column.values
    place_of = {name: place for place, name in enumerate(input_.categories)}
    places = np.array([place_of.get(name, NEW_CATEGORY) for name in column.categories], dtype=float)
    values, filled = column.values.copy(), np.isfinite(column.values)
    values[filled] = places[values[filled].astype(np.intp)]
    return values


def _with_baseline(
    model: Model, values: Floats, outcome: Outcome, held_out: Floats | None, typical: Floats | None
) -> Model:
    """`typical` log-odds, if there are any, stand in for the model's own on its training rows."""

    def points(log_odds: Floats) -> Floats:
        return model.points.offset - model.points.factor * log_odds

    scorer: Any = model.scorer
    scores = scorer.total(scorer.slots(values)) if typical is None else points(typical)
    unseen = None if held_out is None or np.isnan(held_out).any() else points(held_out)
    baseline = baseline_of(model.inputs, values, outcome.bad, outcome.weights, scores, unseen)
    return replace(model, development=replace(model.development, baseline=baseline))


def _versions(kind: str) -> tuple[str, ...]:
    libraries = {"numpy": "numpy", "scipy": "scipy"}
    if kind != "scorecard":
        libraries["sklearn"] = "scikit-learn"
    if kind == "logistic":
        libraries["statsmodels"] = "statsmodels"
    return tuple(f"{name} {sys.modules[module].__version__}" for module, name in libraries.items())


def _nothing_predicts(screening: Screening) -> CreditcellError:
    barred = [f"{one.column} ({one.cause})" for one in screening.left_out]
    aside = f" Left out beforehand: {listed(barred)}; see --allow." if barred else ""
    return CreditcellError(
        f"No column predicts the outcome better than chance: bring more rows or inputs.{aside}"
    )
