"""One penalised logistic regression over the fine bins of every input at once.

An ordered input's effect is a trend plus a step at each edge; a bin that stands alone has an
effect of its own. Each parameter has a normal prior around zero. Its variance is shared by the
parameters of one sort in one input, and is estimated from the data by MacKay's evidence updates,
so the data decide how smooth each input is and nothing needs tuning.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_solve, lapack
from scipy.special import expit, ndtri

from creditcell.arrays import Floats, Indices

_STEP, _TREND, _BESIDE_TREND, _CATEGORY, _INTERCEPT = range(5)
_FIRST_VARIANCES = np.array([0.03, 0.03, 0.5, 0.1, 1e4])
_LEARNING_ROUNDS = 2
_SETTLING_ROUNDS = 2


class Binned(NamedTuple):
    """An input as the fit sees it."""

    places: Indices
    size: int
    ordered: int
    head_start: float
    """The log-odds, before the joint fit, that the input deserves a place."""


class Smooth(NamedTuple):
    kept: list[int]
    effects: Sequence[Floats]
    """The log-odds of default that each fine bin adds: the intercept, then each kept input."""
    information: Floats
    """The likelihood's curvature between every two of those bins."""


@dataclass
class _Block:
    """One input's parameters."""

    places: Indices
    basis: Floats
    sorts: Indices
    spans: Floats
    variances: Floats
    values: Floats

    @property
    def prior(self) -> Floats:
        return self.variances[self.sorts] * self.spans


def smooth(inputs: list[Binned], bad: Floats, weights: Floats) -> Smooth:
    rate = np.average(bad, weights=weights)
    intercept = _block(Binned(np.zeros(len(bad), dtype=np.intp), 1, 0, np.inf), weights)
    intercept.sorts[:], intercept.values[:] = _INTERCEPT, np.log(rate / (1 - rate))
    fit = _Fit([intercept, *(_block(binned, weights) for binned in inputs)], bad, weights)

    fit.improve()
    for _ in range(_LEARNING_ROUNDS):
        fit.improve()
        fit.learn_variances()
    fit.improve()
    kept = fit.drop_useless([np.inf, *(binned.head_start for binned in inputs)])
    for _ in range(_SETTLING_ROUNDS):
        fit.improve()
    effects = [block.basis @ block.values for block in fit.blocks]
    return Smooth([place - 1 for place in kept[1:]], effects, fit.information)


def _block(binned: Binned, weights: Floats) -> _Block:
    rows = np.bincount(binned.places, weights, binned.size)
    ordered = binned.ordered
    alone = ordered + np.flatnonzero(rows[ordered:])
    columns = [np.eye(binned.size)[:, alone]]
    sorts = [_BESIDE_TREND if ordered else _CATEGORY] * len(alone)
    spans = [1.0] * len(alone)
    if ordered > 1:
        shares = (rows[:ordered] + 0.1) / (rows[:ordered] + 0.1).sum()
        # Distance between bins is measured in normal scores, which no outlier can stretch.
        gaps = np.diff(ndtri(shares.cumsum() - shares / 2))
        steps = np.zeros((binned.size, ordered - 1))
        steps[:ordered] = np.tri(ordered, ordered - 1, -1)
        steps[:ordered] -= shares @ steps[:ordered]
        columns += [steps, steps @ gaps[:, None]]
        sorts += [_STEP] * len(gaps) + [_TREND]
        spans += [*gaps, 1.0]
    return _Block(
        binned.places,
        np.hstack(columns),
        np.array(sorts, dtype=np.intp),
        np.array(spans),
        _FIRST_VARIANCES.copy(),
        np.zeros(len(sorts)),
    )


def runs(sizes: list[int]) -> list[slice]:
    """Consecutive slices of the given sizes."""
    return [slice(end - size, end) for size, end in zip(sizes, np.cumsum(sizes).tolist())]


