"""The result columns as SQL: from the inputs to the score, and from there to the rest."""

from collections.abc import Sequence

import numpy as np

from creditcell.model import Model
from creditcell.points import PointsScale
from creditcell.ratings import ON_THE_BOUND, RatingScale
from creditcell.results import FIRST_BLANK, NO_PD, NO_PROBABILITY, blanks_allowed
from creditcell.scorecard import Scorecard
from creditcell.sql.clauses import Step, case, joined, total
from creditcell.sql.dialects import Dialect
from creditcell.sql.forms import Translation
from creditcell.sql.reading import Column


def working_steps(model: Model, dialect: Dialect, sources: Sequence[str]) -> list[Step]:
    """Ends with the columns cc_score, cc_pd, cc_fault and cc_doubts."""
    columns = [Column(one, f"cc_input_{n}", dialect) for n, one in enumerate(model.inputs, 1)]
    translation = Translation(dialect, {column.input.name: column for column in columns})
    offset, factor = map(dialect.number, (model.points.offset, model.points.factor))
    if isinstance(model.predictor, Scorecard):
        score = translation.points(model.predictor)
    else:
        score = f"{offset} - {factor} * {translation.log_odds(model.predictor)}"
    if model.adjustment:
        score += f" + {dialect.number(model.adjustment)}"
    odds = f"EXP(GREATEST(LEAST((cc_total - {offset}) / {factor}, 700), -700))"
    return [
        {column.name: column.read(source) for column, source in zip(columns, sources)},
        *translation.steps,
        {
            "cc_total": score,
            "cc_fault": _fault(model, columns, dialect),
            "cc_doubts": _doubts(columns, dialect),
        },
        {
            "cc_score": "CASE WHEN cc_fault IS NULL THEN cc_total END",
            "cc_pd": f"CASE WHEN cc_fault IS NULL THEN 1 / (1 + {odds}) END",
        },
    ]


def result_columns(model: Model, scale: RatingScale, dialect: Dialect) -> dict[str, str]:
    note = "COALESCE(cc_fault, NULLIF(cc_doubts, ''))"
    made, text, number = model.development, dialect.text, dialect.number
    if made.response:
        threshold = number(model.calibration.threshold * ON_THE_BOUND)
        sides = (f"cc_pd >= {threshold}", made.bad[0]), (f"cc_pd < {threshold}", made.good[0])
        predicted = case([(side, text(label)) for side, label in sides], "NULL")
        return {"Probability": "cc_pd", "Predicted": predicted, "Note": note}

    floors = [f"cc_score >= {number(floor)}" for floor in _lowest_scores(model.points, scale)]
    floors.append("cc_score IS NOT NULL")

    def by_grade(values: Sequence[str]) -> str:
        return case(zip(floors, values), "NULL")

    rating = by_grade([text(grade.name) for grade in scale.grades])
    results = {"PD": "cc_pd", "Score": "cc_score", "Rating": rating, "Note": note}
    if scale.has_policy:
        approve = "CASE WHEN cc_doubts = '' THEN 'Approve' ELSE 'Refer' END"
        decisions = [str(grade.decision) for grade in scale.grades]
        results["Decision"] = by_grade([approve if d == "Approve" else text(d) for d in decisions])
        for heading in ("Rate", "Limit"):
            terms = [getattr(grade, heading.lower()) for grade in scale.grades]
            chosen = by_grade(["NULL" if term is None else number(term) for term in terms])
            results[heading] = dialect.call("CAST(arg0 AS DOUBLE)", chosen)
    return results


def _lowest_scores(points: PointsScale, scale: RatingScale) -> list[float]:
    """Where each grade but the last starts. Then no database's EXP can move a PD over a bound."""
    grades = np.arange(len(scale.grades) - 1)
    low, high = (np.full(len(grades), points.offset + n * points.factor) for n in (-700, 700))
    for _ in range(100):
        middle = (low + high) / 2
        within = scale.places(points.pd(middle)) <= grades
        low, high = np.where(within, low, middle), np.where(within, middle, high)
    return list(high)


def _fault(model: Model, columns: Sequence[Column], dialect: Dialect) -> str:
    """Why a row gets no PD, or NULL."""
    blanks = total([f"CASE WHEN {column.blank} THEN 1 ELSE 0 END" for column in columns])
    faults = [(column.unreadable, f"{column.input.label} cannot be read") for column in columns]
    faults.append((f"{blanks} > {blanks_allowed(model)}", "most inputs are blank"))
    none = NO_PROBABILITY if model.development.response else NO_PD
    return case([(fault, dialect.text(none + why)) for fault, why in faults], "NULL")


def _doubts(columns: Sequence[Column], dialect: Dialect) -> str:
    """What training never saw, or empty text."""
    parts = []
    for column in columns:
        doubts = [(column.unfamiliar, column.input.doubt)]
        if not column.input.blanks_seen:
            doubts.append((column.blank, column.input.label + FIRST_BLANK))
        parts.append(case([(test, dialect.text("; " + doubt)) for test, doubt in doubts], "''"))
    return f"SUBSTRING({joined(parts)}, 3, 100000)"
