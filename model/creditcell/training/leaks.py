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
    r"|recover(y|ies|ed)|write ?off|written ?off"
    r"|\b(settlement|hardship|lgd|ead|payment plan"
    r"|(net |credit |realised |realized |final )loss|loss (amount|given)"
    r"|(default|charge ?off|closed?|closure) (date|amount|reason)|(at|after|post) default)\b"
)
_MAYBE_AFTERWARDS = re.compile(
    r"default|(charged?|chg|chrg) ?off|collect(ion|or)|foreclos|reposs|impair|workout|bad ?debt"
    r"|\b(bad|failed|bankrupt|loss|dpd|past due|overdue|arrears|np[al](amt)?|wo|provisions?)\b"
    r"|^((account|acct|contract|current|facility|final|fully|ifrs|is|ln|loan|(re)?payment|9) )*"
    r"(status|outcome|result|stage|closed|(re)?paid|current( balance| bal| principal)?)"
    r"( (code|flag|in full|off))?$"
)
# These are as often about something else, as in "Employment status" or "Current account".
_VAGUE = re.compile(r"\b(status|outcome|result|charged?|closed|repaid|paid|stage|current)\b")
_BEFOREHAND = re.compile(
    r"\b(prev|prior(?!it)|hist)"
    r"|\b(earlier|bureau|application|origination|on file|last \d+|past(?! due))\b"
)
_MAYBE_BEFOREHAND = re.compile(r"\b(since|within|times|years|ratio)\b")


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


def _finds_most_bads(evidence: Evidence) -> bool:
    all_bad = evidence.bads >= 0.95 * np.maximum(evidence.rows, 5)
    return bool(evidence.auc >= 0.99 or evidence.bads[all_bad].sum() >= 0.5 * evidence.bads.sum())


def _marks_only_bads(evidence: Evidence) -> bool:
    """Whether all but the usual values, such as 0 or blank, belong to bad loans, beyond chance."""
    unusual = evidence.goods < 0.1 * evidence.goods.sum()
    bads = evidence.bads[unusual].sum()
    return bool(bads >= 0.95 * evidence.rows[unusual].sum() and evidence.rate**bads < 1e-4)


def is_decisive(evidence: Evidence) -> bool:
    """Whether some values all but settle the outcome."""
    rows = evidence.rows
    no_bad = (evidence.bads == 0) & (rows * evidence.rate >= 5)
    return _finds_most_bads(evidence) or bool(
        rows[no_bad].sum() >= 0.3 * rows.sum() and evidence.bins.count <= 12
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
        is_plain = _AFTERWARDS.search(words)
        is_named = is_plain or _MAYBE_AFTERWARDS.search(words)
        if _MAYBE_BEFOREHAND.search(words):
            leaks = bool(is_named) and _marks_only_bads(evidence)
        elif is_named:
            leaks = _marks_only_bads(evidence) or is_decisive(evidence)
            if is_plain:
                plain.add(name)
                leaks |= evidence.auc >= 0.75 and evidence.signal > 5
        else:
            leaks = bool(_VAGUE.search(words)) and _finds_most_bads(evidence)
        if leaks:
            found.add(name)
    return found | plain if found & plain else found
