"""A PD from a model's JSON, worked out as docs/model-format.md says and with none of our code."""

import math
from bisect import bisect_right


def pd_of(document, row):
    """`row` maps each input to a number, a category or None."""
    points, form, rates = document["points"], document["predictor"], document["calibration"]
    if form["form"] == "scorecard":
        factor = points.get("pdo", 20) / math.log(2)
        offset = points.get("score", 600) - factor * math.log(points.get("odds", 50))
        score = form["base_points"] + sum(_bin(t, row[t["input"]])["points"] for t in form["terms"])
        log_odds = (offset - score) / factor
    else:
        log_odds = _log_odds(form, row)
    if rates.get("true_rate"):
        log_odds += _logit(rates["true_rate"]) - _logit(rates["sample_rate"])
    log_odds += (rates.get("recalibration") or {}).get("shift", 0)
    return 1 / (1 + math.exp(min(-log_odds, 700)))


def _logit(chance):
    return math.log(chance / (1 - chance))


def _bin(term, value):
    bins = term["bins"]
    if value is None:
        return bins[-1]
    if isinstance(value, str):
        named = [one for one in bins if value.lower() in map(str.lower, one.get("values", []))]
        return (named or [one for one in bins if one.get("others")])[0]
    ranges = [one for one in bins if one["type"] == "range"]
    reached = [one for one in ranges if one.get("start") is None or one["start"] <= value]
    return next((one for one in bins if one.get("code") == value), reached[-1])


def _feature(feature, row):
    value, values = row[feature["input"]], feature["values"]
    if value is None:
        return feature["blank"]
    if feature["type"] == "levels":
        by_name = dict(zip(map(str.lower, feature["categories"]), values))
        return by_name.get(value.lower(), feature["others"])
    if value in (codes := dict(feature.get("codes", []))):
        return codes[value]
    if feature["type"] == "steps":
        return values[bisect_right(feature.get("edges", []), value)]
    knots = feature["knots"]
    after = bisect_right(knots, value)
    if after in (0, len(knots)):
        return values[-bool(after)]
    share = (value - knots[after - 1]) / (knots[after] - knots[after - 1])
    return values[after - 1] + share * (values[after] - values[after - 1])


def _leaf(tree, features):
    node = 0
    while (feature := tree["feature"][node]) != -1:
        node = node + 1 if features[feature] < tree["threshold"][node] else tree["right"][node]
    return tree["value"][node]


def _log_odds(form, row):
    if form["form"] == "blend":
        parts = (one["weight"] * _log_odds(one["predictor"], row) for one in form["members"])
        return form["intercept"] + sum(parts)
    numbers = [_feature(feature, row) for feature in form["features"]]
    if form["form"] == "additive":
        return form["intercept"] + sum(numbers)
    if form["form"] == "trees":
        total = form["base"] + sum(_leaf(tree, numbers) for tree in form["trees"])
        return _logit(total) if form["sums_to_pd"] else total
    for layer in form["layers"]:
        sums = [
            bias + sum(number * weights[unit] for number, weights in zip(numbers, layer["weights"]))
            for unit, bias in enumerate(layer["biases"])
        ]
        numbers = [max(one, 0) for one in sums]
    return sums[0]
