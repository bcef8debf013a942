"""From a table of past loans to a model."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from threadpoolctl import ThreadpoolController

from creditcell.development import Calibration, Development, LeftOut
from creditcell.errors import CreditcellError
from creditcell.inputs import Input, NumberInput
from creditcell.model import Model
from creditcell.scorecard import Scorecard, Term
from creditcell.table import Table, table_of
from creditcell.training.fit import Fitted, fit
from creditcell.training.freezing import freeze
from creditcell.training.outcome import Outcome, read_outcome
from creditcell.training.screening import Screening, screen
from creditcell.training.settings import Settings
from creditcell.values.conventions import Conventions
from creditcell.values.numbers import DecimalMark
from creditcell.version import __version__
from creditcell.wording import listed

if TYPE_CHECKING:
    from pandas import DataFrame

_FEW_DEFAULTS = 100
# Finding the loaded libraries takes longer than a small fit, so it is done once.
_THREADS = ThreadpoolController()


def train(
    frame: "DataFrame",
    target: str,
    *,
    decimal: DecimalMark | None = None,
    day_first: bool | None = None,
    **settings: Any,
) -> Model:
    """Fit a model that predicts the `target` column from the others.

    `settings` are the fields of `Settings`, such as `bad`, `exclude` and `default_rate`.
    """
    table = table_of(frame, Conventions(decimal, day_first))
    return train_table(table, str(target), Settings(**settings))


def train_table(
    table: Table, target: str, settings: Settings, fitted_one: Callable[[], object] = lambda: None
) -> Model:
    """`fitted_one` is called after the fit on all rows, and after that on each fold."""
    outcome = read_outcome(table, target, settings)
    sample = outcome.bad, outcome.weights
    calibration = Calibration(
        round(float(np.average(outcome.bad, weights=outcome.weights)), 12),
        settings.default_rate,
        settings.definition,
        settings.horizon,
    )
    screening = screen(table, outcome, settings)
    columns = {one.column.name: one.column for one in screening.candidates}
    # One thread is as quick on matrices this small, and always adds in the same order.
    with _THREADS.limit(limits=1):
        fitted = fit(screening.candidates, *sample)
        inputs, card = freeze(fitted, outcome.weights, settings.points)
        if not inputs:
            raise _nothing_predicts(screening)
        fitted_one()
        quality = None
        if settings.folds:
            from creditcell.training.quality import cross_validate

            quality = cross_validate([*columns.values()], *sample, settings.folds, fitted_one)

    development = Development(
        date=dt.date.today(),
        software=f"creditcell {__version__}",
        target=table.headings[outcome.column],
        bad=outcome.bad_values,
        good=outcome.good_values,
        rows=len(outcome.bad),
        defaults=int(outcome.bad.sum()),
        rows_without_outcome=outcome.unknown,
        weighted=settings.weights is not None,
        quality=quality,
        left_out=(*screening.left_out, *_dropped(columns, fitted, inputs)),
        remarks=tuple(_remarks(screening, inputs, card, outcome)),
    )
    blanks = sum(np.isnan(columns[input_.name].values) for input_ in inputs)
    model = Model(
        name=settings.name or f"{development.target} scorecard",
        development=development,
        calibration=calibration,
        points=settings.points,
        conventions=table.conventions,
        inputs=inputs,
        most_blanks=int(np.max(blanks)),
        predictor=card,
        scale=settings.scale,
    )
    # Through plain data and back, so that the model in hand is the one that its file will give.
    return msgspec.convert(msgspec.to_builtins(model, enc_hook=np.generic.item), Model)


def _nothing_predicts(screening: Screening) -> CreditcellError:
    barred = [f"{one.column} ({one.cause})" for one in screening.left_out]
    aside = f" Left out beforehand: {listed(barred)}; see --allow." if barred else ""
    return CreditcellError(
        f"No column predicts the outcome better than chance: bring more rows or inputs.{aside}"
    )


def _dropped(names: Iterable[str], fitted: Fitted, inputs: tuple[Input, ...]) -> Iterator[LeftOut]:
    why = fitted.set_aside | {
        evidence.column.name: "no effect in the direction asked for"
        for evidence, _ in fitted.inputs
        if evidence.column.wishes.direction
    }
    kept = {input_.name for input_ in inputs}
    for name in names:
        if name not in kept:
            yield LeftOut(name, "weak", why.get(name, "no sign of an effect beyond the others'"))


def _remarks(
    screening: Screening, inputs: tuple[Input, ...], card: Scorecard, outcome: Outcome
) -> Iterator[str]:
    for evidence in screening.candidates:
        yield from screening.remarks[evidence.column.name]
    with_codes: dict[tuple[float, ...], list[str]] = {}
    for input_ in inputs:
        if isinstance(input_, NumberInput) and input_.codes:
            with_codes.setdefault(input_.codes, []).append(input_.name)
    for codes, names in with_codes.items():
        written = listed(f"{code:.15g}" for code in codes)
        yield f"Special codes with bins of their own (see --special): {written} in {listed(names)}."
    if against := [term.input for term in card.terms if _runs_against_own_risk(term)]:
        yield (
            f"Points run against the input's own default rates in {listed(against, len(against))}, "
            "as a correction to related inputs. Forbid that with --direction or --exclude."
        )
    if (defaults := outcome.weights @ outcome.bad) < _FEW_DEFAULTS:
        yield f"With only {defaults:,.0f} defaults the points are uncertain: mind the interval."


def _runs_against_own_risk(term: Term) -> bool:
    """Whether, over its ranges or categories, more points go with more defaults."""
    ordinary = term.bins[: len(term.edges) + 1] if term.edges else term.bins
    points, rows, defaults = np.array([(b.points, b.rows, b.defaults) for b in ordinary]).T
    return bool(points @ (defaults - rows * defaults.sum() / max(rows.sum(), 1)) > 1e-9)
