"""Where cells are. Rows and columns count from 0 everywhere but in the text of an address."""

import re
from typing import NamedTuple

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384

_AREA = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})(?::\$?([A-Z]{1,3})\$?(\d{1,7}))?", re.IGNORECASE)
_REFERENCE = re.compile(r"=?(?:'((?:[^'\[\]]|'')+)'|([^'!()\[\],]+))!(.+)")


def letters(column: int) -> str:
    """
    >>> letters(0), letters(26), letters(16383)
    ('A', 'AA', 'XFD')
    """
    before, last = divmod(column, 26)
    return (letters(before - 1) if before else "") + chr(65 + last)


def column_number(text: str) -> int:
    number = 0
    for letter in text.upper():
        number = number * 26 + ord(letter) - 64
    return number - 1


def address(row: int, column: int) -> str:
    return f"{letters(column)}{row + 1}"


class Area(NamedTuple):
    """A block of cells, with both ends included.

    >>> area = Area(1, 0, 3, 2)
    >>> area.a1, area.fixed, area.on("Bob's loans"), Area.parse("$A$2:C4") == area
    ('A2:C4', '$A$2:$C$4', "'Bob''s loans'!$A$2:$C$4", True)
    """

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def at(cls, row: int, column: int) -> "Area":
        return cls(row, column, row, column)

    @classmethod
    def parse(cls, text: str) -> "Area":
        if not (match := _AREA.fullmatch(text)):
            raise ValueError(f"{text!r} is not a range of cells")
        left, top, right, bottom = match.groups()
        return cls(
            int(top) - 1, column_number(left), int(bottom or top) - 1, column_number(right or left)
        )

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    @property
    def a1(self) -> str:
        return self.fixed.replace("$", "")

    @property
    def fixed(self) -> str:
        corners = dict.fromkeys([(self.top, self.left), (self.bottom, self.right)])
        return ":".join(f"${letters(column)}${row + 1}" for row, column in corners)

    def on(self, sheet: str) -> str:
        return f"{quoted_sheet(sheet)}!{self.fixed}"

    def column(self, place: int) -> "Area":
        return self._replace(left=self.left + place, right=self.left + place)

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def overlaps(self, other: "Area") -> bool:
        return (
            self.top <= other.bottom
            and other.top <= self.bottom
            and self.left <= other.right
            and other.left <= self.right
        )

    def around(self, other: "Area") -> "Area":
        """The smallest area that holds both."""
        return Area(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


def quoted_sheet(sheet: str) -> str:
    return "'" + sheet.replace("'", "''") + "'"


def parse_reference(formula: str) -> tuple[str, Area] | None:
    """The sheet and area of a plain reference.

    >>> parse_reference("'Bob''s'!$B$2"), parse_reference("#REF!$B$2"), parse_reference("Loans!#REF!")
    (("Bob's", Area(top=1, left=1, bottom=1, right=1)), None, None)
    """  # noqa: E501
    match = _REFERENCE.fullmatch(formula)
    if not match or match[2] == "#REF" or not _AREA.fullmatch(match[3]):
        return None
    return match[2] or match[1].replace("''", "'"), Area.parse(match[3])
