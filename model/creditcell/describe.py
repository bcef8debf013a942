"""A model in words: the training summary and the printed card."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from creditcell.development import Cause, LeftOut
from creditcell.model import Model
from creditcell.scorecard import Bin
from creditcell.wording import counted, figure, listed, percent, quoted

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
}
_WIDTH = 100


def facts(model: Model) -> list[tuple[str, str]]:
    """What a model is and what its PD means, as labelled lines."""
    made, calibration, points = model.development, model.calibration, model.points
    sample = f"{percent(calibration.sample_rate)} in the {'weighted ' * made.weighted}sample"
    if calibration.true_rate is None:
        base_rate = f"{NOT_STATED}; PDs are sample-level ({sample})"
    else:
        base_rate = f"{percent(calibration.true_rate)}; PDs are moved to it from {sample}"
    auc = "not measured"
    if quality := made.quality:
        auc = (
            f"{quality.auc:.3f} (95% interval {quality.auc_low:.3f} to {quality.auc_high:.3f}), "
            f"by {quality.folds}-fold cross-validation"
        )
    return [
        ("Model", f"{model.name} (scorecard {model.id})"),
        ("Trained", f"{made.date}, on {counted(made.rows, 'row')} with {made.defaults:,} defaults"),
        ("Outcome", f"bad where {quoted(made.target)} is {listed(made.bad, last='or')}"),
        ("Default definition", calibration.definition or NOT_STATED),
        ("Horizon", calibration.horizon or NOT_STATED),
        ("True default rate", base_rate),
        ("Out-of-sample AUC", auc),
        (
            "Points",
            f"{figure(points.score)} at odds of {figure(points.odds)} to 1; "
            f"{figure(points.pdo)} points double the odds",
        ),
    ]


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
            lines.append(_wrapped(f"{CAUSES[cause]}: {', '.join(o.column for o in group)} ({why})"))
        if any(one.cause in list(CAUSES)[:5] for one in made.left_out):
            lines.append("  To use one of these all the same, name it with --allow.")
        lines.append("")
    lines += [f"Inputs ({len(model.inputs)}), strongest first"]
    lines += [_wrapped(", ".join(model.input_names)), ""]
    remarks = list(made.remarks)
    if made.rows_without_outcome:
        rows = counted(made.rows_without_outcome, "row")
        remarks.insert(0, f"Left out {rows} whose outcome is blank or neither good nor bad.")
    if model.calibration.true_rate is None:
        remarks.append(
            "PDs are sample-level. Give the population's true default rate with --default-rate "
            "(default_rate= in Python), and its meaning with --definition and --horizon."
        )
    lines += _aligned(facts(model), "<<")
    if remarks:
        lines += ["", "Worth knowing", *map(_wrapped, remarks)]
    return "\n".join(lines)


def bin_label(label: str, bin_: Bin) -> str:
    return label if bin_.rows else f"{label} (never seen)"


def card(model: Model) -> str:
    decimals = model.points.decimals
    rows = [("", "Points", "Rows", "Default rate")]
    rows.append(("Base points", f"{model.predictor.base_points:.{decimals}f}", "", ""))
    if model.adjustment:
        rows.append(("Move to the true default rate", f"{model.adjustment:.6f}", "", ""))
    for term, input_ in zip(model.predictor.terms, model.inputs):
        rows += [
            ("", "", "", ""),
            (f"{term.input} (average {term.average:.{decimals}f})", "", "", ""),
        ]
        for bin_, label in zip(term.bins, term.labels(input_, most=1 << 30)):
            first, *more = textwrap.wrap(bin_label(label, bin_), 62)
            rate = f"{bin_.defaults / bin_.rows:.1%}" if bin_.rows else ""
            rows.append((f"  {first}", f"{bin_.points:.{decimals}f}", f"{bin_.rows:,.0f}", rate))
            rows += [(f"    {line}", "", "", "") for line in more]
    formula = (
        "Score = the sum of the points above. "
        f"PD = 1 / (1 + exp((Score - {model.points.offset:.6f}) / {model.points.factor:.6f}))."
    )
    parts = _aligned(facts(model), "<<"), _aligned(rows, "<>>>"), [formula], _grade_lines(model)
    return "\n\n".join("\n".join(part) for part in parts)


def _grade_lines(model: Model) -> list[str]:
    rows = [("Grade", "PD up to", "Decision", "Rate", "Limit")]
    for grade in model.scale.grades:
        rate = "" if grade.rate is None else f"{figure(grade.rate * 100)}%"
        limit = "" if grade.limit is None else figure(grade.limit)
        bound = f"{figure(grade.pd_up_to * 100)}%"
        rows.append((grade.name, bound, grade.decision or "", rate, limit))
    return _aligned(rows, "<><>>" if model.scale.has_policy else "<>")


def _wrapped(text: str) -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    )


def _aligned(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    widths = [max(len(row[place]) for row in rows) for place in range(len(sides))]
    return [
        "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, sides, widths)).rstrip()
        for row in rows
    ]
