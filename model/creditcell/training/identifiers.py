"""Recognising columns that say who a borrower is, and nothing about their risk."""

import numpy as np

from creditcell.headings import heading_words
from creditcell.training.columns import Column

_LABELS = {
    "#", "code", "guid", "id", "identifier", "key", "name", "no", "nr", "num", "number", "ref",
    "reference", "uuid",
}  # fmt: skip
_OWNERS = {
    "account", "acct", "agreement", "app", "applicant", "application", "borrower", "business",
    "card", "case", "client", "company", "contract", "counterparty", "cust", "customer", "debtor",
    "facility", "family", "firm", "first", "full", "given", "guarantor", "last", "loan", "member",
    "mobile", "national", "obligor", "obs", "passport", "person", "phone", "record", "row",
    "serial", "tax", "user",
}  # fmt: skip
_ALWAYS = {
    "forename", "guid", "iban", "id", "identifier", "name", "nino", "ssn", "surname", "uuid",
}  # fmt: skip
_NAMES_A_PARTY = _OWNERS | {"address", "email", "employer", "name", "street"}
_MANY = 20


def identifier_by_name(heading: str) -> bool:
    """
    >>> [identifier_by_name(name) for name in ("Applicant ID", "OBS#", "num_loans", "product_id")]
    [True, True, False, False]
    """
    words = heading_words(heading)
    letters = "".join(words)
    if letters in _ALWAYS or (len(words) == 2 and words[0] == "id" and words[1] in _OWNERS):
        return True
    # "Loan number" may count a repeat customer's loans, so there the values decide.
    labels = _LABELS - {"code", "no", "num", "number"}
    return any(
        letters.endswith(label) and letters.removesuffix(label) in _OWNERS for label in labels
    )


def identifier_by_values(column: Column) -> bool:
    filled = column.values[np.isfinite(column.values)]
    words = heading_words(column.name) or [""]
    labelled = words[-1] in _LABELS or "id" in words
    if len(filled) < _MANY or column.kind == "date":
        return False
    if column.kind == "category":
        distinct = len(column.categories)
        if distinct > _MANY and (words[-1] in _NAMES_A_PARTY - {"business", "card", "facility"}):
            return True
        return distinct > 0.9 * len(filled) or (
            labelled and words[-1] != "code" and distinct > max(_MANY, len(filled) / 30)
        )
    if not (filled == filled.round()).all():
        return False
    if not labelled and np.ptp(filled) < len(filled) - 1:
        return False
    distinct = len(np.unique(filled))
    if "id" in words:
        return distinct > max(_MANY, len(filled) / 30)
    serial = distinct == len(filled) and np.ptp(filled) < 1.5 * distinct
    return bool(serial or (labelled and distinct > 0.5 * len(filled)))