class _Fit:
    information: Floats
    _cholesky: Floats

    def __init__(self, blocks: list[_Block], bad: Floats, weights: Floats) -> None:
        self.blocks, self.bad, self.weights = blocks, bad, weights
        self._typical = _FIRST_VARIANCES.copy()

    @property
    def _bins(self) -> list[slice]:
        return runs([len(block.basis) for block in self.blocks])

    @property
    def _parameters(self) -> list[slice]:
        return runs([len(block.values) for block in self.blocks])

    def _log_odds(self, values: Floats) -> Floats:
        total = np.zeros(len(self.bad))
        for block, own in zip(self.blocks, self._parameters):
            total += (block.basis @ values[own]).take(block.places)
        return total

    def improve(self) -> None:
        """One step of Newton's method, halved until it helps."""
        values = np.concatenate([block.values for block in self.blocks])
        prior = np.concatenate([block.prior for block in self.blocks])
        log_odds = self._log_odds(values)
        pds = expit(log_odds)
        self.information = self._cross_tabulate(self.weights * pds * (1 - pds))
        errors = self.weights * (self.bad - pds)
        slope = [b.basis.T @ np.bincount(b.places, errors, len(b.basis)) for b in self.blocks]

        curvature = self._per_parameter(self._per_parameter(self.information).T)
        curvature[np.diag_indices_from(curvature)] += 1 / prior
        self._cholesky, _ = lapack.dpotrf(curvature.T, lower=True, overwrite_a=True)
        step = cho_solve((self._cholesky, True), np.concatenate(slope) - values / prior)
        change = self._log_odds(step)

        def loss(length: float) -> float:
            moved = log_odds + length * change
            deviance = np.log1p(np.exp(-np.abs(moved))) + np.maximum(moved, 0) - self.bad * moved
            return float(
                self.weights @ deviance + ((values + length * step) ** 2 / prior).sum() / 2
            )

        before = loss(0)
        length = next((0.5**n for n in range(20) if loss(0.5**n) <= before * (1 + 1e-9)), 0)
        for block, own in zip(self.blocks, self._parameters):
            block.values = values[own] + length * step[own]

    def _cross_tabulate(self, weights: Floats) -> Floats:
        """The weight shared by every two bins."""
        bins = self._bins
        table = np.empty((bins[-1].stop, bins[-1].stop))
        for first, (one, rows) in enumerate(zip(self.blocks, bins)):
            width = max(len(block.basis) for block in self.blocks[first:])
            spread = one.places * width
            for other, columns in zip(self.blocks[first:], bins[first:]):
                shared = np.bincount(spread + other.places, weights, len(one.basis) * width)
                table[rows, columns] = shared.reshape(-1, width)[:, : len(other.basis)]
            table[rows.start :, rows] = table[rows, rows.start :].T.copy()
        return table

    def _per_parameter(self, per_bin: Floats) -> Floats:
        return np.vstack([b.basis.T @ per_bin[own] for b, own in zip(self.blocks, self._bins)])

    def learn_variances(self) -> None:
        """Each variance moves to what its parameters show; the typical one has one more vote."""
        root, _ = lapack.dtrtri(self._cholesky, lower=True, overwrite_c=True)
        uncertainty = np.einsum("ij,ij->j", root, root)
        squares, freedom = np.zeros((2, len(self.blocks), len(_FIRST_VARIANCES)))
        for place, (block, own) in enumerate(zip(self.blocks, self._parameters)):
            np.add.at(squares[place], block.sorts, block.values**2 / block.spans)
            np.add.at(freedom[place], block.sorts, 1 - uncertainty[own] / block.prior)
        self._typical = (squares.sum(axis=0) + self._typical) / (freedom.sum(axis=0) + 1)
        for place, block in enumerate(self.blocks[1:], 1):
            block.variances = (squares[place] + self._typical) / (freedom[place] + 1)

    def drop_useless(self, head_starts: list[float]) -> list[int]:
        """Drop inputs one at a time, least useful first, and return the places of the rest."""
        lower, _ = lapack.dpotri(self._cholesky, lower=True, overwrite_c=True)
        covariance = lower + np.tril(lower, -1).T
        values = np.concatenate([block.values for block in self.blocks])
        parameters = self._parameters

        def evidence(place: int) -> float:
            """The log Bayes factor for an input, by the Savage-Dickey ratio."""
            own = parameters[place]
            root, _ = lapack.dpotrf(covariance[own, own], lower=True)
            scaled, _ = lapack.dtrtrs(root, values[own], lower=True)
            narrowing = np.log(self.blocks[place].prior).sum() - 2 * np.log(root.diagonal()).sum()
            return float(scaled @ scaled - narrowing) / 2

        kept = list(range(len(self.blocks)))
        while True:
            least, place = min((evidence(place) + head_starts[place], place) for place in kept)
            if least >= 0:
                break
            kept.remove(place)
            own = parameters[place]
            pull = np.linalg.solve(covariance[own, own], covariance[own]).T
            values -= pull @ values[own]
            covariance -= pull @ covariance[own]
        for block, own in zip(self.blocks, parameters):
            block.values = values[own]
        self.blocks = [self.blocks[place] for place in kept]
        return kept
