"""Recognising columns that give the outcome away."""

import re

import numpy as np

from creditcell.headings import heading_words
from creditcell.training.evidence import Evidence

# Headings are matched as lower-case words with single spaces between them.
_AFTERWARDS = re.compile(
    r"^(last|latest|next|final) (payment|pymnt|pmt|repayment|fico|credit pull)"
    r"|^(total|tot) (pymnt|payments?|rec|received|repaid|paid)\b"
    r"|\b(out prncp|outstanding principal|principal (outstanding|paid|repaid)|amount repaid)\b"
    r"|\b(recover(y|ies|ed)|settlement|hardship|write ?offs?|written off|lgd|ead|payment plan"
    r"|(net |credit |realised |realized |final )loss|loss (amount|given)"
    r"|(default|charge ?off|closed?|closure) (date|amount|reason)|(at|after|post) default)\b"
)
_MAYBE_AFTERWARDS = re.compile(
    r"\b(status|outcome|result|default(s|ed)?|bad|failed|bankrupt|charged?|chargeoff|loss|closed"
    r"|collections?|dpd|past due|overdue|arrears|repaid|paid|npl|stage|provisions?|current)\b"
)
_BEFOREHAND = re.compile(
    r"\b(prev|previous|previously|prior|earlier|history|historical|since|within|bureau|times"
    r"|application|origination|on file|last \d+|past \d+|years|ratio)\b"
)


def restates_outcome(evidence: Evidence) -> bool:
    """Whether a few values, or the mere presence of one, tell good from bad almost without fail."""
    bads, goods, column = evidence.bads, evidence.goods, evidence.column
    tolerated = 0.02 * min(bads.sum(), goods.sum())
    if column.kind == "category" or evidence.bins.ordered <= 3:
        return bool(np.minimum(bads, goods).sum() <= tolerated)
    for side, other in ((bads, goods), (goods, bads)):
        place = side.argmax()
        if side.sum() - side[place] + other[place] <= tolerated:
            return len(np.unique(column.values[evidence.places == place])) == 1
    return False


def is_decisive(evidence: Evidence) -> bool:
    """Whether some values all but settle the outcome."""
    bads, rows = evidence.bads, evidence.rows
    all_bad = bads >= 0.95 * np.maximum(rows, 5)
    no_bad = (bads == 0) & (rows * evidence.rate >= 5)
    return bool(
        evidence.auc >= 0.99
        or bads[all_bad].sum() >= 0.5 * bads.sum()
        or (rows[no_bad].sum() >= 0.3 * rows.sum() and evidence.bins.count <= 12)
    )


def is_very_strong(evidence: Evidence) -> bool:
    return (evidence.auc >= 0.9 and evidence.signal > 5) or is_decisive(evidence)


def known_afterwards(candidates: list[Evidence]) -> set[str]:
    """The columns whose names and values both mark them as known only after the outcome.

    Once one plainly named column proves that the extract was taken afterwards, its plainly named
    neighbours go too: interest received says little alone, and much beside the instalment.
    """
    plain, found = set(), set()
    for evidence in candidates:
        name = evidence.column.name
        words = " ".join(heading_words(name))
        if _BEFOREHAND.search(words):
            continue
        if _AFTERWARDS.search(words):
            plain.add(name)
            if is_decisive(evidence) or (evidence.auc >= 0.75 and evidence.signal > 5):
                found.add(name)
        elif _MAYBE_AFTERWARDS.search(words) and is_decisive(evidence):
            found.add(name)
    return found | plain if found & plain else found
