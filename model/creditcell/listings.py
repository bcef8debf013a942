"""What is inside a model of any kind, as plain tables for a terminal or a sheet."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from creditcell.forms.additive import Additive
from creditcell.forms.blend import Blend, Form
from creditcell.forms.features import Curve, Feature, Levels
from creditcell.forms.network import Network
from creditcell.forms.rules import rules
from creditcell.forms.trees import Trees
from creditcell.inputs import Input, NumberInput
from creditcell.model import Model
from creditcell.scorecard import Bin, Scorecard
from creditcell.wording import counted

Row = tuple[str | float | None, ...]
_ALL = 1 << 30


@dataclass(frozen=True)
class Listing:
    title: str
    headings: tuple[str, ...]
    formats: tuple[str, ...]
    """A Python format for each column of numbers, such as ",.0f" or ".1%"; empty for text."""
    rows: list[Row]
    grouped: bool = False
    """Whether runs of rows share their first cell."""


def _listing(
    title: str, columns: dict[str, str], rows: list[Row], grouped: bool = False
) -> Listing:
    return Listing(title, tuple(columns), tuple(columns.values()), rows, grouped)


def tables(model: Model) -> list[Listing]:
    """The points, coefficients, terms, leaves or parts of a model, as it has them."""
    form = model.predictor
    if isinstance(form, Scorecard):
        return [_points(model, form)]
    found = [_coefficients(model)]
    if isinstance(form, Additive):
        found.append(_terms(model, form))
    elif isinstance(form, Trees) and form.trees[0].rows:
        found.append(_leaves(model, form))
    else:
        found.append(_parts(form))
    return [listing for listing in (*found, _importance(model)) if listing.rows]


def leaderboard(model: Model) -> Listing:
    rows: list[Row] = [
        (one.kind, one.auc, one.log_loss, one.behind, one.p, "chosen" * one.chosen)
        for one in model.development.leaderboard
    ]
    numbers = {"AUC": ".4f", "Log loss": ".4f", "Behind the best": ".4f", "p-value": ".3f"}
    return _listing("Leaderboard, simplest kind first", {"Kind": "", **numbers, "": ""}, rows)


def bin_label(label: str, bin_: Bin) -> str:
    return label if bin_.rows else f"{label} (never seen)"


def _counts(model: Model) -> dict[str, str]:
    return {"Rows": ",.0f", f"{model.development.event.capitalize()} rate": ".1%"}


def _points(model: Model, card: Scorecard) -> Listing:
    rows: list[Row] = [("Base points", "", card.base_points, None, None, None)]
    if model.adjustment:
        move = f"{model.adjustment:.6f}, to the true {model.development.event} rate"
        rows.append(("Move", move, model.adjustment, None, None, None))
    for term, input_ in zip(card.terms, model.inputs):
        for bin_, label in zip(term.bins, term.labels(input_, most=_ALL)):
            rate = bin_.defaults / bin_.rows if bin_.rows else None
            gain = round(bin_.points - term.average, model.points.decimals) + 0.0
            rows.append((term.input, bin_label(label, bin_), bin_.points, gain, bin_.rows, rate))
    points = f".{model.points.decimals}f"
    columns = {"Input": "", "Bin": "", "Points": points, "Against average": points}
    return _listing("Scorecard", columns | _counts(model), rows, grouped=True)


def _coefficients(model: Model) -> Listing:
    rows: list[Row] = [
        (one.term, one.estimate, one.error, one.p, one.vif)
        for one in model.development.coefficients
    ]
    numbers = {"Coefficient": ".4f", "Standard error": ".4f", "p-value": ".4f", "VIF": ".2f"}
    return _listing("Coefficients, in log-odds", {"Term": "", **numbers}, rows)


def _terms(model: Model, form: Additive) -> Listing:
    features = {feature.input: feature for feature in form.features}
    rows: list[Row] = [("Average borrower", "", form.intercept + model.calibration.shift)]
    for input_ in model.inputs:
        rows += [(input_.name, *row) for row in _values(features[input_.name], input_)]
    title = 'Terms, which add up to the log-odds (a straight line joins each "at" to the next)'
    return _listing(title, {"Input": "", "Value": "", "Log-odds": ".4f"}, rows, grouped=True)


def _values(feature: Feature, input_: Input) -> Iterator[tuple[str, float]]:
    if isinstance(feature, Levels):
        yield from zip(feature.categories, feature.values)
        yield "any other", feature.others
    elif isinstance(input_, NumberInput):
        if isinstance(feature, Curve):
            labels = [f"at {input_.written(knot)}" for knot in feature.knots]
            labels[0] += " or under"
            labels[-1] += " or over"
        else:
            labels = list(map(input_.range_label, [None, *feature.edges], [*feature.edges, None]))
        yield from zip(labels, feature.values)
        yield from ((f"code {input_.written(code)}", value) for code, value in feature.codes)
    yield "blank" if input_.blanks_seen else "blank (never seen)", feature.blank


def _leaves(model: Model, form: Trees) -> Listing:
    (tree,) = form.trees
    rows: list[Row] = []
    for leaf, conditions in rules(tree, form.features, model.inputs):
        log_odds = form.base + tree.value[leaf] + model.calibration.shift
        pd = float(np.exp(-np.logaddexp(0, -log_odds)))
        rate = tree.defaults[leaf] / tree.rows[leaf] if tree.rows[leaf] else None
        rows.append((len(rows) + 1, "; ".join(conditions), pd, tree.rows[leaf], rate))
    chance = "Probability" if model.development.response else "PD"
    return _listing("Leaves", {"Leaf": "d", "Rule": "", chance: ".2%", **_counts(model)}, rows)


def _parts(form: Form) -> Listing:
    rows: list[Row] = [(_size([form]), 1.0)]
    if isinstance(form, Blend):
        rows = []
        for kind, group in groupby(form.members, lambda one: (one.kind, type(one.predictor))):
            members = list(group)
            size = _size([one.predictor for one in members])
            if len(members) > 1:
                size = f"the average of {len(members)} fits, with {size} in all"
            rows.append((f"{kind[0]}: {size}", sum(one.weight for one in members)))
    return _listing("Parts", {"Part": "", "Weight in the log-odds": ".3f"}, rows)


def _size(alike: Sequence[Form]) -> str:
    if trees := [tree for form in alike if isinstance(form, Trees) for tree in form.trees]:
        leaves = sum(math.ceil(len(tree.value) / 2) for tree in trees)
        return f"{counted(len(trees), 'tree')} and {leaves:,} leaves"
    features = sum(len(form.features) for form in alike)
    if layers := [one for f in alike if isinstance(f, Network) for one in f.layers[:-1]]:
        units = sum(len(layer.biases) for layer in layers)
        return f"{counted(features, 'feature')} and {counted(units, 'hidden unit')}"
    return counted(features, "term")


def _importance(model: Model) -> Listing:
    importance = model.development.importance
    total = sum(importance) or 1
    rows: list[Row] = [(n, own, own / total) for n, own in zip(model.input_names, importance)]
    columns = {"Input": "", "Average effect in points": ".1f", "Share": ".1%"}
    return _listing("Inputs, strongest first", columns, rows)
