"""What a model remembers of its training rows, so that later rows can be compared with them."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from creditcell.arrays import Floats, Indices
from creditcell.frozen import Frozen, require
from creditcell.inputs import CategoryInput, Input
from creditcell.validation.bands import even_cuts, round_edges, tally
from creditcell.validation.ranking import Ranking
from creditcell.values.cells import UNREADABLE

_SCORE_BANDS = 100
_INPUT_BANDS = 10
_MOST_CATEGORIES = 15
_MARKS = 256
_FEWEST_MARKS = 3
_OVERFIT = 0.03


class Spread(Frozen, frozen=True, omit_defaults=True):
    """The rows in each band of one input.

    The bands are those between `edges`, then each of the values `apart` (special codes, or places
    of common categories), then blanks. An input of categories has no edges, so its first band
    holds all other categories.
    """

    rows: tuple[float, ...]
    edges: tuple[float, ...] = ()
    apart: tuple[float, ...] = ()
    unfamiliar: float = 0.0

    def __post_init__(self) -> None:
        require(
            len(self.rows) == len(self.edges) + len(self.apart) + 2
            and sum(self.rows) > 0 <= min(self.rows)
            and list(self.edges) == sorted(self.edges),
            "the bands of its training rows do not add up",
        )

    def count(self, values: Floats, weights: Floats) -> Floats:
        """The rows in each band. An unreadable cell is in none."""
        return _count(self.edges, self.apart, values, weights)

    def places(self, values: Floats) -> Indices:
        """Each value's band; one past the last for an unreadable cell."""
        return _places(self.edges, self.apart, values)


class Baseline(Frozen, frozen=True):
    fingerprint: str
    """Of the inputs and outcomes, in whatever order the rows come."""
    marks: tuple[int, ...]
    """Short hashes of a few rows, which show whether other data overlap the training rows."""
    score: Spread
    """Of scores before any move to the true default rate."""
    typical: tuple[float, ...]
    """The mean score in each of those bands."""
    inputs: tuple[Spread, ...]

    def __post_init__(self) -> None:
        require(len(self.typical) == len(self.score.rows) - 1, "its score bands are incomplete")

    def share_found_in(self, values: Floats, bad: Floats) -> float:
        """About what share of the training rows are among these."""
        hashes = _row_hashes(values, bad)
        if _fingerprint(hashes) == self.fingerprint:
            return 1.0
        found = len(set(self.marks).intersection(_short(hashes).tolist()))
        return found / len(self.marks) if found >= _FEWEST_MARKS else 0.0


def baseline_of(
    inputs: Sequence[Input],
    values: Floats,
    bad: Floats,
    weights: Floats,
    scores: Floats,
    held_out_scores: Floats | None = None,
) -> Baseline:
    """`values` has a row for each input, as `read_inputs` gives it. Scores are sample-level."""
    hashes = _row_hashes(values, bad)
    distinct, repeats = np.unique(hashes, return_counts=True)
    # Where many borrowers look alike, a row that turns up again proves nothing.
    once = distinct[repeats == 1]
    marks = _short(once[:_MARKS]).tolist() if len(once) >= 0.9 * len(hashes) else []
    scores = _scores_to_expect(scores, held_out_scores, bad, weights)
    return Baseline(
        _fingerprint(hashes),
        tuple(marks),
        *_score_bands(scores, weights),
        tuple(_input_spread(input_, row, weights) for input_, row in zip(inputs, values)),
    )


def _scores_to_expect(own: Floats, held_out: Floats | None, bad: Floats, weights: Floats) -> Floats:
    """A forest scores its own training rows more boldly than it will ever score new ones."""
    if held_out is None or len(np.unique(own)) < min(len(own) / 2, 1000):
        return own
    both = np.isfinite(own + held_out)
    inside, outside = (Ranking(-s[both], bad[both], weights[both]).auc for s in (own, held_out))
    return held_out if inside - outside > _OVERFIT else own


def _score_bands(scores: Floats, weights: Floats) -> tuple[Spread, tuple[float, ...]]:
    distinct, rows = tally(scores.round(4), weights)
    cuts = even_cuts(rows, _SCORE_BANDS)
    # Halfway between two scores, so that rounding cannot move a score across an edge.
    edges = ((distinct[cuts - 1] + distinct[cuts]) / 2).round(5).tolist()
    counts, sums = (np.add.reduceat(x, np.append(0, cuts)) for x in (rows, rows * distinct))
    return Spread((*_rounded(counts), 0.0), tuple(edges)), _rounded(sums / counts)


def _input_spread(input_: Input, values: Floats, weights: Floats) -> Spread:
    distinct, rows = tally(values, weights)
    edges: list[float] = []
    if isinstance(input_, CategoryInput):
        commonest = np.argsort(-rows, kind="stable")[:_MOST_CATEGORIES]
        apart = [value for value in distinct[commonest].tolist() if value >= 0]
    else:
        apart = list(input_.codes)
        ordinary = ~np.isin(distinct, apart)
        edges = round_edges(distinct[ordinary], rows[ordinary], _INPUT_BANDS)
    unfamiliar = round(float(weights @ input_.unfamiliar(values)), 6)
    counts = _rounded(_count(edges, apart, values, weights))
    return Spread(counts, tuple(edges), tuple(apart), unfamiliar)


def _places(edges: Sequence[float], apart: Sequence[float], values: Floats) -> Indices:
    places = np.searchsorted(edges, values, "right")
    for place, value in enumerate(apart, len(edges) + 1):
        places[values == value] = place
    blank = len(edges) + len(apart) + 1
    places[np.isnan(values)] = blank
    places[values == UNREADABLE] = blank + 1
    return places


def _count(
    edges: Sequence[float], apart: Sequence[float], values: Floats, weights: Floats
) -> Floats:
    bands = len(edges) + len(apart) + 2
    return np.bincount(_places(edges, apart, values), weights, bands)[:bands].astype(float)


def _rounded(rows: Floats) -> tuple[float, ...]:
    return tuple(rows.round(6).tolist())


def _row_hashes(values: Floats, bad: Floats) -> NDArray[np.uint64]:
    """Values count to single precision, so that a trip through another file format is harmless."""
    hashes = bad.astype(np.uint64)
    for row in values:
        single = (np.nan_to_num(row, nan=-3e38).clip(-3e38, 3e38) + 0.0).astype(np.float32)
        hashes = (hashes + single.view(np.uint32) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


def _fingerprint(hashes: NDArray[np.uint64]) -> str:
    return hashlib.sha256(np.sort(hashes).astype("<u8").tobytes()).hexdigest()[:16]


def _short(hashes: NDArray[np.uint64]) -> Indices:
    return (hashes & np.uint64(0xFFFFFFFF)).astype(np.int64)
