"""Moving a PD along the rating scale, so that PD and grade always agree."""

import math
from bisect import bisect_left

from creditcell.ratings import RatingScale


class Ladder:
    """A PD that moves by some grades keeps its place within its grade, measured in log-odds.

    >>> from creditcell.ratings import DEFAULT_SCALE
    >>> ladder = Ladder(DEFAULT_SCALE)
    >>> [ladder.grade(ladder.moved(0.005, notches)) for notches in (-1, 0, 2, 99)]
    ['BB+', 'BB', 'B+', 'C']
    """

    def __init__(self, scale: RatingScale) -> None:
        self._names = [grade.name for grade in scale.grades]
        self._bounds = [grade.pd_up_to for grade in scale.grades]
        # The end grades are open, so each is taken to span a doubling of the odds.
        inner = [_log_odds(bound) for bound in self._bounds[:-1]] or [0.0]
        self._edges = [inner[0] - math.log(2), *inner, inner[-1] + math.log(2)]

    def grade(self, pd: float) -> str:
        return self._names[bisect_left(self._bounds, pd)]

    def moved(self, pd: float, notches: int) -> float:
        start = bisect_left(self._bounds, pd)
        end = min(max(start + notches, 0), len(self._bounds) - 1)
        if end == start:
            return pd
        low, high = self._edges[start : start + 2]
        share = min(max((_log_odds(pd) - low) / (high - low), 0.001), 0.999)
        low, high = self._edges[end : end + 2]
        return 1 / (1 + math.exp(-low - share * (high - low)))


def _log_odds(pd: float) -> float:
    pd = min(max(pd, 1e-15), 1 - 1e-15)
    return math.log(pd / (1 - pd))


def notched(notches: int | None) -> str:
    """
    >>> notched(2), notched(-1), notched(0), notched(None)
    ('2 down', '1 up', 'none', '')
    """
    if notches is None:
        return ""
    return f"{abs(notches)} {'down' if notches > 0 else 'up'}" if notches else "none"
