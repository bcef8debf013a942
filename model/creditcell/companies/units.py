"""The unit and currency in which statements say that they are drawn up."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

SCALES = {
    "units": 1.0, "thousands": 1e3, "lakhs": 1e5, "millions": 1e6, "crores": 1e7, "billions": 1e9,
}  # fmt: skip
_SCALE_WORDS = {
    "billions": r"billions?|bn|bln",
    "crores": r"crores?|crs?",
    "millions": r"millions?|mn|mm|mio|mil|mln|000[ ,']?000s?|(?:x ?)?1[,. ]000[,. ]000s?",
    "lakhs": r"lakhs?|lacs?",
    "thousands": r"thousands?|000'?s?|tsd|(?:x ?|(?<=in ))1[,. ]?000s?(?![,. ]?\d)",
    "units": r"units|ones|whole (?:dollars|pounds|euros|rupees)",
}
_CODES = (
    "USD EUR GBP JPY CHF CAD AUD NZD INR CNY HKD SGD SEK NOK DKK PLN CZK HUF ZAR BRL MXN AED SAR "
    "KES NGN KRW IDR MYR THB PHP PKR LKR BDT EGP JMD TWD NPR"
)
_CURRENCY_WORDS = {
    "USD": r"us ?\$|u\.?s\.? dollars?",
    "CAD": r"ca?\$",
    "AUD": r"au?\$",
    "NZD": r"nz\$",
    "HKD": r"hk\$",
    "SGD": r"s\$",
    "BRL": r"r\$",
    "GBP": r"£|pounds?(?: sterling)?|sterling",
    "EUR": r"€|euros?",
    "INR": r"₹|rs\.?|rupees?",
    "CNY": r"rmb",
    "$": r"\$|dollars?",
}
_NATIONS = {
    "canadian": "CAD", "australian": "AUD", "new zealand": "NZD", "hong kong": "HKD",
    "singapore": "SGD", "taiwan": "TWD", "new taiwan": "TWD", "jamaican": "JMD", "egyptian": "EGP",
    "pakistani": "PKR", "pakistan": "PKR", "pak": "PKR", "sri lankan": "LKR", "sri lanka": "LKR",
    "nepalese": "NPR", "mexican": "MXN", "philippine": "PHP", "united states": "USD",
    "american": "USD", "british": "GBP", "indian": "INR",
}  # fmt: skip
_CURRENCIES = {code: code.lower() for code in _CODES.split()} | {
    code: f"{words}|{code.lower()}" if code != "$" else words
    for code, words in _CURRENCY_WORDS.items()
}
_CURRENCY = "|".join(_CURRENCIES.values())
_SCALE = "|".join(_SCALE_WORDS.values())
_NATIONAL = re.compile(
    rf"\b(?:({'|'.join(_NATIONS)}) (?:(?:dollar|pound|rupee|peso)s?|rs)\b"
    rf"|(?!(?:{_SCALE}|{_CURRENCY}|whole|actual|nearest|hundreds?|the|are|all|and|amounts?"
    r"|figures|tabular|constant|current|nominal|rounded)\b)"
    r"[a-z]{3,} (?:dollars|pounds|rupees|pesos))"
)
"""Many countries have a dollar, a pound or a rupee. One that has no code here keeps its name."""
_LETTERS = {"k": "thousands", "t": "thousands", "m": "millions", "b": "billions"}
_LETTERED = re.compile(
    rf"(?<![a-z])(?:(?:{_CURRENCY}) ?'?([kmb])"
    rf"|([ktm]) ?(?:[€£$]|{_CODES.lower().replace(' ', '|')}))"
    r"(?![a-z])"
)
_FRAME = re.compile(
    r"\b(?:all|amounts?|figures?|values?|numbers?|are|is|in|of|expressed|stated|presented|reported"
    r"|units?|currency|indian|the|year|fy|ended|ending|as|at|group|company|restated)\b|[\W\d]"
)

UNIT_WORDS = re.compile(
    rf"(?:(?:^| )(?:in|rs|million|thousand|crore|lakh|lac|cr|mn|mm|bn|[km]|000|"
    rf"{_CODES.lower().replace(' ', '|')}))+$"
)
"""A unit at the end of a label, once the label is in plain words."""


@dataclass(frozen=True)
class Unit:
    """None means not stated."""

    scale: str | None = None
    currency: str | None = None

    def otherwise(self, fallback: "Unit") -> "Unit":
        return Unit(self.scale or fallback.scale, self.currency or fallback.currency)

    def __str__(self) -> str:
        scale = "unit not stated" if self.scale is None else self.scale
        if self.currency is None:
            return f"{scale}, currency not stated" if self.scale else scale
        if self.scale is None:
            return f"{self.currency}, {scale}"
        return self.currency if self.scale == "units" else f"{self.currency} {scale}"


def unit_in(texts: Iterable[object]) -> Unit:
    """The first unit and currency that titles and headings state.

    >>> [str(unit_in([text])) for text in ("£'000", "(in millions, except shares)", "Rs. in Cr")]
    ['GBP thousands', 'millions, currency not stated', 'INR crores']
    >>> str(unit_in(["Million Dollar Homes Ltd"])), str(unit_in(["€"])), str(unit_in(["TEUR"]))
    ('unit not stated', 'EUR', 'EUR thousands')
    """
    unit = Unit()
    bare = False
    for text in texts:
        if isinstance(text, str):
            for phrase in re.split(r"[()\[\]\n;|]| [-–—] ", text[:300].lower().replace("’", "'")):
                unit = unit.otherwise(_stated(re.sub(r"\b(?:except|unless)\b.*", "", phrase)))
            bare |= text.strip() in ("£", "€", "$")
    # A column headed by a bare currency sign is in whole units of it.
    return unit.otherwise(Unit("units")) if bare else unit


def _stated(phrase: str) -> Unit:
    """A phrase states a unit if it says "in" that unit, or says nothing else."""
    if re.search(r"\b(?:shares?|eps)\b(?! (?:data|amounts))", phrase.partition(" in ")[0]):
        return Unit()
    if national := _NATIONAL.search(phrase):
        phrase = phrase.replace(national[0], "usd")
    before = rf"(?:(?<![a-z])(?:{_CURRENCY})[ ,]*)?"
    if lead := re.search(rf"{before}\bin (?=(?:{_SCALE}|{_CURRENCY})(?![a-ln-z]))", phrase):
        phrase = phrase[lead.start() :]
    scale = _first(_SCALE_WORDS, phrase, r"(?<![a-z\d])(?<!\d[,.'])(?:%s)(?![a-z\d])")
    currency = _first(
        _CURRENCIES,
        phrase,
        r"(?<![a-z])[ktm]?(?:%s)(?=(?:[kmb]|mn|mm|bn)?(?![a-z]))",
    )
    if lettered := _LETTERED.search(phrase):
        scale = scale or _LETTERS[lettered[1] or lettered[2]]
    rest = re.sub(rf"(?<![a-z])(?:{_CURRENCY})", " ", _LETTERED.sub(" ", phrase))
    rest = _FRAME.sub("", re.sub(rf"(?<![a-z])(?:{_SCALE})(?![a-z])", " ", rest))
    if not lead and (rest or (not scale and re.search(r"[$€£₹] ?\d|[a-z] \d", phrase))):
        return Unit()
    if national and currency:
        currency = _NATIONS.get(national[1], national[0].title())
    return Unit(scale, currency)


def _first(patterns: dict[str, str], phrase: str, frame: str) -> str | None:
    found = [
        (match.start(), place, name)
        for place, (name, pattern) in enumerate(patterns.items())
        if (match := re.search(frame % pattern, phrase))
    ]
    return min(found)[2] if found else None
