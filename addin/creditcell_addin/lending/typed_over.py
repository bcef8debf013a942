"""Noticing results that someone has typed over.

Rows get sorted and pasted over between runs, so a cell cannot be compared with what it held.
Instead each row's results must agree with one another, under the terms of the run that wrote them.
"""

import base64
import re
import textwrap
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count, takewhile
from typing import Any

import msgspec
import numpy as np

from creditcell.arrays import Indices, Mask, Objects
from creditcell.errors import CreditcellError
from creditcell.frozen import Frozen
from creditcell.model import Model
from creditcell.ratings import RatingScale
from creditcell.results import FIRST_BLANK, NO_PD, NO_PROBABILITY, REASONS
from creditcell.values.categories import read_category
from creditcell.values.cells import CellError, as_array, blanks, map_distinct
from creditcell.values.numbers import read_numbers
from creditcell.wording import listed, quoted
from creditcell_addin.lending.columns import (
    DEFAULT_GRADES,
    FINAL_RATING,
    IN_DEFAULT,
    OVERRIDE,
    UNTIL,
)
from creditcell_addin.lending.workbook_model import has_embedded
from creditcell_addin.sheets.addresses import MOST_COLUMNS, Area, address
from creditcell_addin.sheets.book import Book, named_value, text_formula
from creditcell_addin.sheets.edits import DefineName
from creditcell_addin.sheets.found import Found
from creditcell_addin.sheets.marks import PREFIX, marked_tables

_LONGEST_TEXT_IN_A_NAME = 240
_NOTE = re.compile(
    rf"({NO_PD}|{NO_PROBABILITY}).*|.*({FIRST_BLANK}|new to the model|model's range \([^()]*\))",
    re.DOTALL,
)

Cell = tuple[int, int]


class Terms(Frozen, frozen=True):
    scale: RatingScale
    offset: float
    factor: float
    labels: tuple[str, ...]

    @classmethod
    def of(cls, model: Model, scale: RatingScale) -> "Terms":
        labels = tuple(input_.label for input_ in model.inputs)
        return cls(scale, model.points.offset, model.points.factor, labels)


def _name(table: int, number: int) -> str:
    return f"{PREFIX}terms_{table}_{number}"


def remember_terms(book: Book, found: Found, terms: Terms) -> Iterator[DefineName]:
    text = base64.b64encode(zlib.compress(msgspec.json.encode(terms))).decode()
    pieces = textwrap.wrap(text, _LONGEST_TEXT_IN_A_NAME)
    for number, piece in enumerate(pieces):
        yield DefineName(_name(found.number, number), text_formula(piece), hidden=True)
    for number in range(len(pieces), len(_stored(book, found.number))):
        yield DefineName(_name(found.number, number), None)


def _stored(book: Book, table: int) -> list[str]:
    return list(takewhile(bool, (named_value(book, _name(table, n)) for n in count())))


def _terms(book: Book, table: int) -> Terms | None:
    try:
        packed = base64.b64decode("".join(_stored(book, table)))
        return msgspec.json.decode(zlib.decompressobj().decompress(packed, 1 << 20), type=Terms)
    except (TypeError, ValueError, zlib.error):
        return None


class Shown:
    """The results that a table's borrowers show now."""

    def __init__(self, book: Book, found: Found) -> None:
        self.found = found
        self._grid = book.grid(found.sheet).within(
            Area(found.area.top + 1, 0, found.area.bottom, MOST_COLUMNS)
        )
        self._rows = self._grid.row_array.searchsorted(found.rows)
        self.columns = {mark.result: mark.column for mark in found.own}

    def cells(self, result: str) -> Objects:
        if result not in self.columns:
            return np.full(len(self._rows), None)
        place = self._grid.column_numbers.index(self.columns[result])
        cells = as_array(self._grid.columns[place])[self._rows]
        empty = cells.dtype != object and np.isnan(cells).all()
        return np.full(len(cells), None) if empty else cells

    def texts(self, result: str, part: Callable[[str], str] = str) -> Objects:
        """Each cell as a category: a grade named 1 may have become a number."""
        cells = self.cells(result).tolist()
        return np.array(map_distinct(lambda cell: part(read_category(cell) or ""), cells), object)

    def test(self, result: str, test: Callable[[Any], bool], only: Mask | None = None) -> Mask:
        cells = self.cells(result)
        rows = np.ones(len(cells), dtype=bool) if only is None else only.copy()
        rows[rows] = map_distinct(test, cells[rows].tolist())
        return rows

    def numbers(self, result: str) -> Objects:
        return read_numbers(self.cells(result), ".")


def typed_over(book: Book, found: Found, todays: Terms) -> set[Cell]:
    """The result cells that hold something of the user's. Empty ones do not."""
    if not found.own:
        return set()
    shown = Shown(book, found)
    ours = set(shown.columns.values())
    area = Area(found.area.top, min(ours), found.area.bottom, max(ours))
    # LibreOffice saves an error value as a formula.
    written = book.formulas(found.sheet, area).items()
    formulas = [cell for cell, text in written if cell[1] in ours and text not in ("#N/A", "NA()")]
    if formulas and has_embedded(book):
        live, grid = set(formulas), book.grid(found.sheet).within(area)
        rows = {row for row, _ in live}.intersection(found.rows.tolist())
        return {(r, c) for r, c, _ in grid.filled() if r in rows and c in ours} - live
    borrowers = set(found.rows.tolist()) if formulas else set()
    cells = {cell for cell in formulas if cell[0] in borrowers}
    if terms := _terms(book, found.number):
        return cells | _unsound(shown, terms)
    # A copy of a scored table has no terms of its own.
    others = filter(None, (_terms(book, table) for table in marked_tables(book)))
    return cells | min((_unsound(shown, terms) for terms in (todays, *others)), key=len)


