"""A report's words, for a model whose outcome is a response and not a default."""

import re
from collections.abc import Callable

Words = Callable[[str], str]
"""Takes text of our own only: a user's column may be called "default" too."""

_FOR_A_RESPONSE = {
    "a PD": "a probability",
    "PDs": "probabilities",
    "PD": "probability",
    "good borrowers from bad": "those who respond from those who do not",
    "borrowers": "customers",
    "borrower": "customer",
    "defaults": "responses",
    "default": "response",
    "safest": "least likely",
    "riskiest": "likeliest",
    "safer": "less likely",
    "riskier": "likelier",
    "goods": "non-responders",
    "bads": "responders",
    "good": "no response",
    "bad": "response",
    "refused": "selected",
    "accepted": "passed over",
    "approved": "selected",
    "approval": "selection",
    "loans": "customers",
}
_ANY = re.compile(rf"\b({'|'.join(_FOR_A_RESPONSE)})\b", re.IGNORECASE)
_BY_LOWER_CASE = {ours.lower(): theirs for ours, theirs in _FOR_A_RESPONSE.items()}


def for_a_response(text: str) -> str:
    """
    >>> for_a_response("PDs are too low. Mean PD, Default rate")
    'Probabilities are too low. Mean probability, Response rate'
    """

    def swap(match: re.Match[str]) -> str:
        word, before = _BY_LOWER_CASE[match[0].lower()], text[: match.start()]
        starts = not before or before.endswith(". ")
        capital = match[0][0].isupper() and (starts or not match[0].startswith("PD"))
        return word.capitalize() if capital else word

    return _ANY.sub(swap, text)


def words_for(response: bool) -> Words:
    return for_a_response if response else str
