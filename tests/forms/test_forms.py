"""Each form's engine against a slow, obvious reading of its docstring."""

import math
from bisect import bisect_right
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from creditcell import CreditcellError
from creditcell.forms.additive import Additive
from creditcell.forms.blend import Blend, Member
from creditcell.forms.features import Curve, Levels, Steps
from creditcell.forms.network import Layer, Network
from creditcell.forms.rules import rules
from creditcell.forms.scoring import reason_for
from creditcell.forms.trees import Tree, Trees
from creditcell.inputs import CategoryInput, NumberInput
from creditcell.slots import Slots

INPUTS = (
    NumberInput("a", True, 0, 10, (-9.0,), typical=3),
    NumberInput("b", True, 0, 10),
    CategoryInput("c", True, ("Own", "Rent", "Tent")),
)
A = Steps(input="a", edges=(1, 2.5, 7), values=(0, 1, 2, 3), codes=((-9, -1), (2.5, 4)), blank=5)
B = Steps(input="b", edges=(0.011, 0.013), values=(2, 0, 1), blank=-1)
C = Levels(input="c", categories=("Rent", "Own"), values=(2, 0), others=1, blank=3)
BENT = Curve(input="b", knots=(0, 0.013, 4), values=(-1, 0.5, 0.25), codes=((1, 9),), blank=2)

numbers = st.sampled_from([-9, 0, 0.011, 0.013, 1, 2.5, 4, 7, math.nan]) | st.floats(-12, 12)
rows = st.lists(
    st.tuples(numbers, numbers, st.sampled_from([-1, 0, 1, 2, math.nan])), min_size=1, max_size=9
)


def plainly(feature, row):
    x = row["abc".index(feature.input)]
    if math.isnan(x):
        return feature.blank
    if isinstance(feature, Levels):
        name = INPUTS[2].categories[x] if x >= 0 else None
        return dict(zip(feature.categories, feature.values)).get(name, feature.others)
    if x in dict(feature.codes):
        return dict(feature.codes)[x]
    if isinstance(feature, Steps):
        return feature.values[bisect_right(feature.edges, x)]
    return np.interp(x, feature.knots, feature.values)


def random_tree(random, leaves):
    nodes = []

    def grow(leaves):
        node = [-1, 0, 0, random.uniform(0.001, 0.1)]
        nodes.append(node)
        if leaves > 1:
            node[:2] = int(random.integers(3)), int(random.integers(-1, 7))
            left = int(random.integers(1, leaves))
            grow(left)
            node[2] = len(nodes)
            grow(leaves - left)

    grow(leaves)
    return Tree(*zip(*nodes))


def walked(form, row):
    """The sum of the leaves, and each input's changes of value on the way."""
    total, parts = form.base, [0.0] * 3
    for tree in form.trees:
        node = 0
        while tree.feature[node] != -1:
            feature = form.features[tree.feature[node]]
            child = node + 1 if plainly(feature, row) < tree.threshold[node] else tree.right[node]
            parts["abc".index(feature.input)] += tree.value[child] - tree.value[node]
            node = child
        total += tree.value[node]
    return total, parts


def evaluated(form, rows):
    engine, values = form.engine(INPUTS), np.array(rows, dtype=float).T
    log_odds, parts = engine.log_odds(values), engine.contributions(values)
    assert parts.sum(axis=0) + engine.baseline == pytest.approx(log_odds, abs=1e-9)
    return log_odds, parts.T


@pytest.mark.parametrize("size", [1, 150, 3000])
def test_slots_are_the_same_for_few_rows_and_for_many(size):
    cuts = [[-1.0, 0.011, 7.0], []]
    cases = [-1e300, -1.0, 0.0, 0.011, math.nextafter(7, 0), 7.0, math.inf, math.nan]
    expected = [[0, 1, 1, 2, 2, 3, 4, 5], [6, 6, 6, 6, 6, 6, 7, 8]]
    assert (Slots(cuts).find(np.tile(cases, (2, size))) == np.tile(expected, size)).all()


