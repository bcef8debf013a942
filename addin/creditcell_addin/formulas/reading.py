"""Formulas that read a cell as Python does, and give an error wherever they cannot be sure to."""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from creditcell.inputs import CategoryInput, Input
from creditcell.values.cells import BLANK_WORDS
from creditcell.values.dates import EPOCH, LAST_DAY
from creditcell_addin.formulas.syntax import Bind, Then, texts

ODD_CHARACTERS = (
    "\u0130\u03a3\u1e9e\u2126\u212a\u212b"
    "\u0085\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
"""Capitals that spreadsheets and Python put in lower case differently, and unusual spaces."""

FIRST_DAY = 61  # Excel counts a 29 February 1900 that never was.
LONG = 16
_NOT_A_PLAIN_NUMBER = re.compile(r"\d{4}-\d\d-\d\d|-?\d{16,}")


@dataclass(frozen=True)
class Categories:
    """The ranges that list an input's categories."""

    spellings: str
    keys: str
    places: str


@dataclass(frozen=True)
class Reader:
    """Writes the formula for one cell: `blank` if it is blank, or else `then` of its value.

    The value is a number, a day number, or a category's place from 1, with 0 for a new one.
    """

    cell: str
    bind: Bind
    blank: str = '""'
    then: Then = str

    def number(self) -> str:
        def written(words: str) -> str:
            number = f'NUMBERVALUE({words}, ".", ",")'
            # "1.200" is twelve hundred in much of the world.
            plain = f"""AND({_looks_numeric(words)}, LEN({words}) < {LONG}, RIGHT({words}) <> ".",
                OR(LEFT(RIGHT({words}, 4)) <> ".", ABS({number}) < 1))"""
            return self._unless_blank(words, f"IF({plain}, {self.then(number)}, NA())")

        return self._by_type("NA()", self.then(self.cell), written)

    def date(self) -> str:
        counted_from_1900 = f"DATE(2000,1,1) = {(dt.date(2000, 1, 1) - EPOCH).days}"
        valid = f"AND({self.cell} >= {FIRST_DAY}, {self.cell} <= {LAST_DAY}, {counted_from_1900})"
        day = f"IF({valid}, {self.then(f'INT({self.cell})')}, NA())"
        return self._by_type("NA()", day, lambda words: self._unless_blank(words, "NA()"))

    def category(self, known: Categories, numbers: bool, odd: str) -> str:
        """Without `numbers`, only text can be told apart: see `takes_numbers`."""
        cell = self.cell

        def place(key: str, among: str = known.keys) -> str:
            # EXACT, because MATCH takes * and ? as wildcards, and "ß" as "ss".
            return f"SUMPRODUCT(EXACT({key}, {among}) * {known.places})"

        def written(words: str) -> str:
            whole = f"AND({_digits(words)} = LEN({words}), LEN({words}) < {LONG})"
            unsure = f"""OR({_looks_numeric(words)}, LEFT({words}) = "#",
                LEN(CLEAN({words})) < LEN({words}), {_count(words, texts(odd))} > 0)"""
            # In a Turkish Excel the lower case of I has no dot.
            key = f"""IF({whole}, VALUE({words}) & "",
                IF({unsure}, NA(), LOWER(SUBSTITUTE({words}, "I", "i"))))"""
            spelled = f"MATCH({place(words, known.spellings)}, {known.places}, 0)"
            found = f"IFERROR({spelled}, {place(key)})"
            return f"IF(LEN({words}) = 0, {self.blank}, {self.then(found)})"

        short = f"""AND(LEN({cell} & "") < {LONG},
            OR({cell} = 0, AND(ABS({cell}) >= 0.0001, ABS({cell}) < 1E+15)))"""
        number = self.then(place(f'SUBSTITUTE({cell} & "", ",", ".")'))
        return self._by_type(
            self.then(place(f'IF({cell}, "true", "false")')),
            f"IF({short}, {number}, NA())" if numbers else "NA()",
            written,
        )

    def _by_type(self, logical: str, number: str, written: Callable[[str], str]) -> str:
        spaced = f'SUBSTITUTE(SUBSTITUTE({self.cell}, CHAR(10), " "), "\u00a0", " ")'
        # To LibreOffice TRUE is a number too, so it is asked about first.
        return f"""IF(ISLOGICAL({self.cell}), {logical}, IF(ISNUMBER({self.cell}), {number},
            {self.bind("words", f"TRIM({spaced})", written)}))"""

    def _unless_blank(self, words: str, otherwise: str) -> str:
        blank = f"SUMPRODUCT(--EXACT(LOWER({words}), {texts(sorted(BLANK_WORDS))})) > 0"
        return f"IF({blank}, {self.blank}, {otherwise})"


def _count(words: str, characters: str) -> str:
    return f'SUMPRODUCT(LEN({words}) - LEN(SUBSTITUTE({words}, {characters}, "")))'


def _digits(words: str) -> str:
    return _count(words, "{0,1,2,3,4,5,6,7,8,9}")


def _looks_numeric(words: str) -> str:
    marks = f'ISNUMBER(FIND(".", {words})) + EXACT(LEFT({words}), "-")'
    return f"{_digits(words)} + {marks} = LEN({words})"


def takes_numbers(input_: CategoryInput) -> bool:
    """A formula sees a date as a number, and only 15 digits of a long one."""
    return not any(map(_NOT_A_PLAIN_NUMBER.fullmatch, input_.categories))


def odd_characters(input_: Input) -> str:
    """With which a text may be one of the input's categories to Python, but not to a formula."""
    letters = set("".join(input_.categories).lower())
    # Excel may not know the capitals of other alphabets than the Latin, Greek and Cyrillic.
    rare = {
        letter.upper()
        for letter in letters
        if letter >= "\u0180" and not ("ά" <= letter <= "ώ" or "а" <= letter <= "џ")
        if letter.upper() != letter and len(letter.upper()) == 1
    }
    # An accent can be typed as a character of its own.
    accents = {mark for letter in letters for mark in unicodedata.normalize("NFD", letter)[1:]}
    return ODD_CHARACTERS + "".join(sorted((rare | accents) - set(ODD_CHARACTERS)))
