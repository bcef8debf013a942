"""Matching columns by name."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import count

from creditcell.errors import CreditcellError
from creditcell.wording import listed, quoted

SEPARATORS = " \t\n\r\u00a0_-."
_WITHOUT_SEPARATORS = str.maketrans("", "", SEPARATORS)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|#")
_SUFFIX = re.compile(r" \(creditcell( \d+)?\)$")


def heading_key(heading: str) -> str:
    """What is left of a heading when letter case and separators are set aside.

    Other signs stay, because "Debt %" and "Debt $" are different columns.

    >>> heading_key("Annual Income") == heading_key("annual_income") == heading_key("AnnualIncome")
    True
    """
    return unicodedata.normalize("NFC", heading).lower().translate(_WITHOUT_SEPARATORS)


def heading_words(heading: str) -> list[str]:
    """
    >>> heading_words("codeGender"), heading_words("OBS#"), heading_words("Âge_2")
    (['code', 'gender'], ['obs', '#'], ['age', '2'])
    """
    letters = unicodedata.normalize("NFKD", heading)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return [word.lower() for word in _WORD.findall(plain)]


def plain_name(heading: str) -> str:
    """
    >>> plain_name("debt_to_income"), plain_name("Credit  Score")
    ('Debt to income', 'Credit Score')
    """
    name = " ".join(heading.replace("_", " ").split())
    return name[:1].upper() + name[1:]


@lru_cache(maxsize=64)
def find_columns(names: tuple[str, ...], headings: tuple[str, ...]) -> tuple[int, ...]:
    """Where each name stands among the headings. Every absent or doubled one is reported."""
    places: dict[str, list[int]] = {}
    for place, heading in enumerate(headings):
        places.setdefault(heading_key(heading), []).append(place)
    keys = [heading_key(name) for name in names]
    spare = [heading for heading in headings if heading and heading_key(heading) not in keys]
    problems = []
    for name, key in zip(names, keys):
        if key not in places:
            problems.append(f"{quoted(name)} is absent{_nearest(name, spare)}")
        elif len(places[key]) > 1:
            problems.append(f"{quoted(name)} appears {len(places[key])} times")
    if problems:
        raise CreditcellError(
            f"Column {listed(problems, most=len(problems))}: "
            "give each needed column one heading with that name."
        )
    return tuple(places[key][0] for key in keys)


def _nearest(name: str, headings: Sequence[str]) -> str:
    by_key = {heading_key(heading): heading for heading in headings}
    near = get_close_matches(heading_key(name), by_key, n=1, cutoff=0.4)
    return f" (nearest heading: {quoted(by_key[near[0]])})" if near else ""


def free_heading(result: str, taken: Iterable[str]) -> str:
    """
    >>> free_heading("PD", ["Income"]), free_heading("PD", ["pd"])
    ('PD', 'PD (creditcell)')
    """
    keys = set(map(heading_key, taken))
    suffixes = (("", " (creditcell)")[n] if n < 2 else f" (creditcell {n})" for n in count())
    return next(result + end for end in suffixes if heading_key(result + end) not in keys)


def result_key(heading: str) -> str:
    """The key of a heading that `free_heading` gave."""
    return heading_key(_SUFFIX.sub("", heading))
