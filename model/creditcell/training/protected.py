"""Recognising columns that hold a protected attribute."""

import re

from creditcell.headings import heading_words
from creditcell.training.columns import Column

_WORDS = {
    "sex": {
        "female", "genero", "geschlecht", "gndr", "male", "salutation", "sex", "sexe", "sexo",
        "woman", "women",
    },
    "age": {"birthday", "born", "bth", "dob", "edad", "idade", "leeftijd", "yob"},
    "race": {"bame", "caste", "hispanic", "latino", "race", "racial", "raza", "tribe"},
    "religion": {"faith"},
    "marital status": {"divorced", "familienstand", "widow", "widowed"},
    "nationality": {"foreigner", "immigrant", "immigration"},
}  # fmt: skip
# Long enough to be found inside a run of letters, as in "maritalstatus".
_STEMS = {
    "sex": ("gender", "maternity", "pregnan", "sexual", "womanowned", "womenowned"),
    "nationality": (
        "birthcountry", "birthplace", "citizen", "cityofbirth", "countryofbirth",
        "countryoforigin", "foreignnational", "foreignworker", "nacionali", "nationalit",
        "nationalorigin", "nativecountry", "passportcountry", "placeofbirth", "stateofbirth",
        "visastatus",
    ),
    "age": ("birth", "yearsold"),
    "race": ("aborigin", "ethnic", "indigenous", "minority", "skincolo", "skintone"),
    "religion": ("religio",),
    "marital status": (
        "civilstatus", "estadocivil", "etatcivil", "familystatus", "marital", "marriage",
        "married", "marstat",
    ),
    "disability": ("disabilit", "disabled", "handicap"),
}  # fmt: skip
_PEOPLE = {
    "applicant", "borrower", "cardholder", "ceo", "child", "client", "cust", "customer",
    "dependent", "director", "employee", "guarantor", "head", "holder", "husband", "member",
    "owner", "person", "principal", "spouse", "student", "user", "wife",
}  # fmt: skip
_THINGS = {
    "acc", "account", "acct", "address", "alert", "ar", "arrears", "asset", "auto", "autopay",
    "bike", "boat", "building", "bureau", "business", "car", "card", "ccj", "cl", "collateral",
    "company", "contract", "credit", "creditors", "debit", "debt", "debtors", "default",
    "delinquency", "device", "domain", "email", "employment", "enquiry", "entity", "equipment",
    "facility", "file", "firm", "fleet", "handset", "history", "home", "house", "inquiry",
    "inventory", "invoice", "job", "judgment", "lease", "line", "loan", "login", "machine",
    "machinery", "membership", "mortgage", "newest", "notification", "oldest", "order", "overdraft",
    "payable", "payment", "phone", "plant", "policy", "property", "receivable", "relationship",
    "shop", "sim", "sms", "statement", "stock", "store", "tractor", "trade", "tradeline", "trailer",
    "transaction", "truck", "vehicle", "vintage", "wallet",
}  # fmt: skip
_THINGS |= {f"{thing}s" for thing in _THINGS}
_INNOCENT = re.compile(
    rf"\b(({'|'.join(sorted(_THINGS))}) (is )?disabled|(business|company|firm) birth|good faith"
    r"|age (in|on) (books?|bureau|business|file)|citizens bank"
    r"|minority (interest|share|stake)\w*)\b"
)
# Too short or too common to count unless they are the whole heading, less its separators.
_SOMEONE = f"({'|'.join(sorted(_PEOPLE))}|app|appl)?"
_WHOLE = {
    attribute: re.compile(rf"(is|has)?{_SOMEONE}({pattern})(cd|code|flag|id|ind|yn)?\d*")
    for attribute, pattern in {
        "sex": "sex|gndr|man",
        "age": rf"ages?(of)?{_SOMEONE}(in)?(band|bucket|cat|group|grp|range|sq|years|yrs)?|alter"
        r"|dob|(aged)?(over|under)(?![39]0)[1-8]\ds?(years)?|(years|yrs)toretirement",
        "race": "race|black|white|asian",
        "marital status": "single|spouse",
        "nationality": "foreign",
        "disability": "pwd",
    }.items()
}
_VALUES = {
    "sex": [
        {"male", "female"}, {"man", "woman"}, {"men", "women"}, {"mr", "mrs"}, {"mr", "ms"},
        {"mr", "miss"}, {"homme", "femme"}, {"hombre", "mujer"}, {"shri", "smt"},
    ],
    "marital status": [
        {"married", "single"}, {"married", "divorced"}, {"married", "unmarried"},
        {"marie", "celibataire"},
    ],
    "race": [
        {"white", "black", "asian"}, {"hispanic", "white"}, {"caucasian"}, {"african", "white"},
        {"obc", "sc"}, {"obc", "general"}, {"sc", "st", "general"},
    ],
}  # fmt: skip
_RELIGIONS = {
    "buddhist", "catholic", "christian", "christianity", "hindu", "hinduism", "islam", "jain",
    "jewish", "muslim", "protestant", "sikh",
}  # fmt: skip
_NEITHER_SEX = {
    "c", "company", "couple", "j", "joint", "n", "n/a", "na", "nb", "o", "other", "t", "u",
    "unknown", "x", "xna",
}  # fmt: skip
_TERMS = {"freq", "frequency", "interest", "rate", "repayment", "schedule"}
_COLOURS = {"blue", "gold", "gray", "green", "grey", "platinum", "red", "silver"}


def protected_by_name(heading: str) -> str | None:
    """The attribute that a heading names, if any.

    >>> [protected_by_name(name) for name in ("Age in Years", "DOB", "code_gender", "loan_age")]
    ['age', 'age', 'sex', None]
    """
    words = _INNOCENT.sub("_", " ".join(heading_words(heading))).split()
    letters = "".join(words)
    for attribute, stems in _STEMS.items():
        if any(stem in letters for stem in stems):
            return attribute
    for attribute, marks in _WORDS.items():
        if marks.intersection(words):
            return attribute
    if "age" in words:
        return "age" if _is_persons_age(words) else None
    return next((name for name, whole in _WHOLE.items() if whole.fullmatch(letters)), None)


def _is_persons_age(words: list[str]) -> bool:
    """The last noun says whose age it is: "customer account age", "age of home buyer"."""
    place = words.index("age")
    after = re.split(
        r"\b(?:as|at|for|in|of|on|when)\b", " ".join(words[place + 1 :]).removeprefix("of ")
    )
    for word in (*reversed(words[:place]), *reversed(after[0].split())):
        if word in _THINGS:
            return False
        if word.removesuffix("s") in _PEOPLE or re.search("...(er|or|ee|ant|ist)s?$", word):
            return True
    return True


def protected_by_values(column: Column) -> str | None:
    """The attribute that a column's categories spell out, whatever its heading."""
    if not 0 < len(column.categories) <= 20:
        return None
    heading = set(heading_words(column.name))
    # Under "Rate type" or "Pay frequency", F and M are fixed and mixed, or fortnightly and monthly.
    if {name.lower() for name in column.categories} - _NEITHER_SEX == {"m", "f"}:
        return None if heading & _TERMS else "sex"
    words = {word for name in column.categories for word in heading_words(name)}
    if len(words & _RELIGIONS) > 1:
        return "religion"
    of_people = not heading & _THINGS or heading & _PEOPLE
    if of_people and {"white", "black"} <= words and not words & _COLOURS:
        return "race"
    if not heading & _THINGS and "old" in words and words & {"year", "years", "yrs"}:
        return "age"
    return next((name for name, sets in _VALUES.items() if any(s <= words for s in sets)), None)
