"""Recognising columns that hold a protected attribute."""

from creditcell.headings import heading_words
from creditcell.training.columns import Column

_WORDS = {
    "sex": {"female", "genero", "geschlecht", "male", "salutation", "sex", "sexe", "sexo"},
    "age": {"birthday", "born", "dob", "edad", "idade", "yob"},
    "race": {"caste", "hispanic", "race", "racial", "tribe"},
    "religion": {"faith"},
    "marital status": {"divorced", "familienstand", "widow", "widowed"},
    "nationality": {"foreigner", "immigrant", "immigration"},
}
# Long enough to be found inside a run of letters, as in "maritalstatus".
_STEMS = {
    "sex": ("gender", "pregnan", "sexual"),
    "nationality": (
        "birthcountry", "birthplace", "citizen", "cityofbirth", "countryofbirth",
        "countryoforigin", "foreignnational", "foreignworker", "nacionali", "nationalit",
        "nationalorigin", "nativecountry", "placeofbirth", "stateofbirth",
    ),
    "age": ("birth", "yearsold"),
    "race": ("ethnic",),
    "religion": ("religio",),
    "marital status": (
        "civilstatus", "estadocivil", "familystatus", "marital", "marriage", "married",
    ),
    "disability": ("disabilit", "disabled", "handicap"),
}  # fmt: skip
_PEOPLE = {
    "applicant", "borrower", "cardholder", "client", "cust", "customer", "director", "guarantor",
    "holder", "member", "owner", "person", "spouse", "user",
}  # fmt: skip
_THINGS = {
    "acc", "account", "accounts", "acct", "arrears", "asset", "auto", "building", "bureau",
    "business", "car", "card", "cl", "collateral", "company", "contract", "credit", "debt",
    "device", "email", "employment", "equipment", "facility", "file", "firm", "history", "home",
    "house", "inventory", "invoice", "job", "line", "lines", "loan", "mortgage", "newest",
    "oldest", "phone", "property", "receivable", "receivables", "relationship", "sim",
    "statement", "statements", "trade", "tradeline", "trades", "vehicle",
}  # fmt: skip
_VALUES = {
    "sex": [{"male", "female"}, {"man", "woman"}, {"mr", "mrs"}, {"mr", "ms"}],
    "marital status": [{"married", "single"}, {"married", "divorced"}, {"married", "unmarried"}],
    "race": [{"white", "black", "asian"}, {"hispanic", "white"}, {"caucasian", "asian"}],
    "religion": [{"christian", "muslim"}, {"hindu", "muslim"}, {"catholic", "protestant"}],
}


def protected_by_name(heading: str) -> str | None:
    """The attribute that a heading names, if any.

    >>> [protected_by_name(name) for name in ("Age in Years", "DOB", "code_gender", "loan_age")]
    ['age', 'age', 'sex', None]
    """
    words = heading_words(heading)
    letters = "".join(words)
    for attribute, stems in _STEMS.items():
        if any(stem in letters for stem in stems):
            return attribute
    for attribute, marks in _WORDS.items():
        if marks.intersection(words):
            return attribute
    if letters == "foreign":
        return "nationality"
    return "age" if _is_persons_age(words, letters) else None


def _is_persons_age(words: list[str], letters: str) -> bool:
    if "age" not in words:
        return (
            letters in {"alter", "ageband", "agegroup", "ageinyears", "agerange", "ageyears"}
            or (letters.endswith("age") and letters.removesuffix("age") in _PEOPLE)
        )  # fmt: skip
    at_some_time = words[:2] in (["age", "at"], ["age", "when"])
    return at_some_time or bool(_PEOPLE.intersection(words)) or not _THINGS.intersection(words)


def protected_by_values(column: Column) -> str | None:
    """The attribute that a column's categories spell out, whatever its heading."""
    if len(column.categories) > 20:
        return None
    if {name.lower() for name in column.categories} - {"u", "x", "unknown"} == {"m", "f"}:
        return "sex"
    words = {word for name in column.categories for word in heading_words(name)}
    return next((name for name, sets in _VALUES.items() if any(s <= words for s in sets)), None)
