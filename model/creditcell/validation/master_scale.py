"""Fitting a master scale whose grades have rising, distinct default rates."""

import numpy as np

from creditcell.arrays import Floats
from creditcell.ratings import Grade, RatingScale
from creditcell.validation.bands import round_edges, tally
from creditcell.validation.calibration import Groups
from creditcell.validation.performance import Performance

MOST_GRADES = 10
_CANDIDATES = 40
DISTINCT_Z = 2.5
"""Stricter than a single test would be, because the bounds are chosen among many."""


def fit_scale(performance: Performance) -> RatingScale:
    """The likeliest grades among those in which each defaults clearly more than the one before."""
    pds = performance.population_pds
    edges = round_edges(*tally(pds, performance.weights), _CANDIDATES)
    bounds = np.array([*(edge for edge in edges if 0 < edge < 1), 1.0])
    bands = performance.grouped(bounds.searchsorted(pds), len(bounds))
    ends = bounds[np.array(_best_ends(bands)) - 1].tolist()
    return RatingScale(tuple(Grade(f"R{place}", end) for place, end in enumerate(ends, 1)))


def rise_z(rows: Floats, defaults: Floats, next_rows: Floats, next_defaults: Floats) -> Floats:
    """By how many standard errors the next group's default rate is higher."""
    with np.errstate(divide="ignore", invalid="ignore"):
        pooled = (defaults + next_defaults) / (rows + next_rows)
        error = np.sqrt(pooled * (1 - pooled) * (1 / rows + 1 / next_rows))
        z: Floats = (next_defaults / next_rows - defaults / rows) / error
    return z


def _best_ends(bands: Groups) -> list[int]:
    """Dynamic programming over the first and last band of the latest grade."""
    from scipy.special import xlogy

    totals = (np.append(0, counts.cumsum()) for counts in (bands.rows, bands.defaults))
    rows, defaults = (np.maximum(total - total[:, None], 0) for total in totals)
    goods = np.maximum(rows - defaults, 0)
    likelihood = xlogy(defaults, defaults) + xlogy(goods, goods) - xlogy(rows, rows)
    likelihood[rows == 0] = -np.inf
    distinct = rise_z(rows[:, :, None], defaults[:, :, None], rows, defaults) >= DISTINCT_Z

    best = np.full(rows.shape, -np.inf)
    best[0] = likelihood[0]
    tables, origins = [best], []
    for _ in range(MOST_GRADES - 1):
        options = np.where(distinct, tables[-1][:, :, None], -np.inf)
        origins.append(options.argmax(axis=0))
        tables.append(options.max(axis=0) + likelihood)
    extra = int(np.argmax([table[:, -1].max() for table in tables]))
    ends = [len(bands.rows), int(tables[extra][:, -1].argmax())]
    for origin in reversed(origins[:extra]):
        ends.append(int(origin[ends[-1], ends[-2]]))
    return ends[-2::-1]
