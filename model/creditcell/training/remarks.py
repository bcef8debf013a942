"""What an analyst should know about a new model, and why each column is not in it."""

from collections.abc import Iterator

import numpy as np

from creditcell.development import LeftOut
from creditcell.inputs import Input, NumberInput
from creditcell.model import Predictor
from creditcell.scorecard import Scorecard, Term
from creditcell.training.kinds.learned import Learned
from creditcell.training.outcome import Outcome
from creditcell.training.screening import Screening
from creditcell.training.selection import Selection
from creditcell.training.settings import Settings
from creditcell.wording import counted, figure, listed

_FEW_DEFAULTS = 100


def left_out(
    screening: Screening, selection: Selection, learned: Learned, inputs: tuple[Input, ...]
) -> Iterator[LeftOut]:
    yield from screening.left_out
    why = learned.set_aside | {
        evidence.column.name: "no effect in the direction asked for"
        for evidence, _ in (learned.card.inputs if learned.card else ())
        if evidence.column.wishes.direction
    }
    kept = {input_.name for input_ in inputs}
    for evidence in screening.candidates:
        if (name := evidence.column.name) not in kept:
            weak = LeftOut(name, "weak", why.get(name, "no sign of an effect beyond the others'"))
            yield selection.dropped.get(name, weak)


def remarks(
    screening: Screening,
    selection: Selection,
    learned: Learned,
    predictor: Predictor,
    inputs: tuple[Input, ...],
    outcome: Outcome,
    settings: Settings,
) -> Iterator[str]:
    for evidence in screening.candidates:
        if evidence.column.name not in selection.dropped:
            yield from screening.remarks[evidence.column.name]
    with_codes: dict[tuple[float, ...], list[str]] = {}
    for input_ in inputs:
        if isinstance(input_, NumberInput) and input_.codes:
            with_codes.setdefault(input_.codes, []).append(input_.name)
    for codes, names in with_codes.items():
        written = listed(f"{code:.15g}" for code in codes)
        yield f"Special codes with bins of their own (see --special): {written} in {listed(names)}."

    if isinstance(predictor, Scorecard):
        what, cure = "Points run", "Forbid that with --direction or --exclude"
        against = [term.input for term in predictor.terms if _runs_against_own_risk(term)]
    else:
        what, cure = "The term runs", "Forbid that with --exclude"
        against = learned.against_own_risk(screening.candidates)
    if against:
        yield (
            f"{what} against the input's own default rates in {listed(against, len(against))}, "
            f"as a correction to related inputs. {cure}."
        )
    event = "response" if settings.response else "default"
    if outcome.doubtful:
        yield (
            f"Of the bad accounts, {outcome.doubtful:,} have no status at the window's end. If "
            "they are young, they inflate the default rate: name the opening date with --date."
        )
    if settings.rebalance:
        yield (
            f"Fitted to at most {figure(settings.rebalance)} other rows for each {event}, and then "
            f"corrected to the {event} rate of all the rows."
        )
    if (events := float(outcome.weights @ outcome.bad)) < _FEW_DEFAULTS:
        yield f"With only {counted(events, event)} the model is uncertain: mind the interval."


def _runs_against_own_risk(term: Term) -> bool:
    """Whether, over its ranges or categories, more points go with more defaults."""
    ordinary = term.bins[: len(term.edges) + 1] if term.edges else term.bins
    points, rows, defaults = np.array([(b.points, b.rows, b.defaults) for b in ordinary]).T
    return bool(points @ (defaults - rows * defaults.sum() / max(rows.sum(), 1)) > 1e-9)
