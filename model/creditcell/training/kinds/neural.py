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
P = dict(alpha=20.0, lr=0.008, pat=3, steps=40, woe=0, decay=0.4, big=512)  # noqa


def learn_neural(sample: Sample) -> Learned:
    return network(*sample.split(6))[0]


def _prepared(sample: Sample) -> list[Feature]:
    strongest = sorted(sample.evidence, key=lambda one: -one.signal)
    features: list[Feature] = []
    for one in strongest:
        is_number = one.bins.edges is not None
        features += normal_scores(one) if is_number else []
        if not is_number or P["woe"]:
            features.append(by_bins(one, risks(one)))
    features += (flag for one in strongest for flag in flags(one))
    return cautious(standardised(features[:MOST_FEATURES], sample, least=0.3), sample)


def network(
    sample: Sample, watched: Sample | None, paces: list[float] | None = None, seed: int = 0
) -> tuple[Learned, list[float]]:
    """scikit-learn's own early stopping watches accuracy, which says little about rare events."""
    features = _prepared(sample)
    if not features:
        return no_signal(sample), []
    x = np.ascontiguousarray(matrix(features, sample, np.float32))
    watched_x = matrix(features, watched, np.float32) if watched else x
    batch = min(len(sample), int(np.clip(len(sample) // P["steps"], 16, P["big"])))
    net = MLPClassifier(
        HIDDEN,
        # The library divides the penalty by the batch; this makes it a prior of fixed strength.
        alpha=P["alpha"] * min(1, len(sample) / 3000) ** 0.5 * batch / len(sample),
        batch_size=batch,
        learning_rate_init=P["lr"],
        random_state=np.random.RandomState(seed),
    )

    def log_odds(fitted: MLPClassifier, rows: Floats) -> Floats:
        found: Floats = logit(fitted.predict_proba(rows)[:, 1].astype(float).clip(1e-15, 1 - 1e-15))
        return found

    least, best, setbacks = np.inf, net, 0
    taken, kept, pace = [], [], P["lr"]
    for r in range(len(paces) if paces else _MOST_ROUNDS):
        if r:
            net._optimizer.learning_rate_init = pace = paces[r] if paces else pace
        taken.append(pace)
        net.partial_fit(x, sample.bad, sample.relative_weights, classes=[0, 1])
        if paces:
            continue
        now = loss(log_odds(net, watched_x), watched)
        setbacks = 0 if now < least - 1e-4 * now else setbacks + 1
        if now < least:
            least, best, kept = now, copy.deepcopy(net), list(taken)
        if setbacks == P["pat"]:
            break
        if setbacks:
            pace *= P["decay"]
    best.coefs_, best.intercepts_ = (
        [part.astype(float).round(8) for part in parts] for parts in (best.coefs_, best.intercepts_)
    )
    layers = tuple(
        Layer(tuple(map(tuple, weights.tolist())), tuple(biases.tolist()))
        for weights, biases in zip(best.coefs_, best.intercepts_)
    )
    form = Network(tuple(features), layers)
    return Learned(form, lambda rows: log_odds(best, matrix(features, rows))), kept
