"""A model in words: the training summary and the printed card."""

import textwrap
from itertools import groupby, zip_longest

from creditcell.development import Cause, LeftOut
from creditcell.listings import Listing, bin_label, leaderboard, tables
from creditcell.model import Model
from creditcell.scorecard import Scorecard
from creditcell.wording import aligned, counted, figure, listed, percent, quoted

__all__ = ["CAUSES", "NOT_STATED", "bin_label", "card", "facts", "left_out", "summary", "tables"]

NOT_STATED = "not stated"
CAUSES: dict[Cause, str] = {
    "protected": "Protected attribute",
    "identifier": "Identifier",
    "outcome": "Restates the outcome",
    "afterwards": "Known only afterwards",
    "date": "Calendar date",
    "asked": "Excluded on request",
    "unusable": "Unusable",
    "weak": "Adds nothing",
    "screen": "Dropped by the screen",
    "elimination": "Dropped by elimination",
}
_WIDTH = 100
_WIDEST_CELL = 62
_MOST_NAMED = 100


def facts(model: Model) -> list[tuple[str, str]]:
    """What a model is and what its PD means, as labelled lines."""
    made, calibration, points = model.development, model.calibration, model.points
    sample = f"{percent(calibration.sample_rate)} in the {'weighted ' * made.weighted}sample"
    pds = "probabilities" if made.response else "PDs"
    if calibration.recalibration:
        stated = NOT_STATED if calibration.true_rate is None else percent(calibration.true_rate)
        base_rate = f"{stated}; {pds} are at the level of the later outcomes, not the {sample}"
    elif calibration.true_rate is None:
        base_rate = f"{NOT_STATED}; {pds} are sample-level ({sample})"
    else:
        base_rate = f"{percent(calibration.true_rate)}; {pds} are moved to it from {sample}"
    auc = "not measured"
    if quality := made.quality:
        auc = (
            f"{quality.auc:.3f} (95% interval {quality.auc_low:.3f} to {quality.auc_high:.3f}), "
            f"by {quality.method}"
        )
    event = made.event
    outcome = made.derivation or f"{quoted(made.target)} is {listed(made.bad, last='or')}"
    trained = f"on {counted(made.rows, 'row')} with {counted(made.defaults, event)}"
    lines = [
        ("Model", f"{model.name} ({made.kind} {model.id})"),
        ("Trained", f"{made.date}, {trained}"),
        ("Outcome", f"{'a response' if made.response else 'bad'} where {outcome}"),
        (f"{event.capitalize()} definition", calibration.definition or NOT_STATED),
        ("Horizon", calibration.horizon or NOT_STATED),
        (f"True {event} rate", base_rate),
        ("Out-of-sample AUC", auc),
    ]
    if later := calibration.recalibration:
        outcomes = f"{counted(later.defaults, event)} in {counted(later.rows, 'row')}"
        lines.append(("Recalibrated", f"on {later.date}, to {outcomes}"))
    if made.response:
        rule = f"{made.bad[0]} from a probability of {percent(calibration.threshold)}"
        return [*lines, ("Predicted", f"{rule}, otherwise {made.good[0]}")]
    scale = (
        f"{figure(points.score)} at odds of {figure(points.odds)} to 1; "
        f"{figure(points.pdo)} points double the odds"
    )
    return [*lines, ("Points", scale)]


def left_out(model: Model) -> list[LeftOut]:
    """The columns left out, with protected attributes and identifiers first."""
    order = list(CAUSES)
    return sorted(model.development.left_out, key=lambda one: (order.index(one.cause), one.why))


def summary(model: Model) -> str:
    made = model.development
    lines = []
    if made.left_out:
        lines.append("Left out")
        for (cause, why), group in groupby(left_out(model), lambda one: (one.cause, one.why)):
            columns = [one.column for one in group]
            names = ", ".join(columns) if len(columns) <= _MOST_NAMED else listed(columns)
            lines.append(_wrapped(f"{CAUSES[cause]}: {names} ({why})"))
        if any(one.cause in list(CAUSES)[:5] for one in made.left_out):
            lines.append("  To use one of these all the same, name it with --allow.")
        lines.append("")
    lines += [f"Inputs ({len(model.inputs)}), strongest first"]
    lines += [_wrapped(", ".join(model.input_names)), ""]
    if made.leaderboard:
        lines += [*_listing_lines(leaderboard(model)), ""]
    remarks = list(made.remarks)
    if made.rows_without_outcome:
        rows = counted(made.rows_without_outcome, "row")
        why = (
            "too young to judge"
            if made.derivation
            else "whose outcome is blank or neither good nor bad"
        )
        remarks.insert(0, f"Left out {rows} {why}.")
    if made.added_back:
        remarks.append(
            f"Selection dropped {listed(made.added_back, 40)}, then added back what helped."
        )
    if not (model.calibration.true_rate or model.calibration.recalibration or made.response):
        remarks.append(
            "PDs are sample-level. Give the population's true default rate with --default-rate "
            "(default_rate= in Python), and its meaning with --definition and --horizon."
        )
    lines += aligned(facts(model), "<<")
    if remarks:
        lines += ["", "Worth knowing", *map(_wrapped, remarks)]
    return "\n".join(lines)


def card(model: Model) -> str:
    parts = [aligned(facts(model), "<<"), *map(_listing_lines, tables(model))]
    if not model.development.response:
        score = "Score = the sum of the points above. " * isinstance(model.predictor, Scorecard)
        scale = f"(Score - {model.points.offset:.6f}) / {model.points.factor:.6f}"
        parts += [[f"{score}PD = 1 / (1 + exp({scale}))."], _grade_lines(model)]
    return "\n\n".join("\n".join(part) for part in parts)


def _listing_lines(listing: Listing) -> list[str]:
    rows = [list(listing.headings)]
    above = None
    for row in listing.rows:
        cells = ["" if cell is None else format(cell, f) for cell, f in zip(row, listing.formats)]
        if listing.grouped and cells[0] == above:
            cells[0] = ""
        above = row[0]
        pieces = [
            textwrap.wrap(cell, _WIDEST_CELL, subsequent_indent="  ", break_on_hyphens=False)
            for cell in cells
        ]
        rows += map(list, zip_longest(*pieces, fillvalue=""))
    sides = "".join(">" if spec else "<" for spec in listing.formats)
    return [listing.title, *aligned(rows, sides)]


def _grade_lines(model: Model) -> list[str]:
    rows = [("Grade", "PD up to", "Decision", "Rate", "Limit")]
    for grade in model.scale.grades:
        rate = "" if grade.rate is None else f"{figure(grade.rate * 100)}%"
        limit = "" if grade.limit is None else figure(grade.limit)
        bound = f"{figure(grade.pd_up_to * 100)}%"
        rows.append((grade.name, bound, grade.decision or "", rate, limit))
    return aligned(rows, "<><>>" if model.scale.has_policy else "<>")


def _wrapped(text: str) -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    )