def _unsound(shown: Shown, terms: Terms) -> set[Cell]:
    cells: set[Cell] = set()
    for result, sound in _Checks(shown, terms).all():
        doubtful = np.flatnonzero(~sound)
        rows = shown.found.rows[doubtful[~blanks(shown.cells(result)[doubtful])]]
        cells |= {(row, shown.columns[result]) for row in rows.tolist()}
    return cells


def named(cells: set[Cell]) -> str:
    return listed(address(*cell) for cell in sorted(cells))


def refusal(found: Found, cells: set[Cell]) -> CreditcellError:
    in_a_column = max(Counter(column for _, column in cells).values())
    remedy = (
        "If a wider extract was pasted there, delete the result columns and paste it again. "
        "Otherwise clear those cells"
        if 2 * in_a_column > len(found.rows) > 2
        else "Clear those cells"
    )
    return CreditcellError(
        f"Someone has typed over the results in {named(cells)} on sheet {quoted(found.sheet)}. "
        f"{remedy}. To change a borrower's grade, record it on the Overrides sheet, which "
        "Refresh ratings adds and follows."
    )


class _Checks:
    """For each result, the rows in which it can be what was written."""

    def __init__(self, shown: Shown, terms: Terms) -> None:
        self.shown, self.terms, self.grades = shown, terms, terms.scale.grades
        self.names = np.array([*(read_category(one.name) for one in self.grades), ""], dtype=object)
        self.pd, self.score = shown.numbers("PD"), shown.numbers("Score")
        self.rating = shown.texts("Rating")
        self.defaulted = ~(self.pd < 1) & np.isin(self.rating, DEFAULT_GRADES)

    def all(self) -> Iterator[tuple[str, Mask]]:
        reasons = (*(f"{label} is " for label in self.terms.labels), IN_DEFAULT)
        for result in REASONS:
            yield result, self.shown.test(result, lambda cell: str(cell).startswith(reasons))
        yield "Note", self.shown.test("Note", lambda cell: bool(_NOTE.fullmatch(str(cell))))
        yield from self._model()
        graded = self.rating, self.names.take(self.terms.scale.places(self.pd))
        if FINAL_RATING in self.shown.columns:
            overridden = self.shown.texts(OVERRIDE, lambda text: text.partition(UNTIL)[0])
            expected = np.where(overridden == "", self.rating, overridden)
            final = self.shown.texts(FINAL_RATING)
            yield FINAL_RATING, (final == expected) | (overridden == "") & (final == graded[1])
            graded = final, expected
        yield from self._lending(*graded)

    def _model(self) -> Iterator[tuple[str, Mask]]:
        pd, rating, no_score = self.pd, self.rating, np.isnan(self.score)
        with np.errstate(all="ignore"):
            implied = 1 / (1 + np.exp((self.score - self.terms.offset) / self.terms.factor))
        agree = np.isclose(pd, implied, rtol=1e-9, atol=0)
        # Where PD and score disagree, the rating shows which of them was changed.
        by_pd, by_score = self._has_grade(pd) | self.defaulted, self._has_grade(implied)
        no_pd = self.shown.test("PD", lambda cell: isinstance(cell, CellError), only=np.isinf(pd))
        yield "PD", agree | no_pd | by_pd & ~by_score | no_score & (by_pd | (rating == ""))
        yield "Score", agree | by_score & ~by_pd
        yield "Rating", by_pd | by_score | np.isnan(pd) & no_score & (self._places(rating) >= 0)

    def _has_grade(self, pds: Objects) -> Mask:
        """Another program may have saved a PD with fewer digits."""
        below, above = (self.terms.scale.places(pds * (1 + nudge)) for nudge in (-1e-12, 1e-12))
        same: Mask = (self.names[below] == self.rating) | (self.names[above] == self.rating)
        return same

    def _places(self, ratings: Objects) -> Indices:
        places = {name: place for place, name in enumerate(self.names[:-1].tolist())}
        return np.array([places.get(one, -1) for one in ratings.tolist()], dtype=np.intp)

    def _lending(self, *ratings: Objects) -> Iterator[tuple[str, Mask]]:
        """The terms must be those of one of the ratings that the row can have had."""
        if "Decision" not in self.shown.columns:
            return
        places = np.array([self._places(one) for one in ratings])
        decisions = np.array([*(grade.decision for grade in self.grades), "Decline"], dtype=object)
        decision = self.shown.texts("Decision")
        referred = (decision == "Refer") & ~blanks(self.shown.cells("Note"))
        yield "Decision", (decision == decisions[places]).any(axis=0) | referred
        for result in ("Rate", "Limit"):
            values = np.array([*(getattr(one, result.lower()) for one in self.grades), None], float)
            yield result, np.isclose(self.shown.numbers(result), values[places]).any(axis=0)
