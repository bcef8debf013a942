"""Out-of-sample quality: the whole fit, binning and selection included, repeated on folds."""

from collections.abc import Callable

import numpy as np
from joblib import Parallel, delayed
from scipy.special import expit
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold

from creditcell.arrays import Floats, Indices
from creditcell.development import Quality
from creditcell.training.columns import Column
from creditcell.training.evidence import evidence_of
from creditcell.training.fit import fit
from creditcell.validation.ranking import auc_and_error, auc_interval


def cross_validate(
    columns: list[Column], bad: Floats, weights: Floats, folds: int, done: Callable[[], object]
) -> Quality | None:
    """None if the rows are too few to split, as in a table of weighted totals."""
    if min(bad.sum(), (1 - bad).sum()) < 2 * folds:
        return None
    order = _order_by_content([bad, weights, *(column.values for column in columns)])
    splitter = StratifiedKFold(folds, shuffle=True, random_state=0)
    splits = [(order[fitted], order[held]) for fitted, held in splitter.split(order, bad[order])]
    work = Parallel(n_jobs=2, prefer="threads", return_as="generator")
    jobs = (delayed(_held_out)(columns, bad, weights, *split) for split in splits)
    pds = np.empty(len(bad))
    for predicted, (_, held) in zip(work(jobs), splits):
        pds[held] = predicted
        done()

    auc, error = auc_and_error(pds.round(12), bad, weights)
    low, high = auc_interval(auc, error)
    loss = log_loss(bad, pds, sample_weight=weights)
    return Quality(
        round(auc, 4),
        round(low, 4),
        round(high, 4),
        round(float(loss), 4),
        folds,
        f"{folds}-fold cross-validation",
    )


def _order_by_content(columns: list[Floats]) -> Indices:
    """An order of the rows that does not depend on how the user sorted rows or columns."""
    digest = np.zeros(len(columns[0]), dtype=np.uint64)
    for values in columns:
        bits = np.nan_to_num(values + 0.0, nan=-0.5).view(np.uint64)
        mixed = (bits ^ (bits >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
        digest += mixed ^ (mixed >> np.uint64(29))
    return np.lexsort([*columns[:2], digest])


def _held_out(
    columns: list[Column], bad: Floats, weights: Floats, fitted: Indices, held: Indices
) -> Floats:
    sample = bad[fitted], weights[fitted]
    card = fit([evidence_of(column.take(fitted), *sample) for column in columns], *sample)
    values = {column.name: column.values for column in columns}
    log_odds = np.full(len(held), card.intercept)
    for evidence, effects in card.inputs:
        log_odds += effects.take(evidence.bins.places(values[evidence.column.name][held]))
    pds: Floats = expit(log_odds)
    return pds
