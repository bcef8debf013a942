"""A dense network, trained with Adam until held-out rows stop improving."""

import copy

import numpy as np
from scipy.special import logit
from sklearn.neural_network import MLPClassifier

from creditcell.arrays import Floats
from creditcell.forms.features import Feature
from creditcell.forms.network import Layer, Network
from creditcell.training.kinds.learned import Learned, loss, no_signal
from creditcell.training.preparation import (
    by_bins,
    cautious,
    flags,
    matrix,
    normal_scores,
    risks,
    standardised,
)
from creditcell.training.sample import Sample

HIDDEN = (50, 25)
MOST_FEATURES = 300
_MOST_ROUNDS = 100
_STEPS_A_ROUND = 40
_PENALTY = 15.0
_FIRST_PACE = 0.008
_SLOWING = 0.5
"""What a round without progress does to the learning rate."""
_PATIENCE = 4


def learn_neural(sample: Sample) -> Learned:
    return network(*sample.split(6))


def _prepared(sample: Sample) -> list[Feature]:
    strongest = sorted(sample.evidence, key=lambda one: -one.signal)
    features: list[Feature] = []
    for one in strongest:
        features += [by_bins(one, risks(one))] if one.bins.edges is None else normal_scores(one)
    features += (flag for one in strongest for flag in flags(one))
    return cautious(standardised(features[:MOST_FEATURES], sample, least=0.3), sample)


def network(sample: Sample, watched: Sample, seed: int = 0) -> Learned:
    """scikit-learn's own early stopping watches accuracy, which says little about rare events."""
    features = _prepared(sample)
    if not features:
        return no_signal(sample)
    x = np.ascontiguousarray(matrix(features, sample, "float32"))
    watched_x = matrix(features, watched, "float32")
    batch = min(len(sample), int(np.clip(len(sample) // _STEPS_A_ROUND, 16, 512)))
    net = MLPClassifier(
        HIDDEN,
        # The library divides the penalty by the batch; this makes it a prior of fixed strength.
        alpha=_PENALTY * min(1, len(sample) / 3000) ** 0.5 * batch / len(sample),
        batch_size=batch,
        learning_rate_init=_FIRST_PACE,
        shuffle=False,  # Shuffling the rows once a round is much quicker than once a batch.
        random_state=seed,
    )

    def log_odds(fitted: MLPClassifier, rows: Floats) -> Floats:
        found: Floats = logit(fitted.predict_proba(rows)[:, 1].astype(float).clip(1e-15, 1 - 1e-15))
        return found

    random, weights = np.random.default_rng(seed), sample.relative_weights
    least, best, setbacks = np.inf, net, 0
    for _ in range(_MOST_ROUNDS):
        order = random.permutation(len(x))
        mixed = x[order], sample.bad[order], None if weights is None else weights[order]
        net.partial_fit(*mixed, classes=[0, 1])
        now = loss(log_odds(net, watched_x), watched)
        setbacks = 0 if now < least - 1e-4 * now else setbacks + 1
        if now < least:
            least, best = now, copy.deepcopy(net)
        if setbacks == _PATIENCE:
            break
        if setbacks:
            net._optimizer.learning_rate_init *= _SLOWING
    best.coefs_, best.intercepts_ = (
        [part.astype(float).round(8) for part in parts] for parts in (best.coefs_, best.intercepts_)
    )
    layers = tuple(
        Layer(tuple(map(tuple, links.tolist())), tuple(biases.tolist()))
        for links, biases in zip(best.coefs_, best.intercepts_)
    )
    form = Network(tuple(features), layers)
    return Learned(form, lambda rows: log_odds(best, matrix(features, rows)))
