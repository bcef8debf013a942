"""Moving a PD by notches.

A notch is a step of the default letter scale, whatever scale then grades the PD: on a user's
scale of three grades, one step would multiply or divide a PD several times over.
"""

import math
from bisect import bisect_left

from creditcell.ratings import DEFAULT_SCALE


def _log_odds(pd: float) -> float:
    pd = min(max(pd, 1e-15), 1 - 1e-15)
    return math.log(pd / (1 - pd))


_BOUNDS = [grade.pd_up_to for grade in DEFAULT_SCALE.grades]
_INNER = list(map(_log_odds, _BOUNDS[:-1]))
# The end grades are open, so each is taken to span a doubling of the odds.
_EDGES = [_INNER[0] - math.log(2), *_INNER, _INNER[-1] + math.log(2)]


def notch(pd: float, notches: int) -> float:
    """The PD so many grades further down. It keeps its place within its grade, in log-odds.

    >>> [round(notch(0.005, notches), 4) for notches in (-1, 0, 2, 99)]
    [0.0034, 0.005, 0.0177, 0.6641]
    """
    start = bisect_left(_BOUNDS, pd)
    end = min(max(start + notches, 0), len(_BOUNDS) - 1)
    if end == start:
        return pd
    low, high = _EDGES[start : start + 2]
    share = min(max((_log_odds(pd) - low) / (high - low), 0.001), 0.999)
    low, high = _EDGES[end : end + 2]
    return 1 / (1 + math.exp(-low - share * (high - low)))


def notched(notches: int | None) -> str:
    """
    >>> notched(2), notched(-1), notched(0), notched(None)
    ('2 down', '1 up', 'none', '')
    """
    if notches is None:
        return ""
    return f"{abs(notches)} {'down' if notches > 0 else 'up'}" if notches else "none"
