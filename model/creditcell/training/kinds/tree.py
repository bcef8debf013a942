"""One decision tree, small enough to read."""

from scipy.special import logit
from sklearn.tree import DecisionTreeRegressor

from creditcell.training.kinds.growing import drawn_in, frozen, grown_from, prepared
from creditcell.training.kinds.learned import Learned
from creditcell.training.preparation import matrix
from creditcell.training.sample import Sample

MOST_LEAVES = 16
_COST_OF_A_SPLIT = 4.0
"""In units of chi-square."""


def learn_tree(sample: Sample) -> Learned:
    features, signs = prepared(sample, bands=None)
    total = sample.weights.sum()
    smallest = min(max(20, total / 100), total / 4)
    tree = DecisionTreeRegressor(
        max_leaf_nodes=MOST_LEAVES,
        min_weight_fraction_leaf=smallest / total,
        min_impurity_decrease=_COST_OF_A_SPLIT * sample.rate * (1 - sample.rate) / total,
        monotonic_cst=signs,
        random_state=0,
    )
    x = matrix(features, sample, "float32")
    tree.fit(x, drawn_in(sample, min(0.5 / smallest, 0.01)), sample.weights)
    grown = grown_from(tree.tree_)
    defaults = tree.decision_path(x).T @ (sample.weights * sample.bad)
    return Learned(
        frozen([grown._replace(value=logit(grown.value))], features, 0.0, defaults=defaults),
        lambda rows: logit(tree.predict(matrix(features, rows))),
    )
