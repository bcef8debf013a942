"""Recognising columns that say who a borrower is, and nothing about their risk."""

import re

import numpy as np

from creditcell.arrays import Floats
from creditcell.headings import heading_words
from creditcell.training.columns import Column

_LABELS = {
    "#", "code", "guid", "id", "identifier", "key", "name", "no", "nr", "num", "number", "ref",
    "reference", "uuid",
}  # fmt: skip
_PARTIES = {
    "applicant", "beneficiary", "borrower", "buyer", "cardholder", "client", "cliente", "company",
    "cosigner", "counterparty", "cust", "customer", "debtor", "director", "drawee", "entity",
    "firm", "guarantor", "hirer", "holder", "insured", "kunde", "lessee", "member", "merchant",
    "mortgagor", "obligor", "owner", "party", "payee", "payer", "payor", "person", "proprietor",
    "purchaser", "seller", "signer", "subscriber", "supplier", "tenant", "user", "vendor",
}  # fmt: skip
_OWNERS = _PARTIES | {
    "acc", "account", "accountholder", "acct", "agreement", "app", "application", "business",
    "card", "case", "contact", "contract", "facility", "family", "first", "full", "given", "last",
    "legal", "loan", "middle", "mobile", "national", "obs", "passport", "phone", "record",
    "registered", "row", "serial", "tax", "trading",
}  # fmt: skip
_ALWAYS = {
    "forename", "guid", "iban", "id", "identifier", "name", "nino", "ssn", "surname", "uuid",
}  # fmt: skip
_MAY_NAME_A_PARTY = (_OWNERS - {"business", "card", "facility", "legal", "trading"}) | {
    "address", "email", "employer", "name", "street",
}  # fmt: skip
_PERSONAL_NUMBERS = {
    "aadhaar", "aadhar", "bvn", "cif", "cnpj", "cpf", "dni", "ein", "gstin", "mobile", "msisdn",
    "ni", "nin", "pan", "passport", "phone", "socialsecurity", "tel", "telephone", "tin",
}  # fmt: skip
# Many borrowers share one of these, so its name or number says something about risk.
_GROUPS = {
    "bank", "branch", "brand", "campaign", "category", "channel", "city", "country", "county",
    "district", "form", "industry", "make", "model", "occupation", "plan", "product", "profession",
    "program", "programme", "province", "purpose", "region", "scheme", "sector", "segment", "state",
    "structure", "town", "type",
}  # fmt: skip
_MEASURES = {"age", "attempts", "confidence", "count", "days", "match", "months", "score", "years"}
_ADDRESSEE = re.compile(r"^(bill|billed|invoice|invoiced|ship|sold) to\b")
_PREPOSITION = re.compile(r" (?:as|at|by|for|in|of|per|to|with) ")
_COMPANY = re.compile(
    r"\w \W*(bv|corp|gmbh|inc|limited|llc|llp|ltd|ltda|plc|pty)\W*$", re.IGNORECASE
)
_FEW, _MANY = 5, 20


def _subject(heading: str) -> list[str]:
    """The words of a heading that say what it holds, with the chief one last.

    >>> [_subject(name) for name in ("Purpose of loan", "Name of borrower", "Bill to", "Payer 2")]
    [['purpose'], ['borrower', 'name'], ['party'], ['payer']]
    """
    words = " ".join(word for word in heading_words(heading) if not word.isdigit())
    chief, *rest = _PREPOSITION.split(_ADDRESSEE.sub("party", words))
    return (f"{rest[0]} {chief}" if rest and chief.endswith(("name", "id")) else chief).split(" ")


def _chief(words: list[str]) -> str:
    return words[-2] if len(words) > 1 and words[-1] in _LABELS else words[-1]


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
    return any(_is_labelled(one, _OWNERS, labels) for one in (letters, "".join(_subject(heading))))


def _is_labelled(letters: str, owners: set[str], labels: set[str] = _LABELS) -> bool:
    return any(letters.endswith(one) and letters.removesuffix(one) in owners for one in labels)


def identifier_by_values(column: Column) -> bool:
    filled = column.values[np.isfinite(column.values)]
    if len(filled) < _MANY or column.kind == "date":
        return False
    if column.kind == "category":
        return _are_names(_subject(column.name), column.categories, len(filled))
    words = heading_words(column.name) or [""]
    return bool((filled == filled.round()).all()) and _are_reference_numbers(words, filled)


def _are_names(words: list[str], categories: tuple[str, ...], rows: int) -> bool:
    distinct = len(categories)
    if distinct > 0.9 * rows:
        return True
    chief = _chief(words)
    if chief in _GROUPS:
        return False
    sample = categories[:: distinct // 100 + 1]
    companies = 2 * sum(bool(_COMPANY.search(name)) for name in sample) > len(sample)
    # A few values under "Customer" are sorts of customer, such as New and Existing.
    if chief.removesuffix("s") in _PARTIES or chief in _PERSONAL_NUMBERS:
        return companies or distinct > _FEW
    if (companies and distinct > _FEW) or (words[-1] in _MAY_NAME_A_PARTY and distinct > _MANY):
        return True
    return (words[-1] in _LABELS - {"code"} or _is_id(words)) and distinct > max(_MANY, rows / 30)


def _is_id(words: list[str]) -> bool:
    return words[-1] == "id" or ("id" in words and not _MEASURES.intersection(words))


def _are_reference_numbers(words: list[str], numbers: Floats) -> bool:
    letters, rows = "".join(words), len(numbers)
    if _is_labelled(letters, _PARTIES):
        return len(np.unique(numbers)) > _FEW
    if letters in _PARTIES or _is_labelled(letters, _OWNERS | _PERSONAL_NUMBERS):
        return bool(np.median(numbers) > _MANY)  # Smaller ones are counts or flags.
    is_personal = letters == "account" or {letters, _chief(words)} & _PERSONAL_NUMBERS
    if is_personal and np.median(numbers) >= 1e5:
        return True
    labelled = words[-1] in _LABELS or _is_id(words)
    if not labelled and np.ptp(numbers) < rows - 1:
        return False
    distinct = len(np.unique(numbers))
    if _is_id(words):
        return distinct > max(_MANY, rows / 30)
    serial = distinct == rows and np.ptp(numbers) < 1.5 * distinct
    return bool(serial or (labelled and distinct > 0.5 * rows))