@given(rows)
def test_additive(rows):
    terms = np.array([[plainly(f, row) for f in (A, BENT, C)] for row in rows])
    log_odds, parts = evaluated(Additive(-2, (C, A, BENT)), rows)
    assert parts == pytest.approx(terms, abs=1e-12)
    assert log_odds == pytest.approx(terms.sum(axis=1) - 2, abs=1e-12)


@given(rows, st.sampled_from([1, 2, 8, 9, 16, 17, 32, 33, 64, 65, 150]), st.integers(0, 99))
def test_trees_of_every_size(rows, leaves, seed):
    with patch("creditcell.forms.leaves._MOST_PATH_CELLS", 10**6 * (seed % 2)):
        check_trees(rows, leaves, seed)


def check_trees(rows, leaves, seed):
    random = np.random.default_rng(seed)
    form = Trees(0.2, False, (B, C, A), tuple(random_tree(random, n) for n in (1, leaves, leaves)))
    sums, paths = zip(*(walked(form, row) for row in rows))
    log_odds, parts = evaluated(form, rows)
    assert log_odds == pytest.approx(sums, abs=1e-12)
    assert parts == pytest.approx(np.array(paths), abs=1e-12)

    as_pd, _ = evaluated(Trees(form.base, True, form.features, form.trees), rows)
    assert 1 / (1 + np.exp(-as_pd)) == pytest.approx(sums, abs=1e-12)


@given(rows, st.integers(0, 99))
def test_network_and_blend(rows, seed):
    random, features = np.random.default_rng(seed), (A, B, BENT, C)
    shapes = [(4, 5), (5, 3), (3, 1)]
    parts = [(random.normal(size=shape), random.normal(size=shape[1])) for shape in shapes]
    expected = []
    for row in rows:
        units = [plainly(feature, row) for feature in features]
        for weights, biases in parts:
            sums = units @ weights + biases
            units = sums.clip(min=0)
        expected.append(sums[0])
    network = Network(features, tuple(Layer(tuple(map(tuple, w)), tuple(b)) for w, b in parts))
    assert evaluated(network, rows)[0] == pytest.approx(expected, abs=1e-9)

    blend = Blend(1, (Member("neural", 0.5, network), Member("logistic", 2, Additive(3, (A,)))))
    blended = [1 + own / 2 + 2 * (3 + plainly(A, row)) for own, row in zip(expected, rows)]
    assert evaluated(blend, rows)[0] == pytest.approx(blended, abs=1e-9)


@pytest.mark.parametrize(
    ("feature", "right"),
    [
        ((0, -1, -1), (0, 0, 0)),
        ((0, -1, -1), (1, 0, 0)),
        ((0, -1, -1), (3, 0, 0)),
        ((-1, -1, -1), (0, 0, 0)),
        ((0, 0, -1), (2, 2, 0)),
        ((-2, -1, -1), (2, 0, 0)),
    ],
)
def test_a_tree_with_a_loop_or_a_stray_node_is_refused(feature, right):
    with pytest.raises(CreditcellError, match="do not fit together"):
        Tree(feature, (1, 0, 0), right, (0, 0, 0))


def test_rules_say_which_rows_reach_each_leaf():
    tree = Tree((0, -1, 1, -1, -1), (2, 0, 2, 0, 0), (2, 0, 4, 0, 0), (0,) * 5)
    risky = "a is 2.5 or more, code 2.5 or blank"
    assert list(rules(tree, (A, C), INPUTS)) == [
        (1, ["a is under 2.5 or code -9"]),
        (3, [risky, "c is Own, Tent or any other"]),
        (4, [risky, "c is Rent or blank"]),
    ]


def test_reasons_in_words():
    assert [reason_for(INPUTS[0], x) for x in (1, 3, 4, -9, math.nan)] == [
        "A is low (under 3)", "A is 3", "A is high (over 3)", "A is code -9", "A is blank",
    ]  # fmt: skip
    assert [reason_for(INPUTS[2], x) for x in (1, -1)] == ["C is Rent", "C is a rare or new value"]
