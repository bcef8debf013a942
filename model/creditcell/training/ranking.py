"""How well PDs rank borrowers."""

import numpy as np

from creditcell.arrays import Floats


def auc_of_counts(bads: Floats, goods: Floats) -> float:
    """The AUC of groups listed from safest to riskiest. Ties count a half."""
    return float(bads @ _share_below(goods) / bads.sum())


def auc_and_error(pds: Floats, bad: Floats, weights: Floats) -> tuple[float, float]:
    """The AUC and DeLong's standard error. A weight counts as that many rows."""
    _, groups = np.unique(pds, return_inverse=True)
    bads = np.bincount(groups, weights * bad).astype(float)
    goods = np.bincount(groups, weights * (1 - bad)).astype(float)
    auc = auc_of_counts(bads, goods)
    variance = 0.0
    for counts, placements in ((bads, _share_below(goods)), (goods, 1 - _share_below(bads))):
        total = counts.sum()
        variance += counts @ (placements - auc) ** 2 / (total - 1) / total
    return auc, float(np.sqrt(variance))


def _share_below(counts: Floats) -> Floats:
    shares: Floats = (counts.cumsum() - counts / 2) / counts.sum()
    return shares
