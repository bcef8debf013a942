"""Reducing a row's label to the plain words that the vocabulary is written in."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches

from creditcell.companies.units import UNIT_WORDS

_LONGEST = 300
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_NUMBERING = re.compile(
    r"^\W*(?:(?:\(?(?:[a-h]|[ivx]{1,5})[.)]|[\d.-]*\d[.)]?(?= ))[\s·:-]*|[ivx]{2,4} +)+"
)
_ASIDES = re.compile(
    # References to notes, workings such as (III-IV), and the small print of US balance sheets.
    r"\(?\b(?:see |refer )?(?:notes?|schedule)(?: no)?\.? ?\d[\w., &]*\)?"
    r"|[(\[] *(?:[a-h]|[ivx]+|\d{1,2})(?: *[-+=–] *(?:[a-h]|[ivx]+|\d{1,2}))* *[)\]]"
    r"|[,(:-]? *\b(?:net of|less|after) (?:an? |the )?(?:accumulated|allowances?|reserves? for"
    r"|provisions? for (?:doubtful|bad)|doubtful|expected credit|(?:unamorti[sz]ed )?discount).*"
    r"|[;,(:—–-] *(?:[$€£] ?[\d.]+ (?:par|stated)|no par|par value).*"
    r"|\((?:exclusive|excluding|including|includes|inclusive) [^)]*\)"
)
# "Profit (loss)", "(loss)/profit" and their like are one word, so that a lone "loss" means a loss.
_GAIN = r"(?:profits?|income|earnings?|surplus)"
_EITHER_SIGN = re.compile(
    rf"\b(?:{_GAIN} (?:or )?(?:loss(?:es)?|(?:accumulated )?deficit)"
    rf"|(?:loss(?:es)?|deficit) (?:or )?{_GAIN}(?! tax))\b(?! account| reserve)"
)
_SAME = {
    "amortisation": "amortization", "capitalisation": "capitalization", "taxes": "tax",
    "taxation": "tax", "profit": "income", "profits": "income", "earnings": "income",
    "earning": "income", "stockholders": "shareholder", "stockholder": "shareholder",
    "shareowners": "shareholder", "inventories": "inventory", "activities": "activity",
    "liabilities": "liability", "liab": "liability", "liabs": "liability", "losses": "loss",
    "securities": "security", "subsidiaries": "subsidiary", "properties": "property",
    "salaries": "salary", "parties": "party", "supplies": "supply", "ebidta": "ebitda",
    "noncurrent": "non current", "noncontrolling": "non controlling", "longterm": "long term",
    "shortterm": "short term", "lt": "long term", "st": "short term", "pretax": "pre tax",
    "cashflow": "cash flow", "cashflows": "cash flow", "accts": "account", "acct": "account",
    "tot": "total", "curr": "current", "exp": "expense", "depn": "depreciation", "1": "one",
    "yr": "year", "ops": "operation", "subtotal": "total", "mkt": "market", "amort": "amortization",
    "equiv": "equivalent", "acc": "account", "rec": "receivable", "op": "operating",
    "dep": "depreciation", "depr": "depreciation", "rev": "revenue", "ret": "retained",
}  # fmt: skip
_FILLERS = frozenset(("the", "and", "of", "s", "n", "sub", "a", "an", "its", "our"))


def plain_words(label: str) -> str:
    """
    >>> plain_words("(b) Trade Receivables, net of allowance of $12 (Note 4)")
    'trade receivable'
    >>> plain_words("TotalLiabilities"), plain_words("Profit/(loss) before taxation (£'000)")
    ('total liability', 'income before tax')
    """
    text = unicodedata.normalize("NFKD", _CAMEL.sub(" ", label[:_LONGEST])).lower()
    text = " ".join(text.replace("_", " ").replace("cap ex", "capex").split())
    text = re.sub(r"\b(?:[a-z]\.){3,}", lambda letters: letters[0].replace(".", ""), text)
    text = re.sub(r"^(?:us-gaap|ifrs-full)[: ]|(?<=tax)(?:es)?\W*(?:at )?[\d.]+ ?%\)?$", "", text)
    text = text.replace("12 months", "one year").replace("twelve months", "one year")
    text = re.sub(r"\b([a-z]) ?[&/] ?([a-z])\b", r"\1\2", text.replace("pp&e", "ppe"))
    text = _ASIDES.sub(" ", re.sub(r"^\W*less ", "", _NUMBERING.sub("", text)))
    text = text.replace("%", " percent ").replace("<", " within ").replace(">", " after ")
    text = re.sub(r"(?<=[a-z)]) */ *(?=total|sales|revenue|equity|assets|ebit)", " over ", text)
    text = _EITHER_SIGN.sub("income", " ".join(re.findall(r"[a-z]+|\d+", text)))
    words = [_SAME.get(word) or _singular(word) for word in text.split() if word not in _FILLERS]
    joined = UNIT_WORDS.sub("", " ".join(words)).replace("share holder", "shareholder")
    return re.sub(r"^(?:less|add|plus) |^[ivx] (?=\w{3})", "", joined).strip()


def _singular(word: str) -> str:
    return word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] not in "su" else word


def respelled(words: str, known: Collection[str]) -> str:
    """With slips of the keyboard put right, in words long enough to be unmistakable.

    >>> respelled("account recievable", {"account", "receivable"})
    'account receivable'
    """
    return " ".join(_respelled(word, known) for word in words.split())


def _respelled(word: str, known: Collection[str]) -> str:
    if len(word) < 6 or word in known:
        return word
    # The first letters must agree, so that "unpaid" and "intangible" keep their meaning.
    alike = [one for one in known if one[:2] == word[:2] and abs(len(one) - len(word)) <= 1]
    return next(iter(get_close_matches(word, alike, n=1, cutoff=0.87)), word)
