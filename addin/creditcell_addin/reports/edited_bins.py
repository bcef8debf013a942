"""The sheet on which an analyst edits a scorecard's bins, and training from what it then holds."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from creditcell.errors import CreditcellError
from creditcell.headings import heading_key
from creditcell.inputs import NumberInput
from creditcell.model import Model
from creditcell.scorecard import CategoryBin, CodeBin, Scorecard
from creditcell.table import Table
from creditcell.training.settings import Settings, as_list
from creditcell.values.categories import read_category
from creditcell.values.cells import is_blank
from creditcell.values.dates import date_of, is_date
from creditcell.wording import listed, quoted
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area, address
from creditcell_addin.sheets.page import Choices, Page

if TYPE_CHECKING:
    from creditcell_addin.sheets.book import Book

SHEET = "Edit bins"
AUTOMATIC, FIXED, LEFT_OUT = USES = ("Automatic", "Fixed", "Left out")
EDGES, CODES, DIRECTION, GROUP = "Edges", "Special codes", "Higher is", "Group"
MORE = "Same group"
"""Carries on the row above, so that hundreds of categories do not make one endless row."""
_SETTINGS = {EDGES: "edges", CODES: "special", DIRECTION: "directions", GROUP: "groups"}
_HEADINGS = ("Input", "Setting", "Use", "As fitted", "Values")
_FIRST_VALUE = len(_HEADINGS) - 1
_ROOM = 12
_HELP = (
    "Change the yellow cells, then train again with the Train from bins button, or add --bins and "
    "this file to the command on the Data sheet. What you change, or mark Fixed, is kept; the rest "
    "is fitted afresh. An edge is the lowest value of a bin. The categories in one Group row share "
    "a bin: copy a row to make another group."
)

Rows = list[list[Any]]


def _as_fitted(
    model: Model, card: Scorecard, settings: Settings
) -> Iterator[tuple[str, str, Rows]]:
    directions = {heading_key(name): way for name, way in settings.directions.items()}
    for term, input_ in zip(card.terms, model.inputs):
        if isinstance(input_, NumberInput):
            shown = date_of if input_.dates else float
            codes = [bin_.code for bin_ in term.bins if isinstance(bin_, CodeBin)]
            yield term.input, EDGES, [list(map(shown, term.edges))]
            yield term.input, CODES, [list(map(shown, codes))]
            yield term.input, DIRECTION, [as_list(directions.get(heading_key(term.input)))]
        else:
            groups = [list(b.values) for b in term.bins if isinstance(b, CategoryBin) and b.values]
            yield term.input, GROUP, groups


def _digest(rows: Rows) -> str:
    """The same for values as they were written and as any spreadsheet program gives them back."""
    text = repr([[read_category(value) for value in row] for row in rows if row])
    return "h" + hashlib.sha256(text.encode()).hexdigest()[:12]


def bins_page(model: Model, settings: Settings) -> list[Page]:
    """None for a model that has no bins."""
    if not isinstance(model.predictor, Scorecard):
        return []
    lines: Rows = []
    for name, setting, rows in _as_fitted(model, model.predictor, settings):
        asked = heading_key(name) in map(heading_key, getattr(settings, _SETTINGS[setting]))
        use, digest = FIXED if asked else AUTOMATIC, _digest(rows)
        for own in rows:
            step = _ROOM - 2 if setting == GROUP else len(own) + 1
            for start in range(0, len(own) or 1, step):
                lines.append(
                    [name, MORE if start else setting, use, digest, *own[start : start + step]]
                )
    lines += [[str(name), EDGES, LEFT_OUT, _digest([])] for name in as_list(settings.exclude)]

    page = Page(SHEET, frozen=(5, 2), landscape=True)
    page.put_title("Edit the bins and train again", model.name)
    width = _FIRST_VALUE + _ROOM
    page.put_across(2, 0, width - 3, _HELP, styles.REMARK.but(valign="top"))
    headings = [*_HEADINGS, *[None] * (_ROOM - 1)]
    page.put_row(4, 0, headings, styles.HEADING.but(align="left", indent=1, wrap=False))
    entry = styles.ENTRY.but(align="center", size=10)
    page.widths = {0: 14, 1: 16, 2: 12, 3: 0} | dict.fromkeys(range(_FIRST_VALUE, width), 11)
    for row, line in enumerate(lines, 5):
        page.put_row(row, 0, line[:2], [styles.TEXT.but(bold=True), styles.TEXT])
        page.put_row(row, 2, line[2:_FIRST_VALUE], entry)
        page.widen(0, min(len(line[0]) * 1.1 + 4, 60))
        values = line[_FIRST_VALUE:]
        for column, value in enumerate(values, _FIRST_VALUE):
            page.widen(column, min(len(str(value)) + 2, 28))
        shape = (
            "@"
            if line[1] in (GROUP, MORE)
            else "yyyy-mm-dd"
            if any(map(is_date, values))
            else "General"
        )
        room = 1 if line[1] == DIRECTION else max(_ROOM, len(values) + 2)
        padded = values + [None] * (room - len(values))
        page.put_row(row, _FIRST_VALUE, padded, entry.but(number_format=shape, wrap=shape == "@"))
        if line[1] == DIRECTION:
            page.choices.append(Choices(Area.at(row, _FIRST_VALUE), ("safer", "riskier")))
    page.choices.append(Choices(Area(5, 2, 4 + len(lines), 2), USES))
    return [page]


@dataclass
class _Entry:
    """What the sheet holds for one setting of one input."""

    uses: set[str] = field(default_factory=set)
    digests: set[Any] = field(default_factory=set)
    rows: Rows = field(default_factory=list)
    places: list[str] = field(default_factory=list)

    @property
    def wanted(self) -> bool:
        return FIXED in self.uses or _digest(self.rows) not in self.digests


def with_edited_bins(settings: Settings, report: "Path | Book") -> Settings:
    """The settings with what was changed, fixed or left out in a development report."""
    from creditcell_addin.files.opening import open_book

    book = open_book(report) if isinstance(report, Path) else report
    changes: dict[str, dict[str, Any]] = {name: {} for name in _SETTINGS.values()}
    entries = _read(book)
    excluded = [name for (name, _), entry in entries.items() if LEFT_OUT in entry.uses]
    for (name, setting), entry in entries.items():
        if entry.wanted and name not in excluded and (value := _value(setting, entry)) is not None:
            changes[_SETTINGS[setting]][name] = value
    merged: dict[str, Any] = {}
    for setting, edited in changes.items():
        keys = set(map(heading_key, edited))
        given = getattr(settings, setting).items()
        merged[setting] = {k: v for k, v in given if heading_key(k) not in keys} | edited
    exclude = list(dict.fromkeys([*as_list(settings.exclude), *excluded]))
    return replace(settings, exclude=exclude, **merged)


def _read(book: "Book") -> dict[tuple[str, str], _Entry]:
    grid = book.grid(SHEET) if SHEET in book.sheets else None
    rows = grid.rows() if grid else []
    headings = list(_HEADINGS)
    top = next((n for n, row in enumerate(rows) if row[: len(headings)] == headings), None)
    if grid is None or top is None:
        raise CreditcellError(
            f"There is no sheet {quoted(SHEET)} with its headings in place: use a scorecard's "
            "development report, from train --report."
        )
    entries: dict[tuple[str, str], _Entry] = {}
    for number, row in zip(grid.row_numbers[top + 1 :], rows[top + 1 :]):
        name, setting, use, digest, *cells = row
        if all(map(is_blank, row)):
            continue
        places = [f"{SHEET}!{address(number, column)}" for column in grid.column_numbers]
        if is_blank(name):
            _refuse(places[0], "name the input")
        setting = _one_of(setting, [*_SETTINGS, MORE], places[1])
        key = read_category(name) or str(name), GROUP if setting == MORE else setting
        entry = entries.setdefault(key, _Entry())
        entry.uses.add(AUTOMATIC if is_blank(use) else _one_of(use, USES, places[2]))
        entry.digests.add(digest)
        filled = [pair for pair in zip(cells, places[_FIRST_VALUE:]) if not is_blank(pair[0])]
        if setting != MORE or not entry.rows:
            entry.rows.append([])
        entry.rows[-1] += [cell for cell, _ in filled]
        entry.places += [place for _, place in filled] or [places[_FIRST_VALUE]] * (key[1] == EDGES)
    return entries


def _value(setting: str, entry: _Entry) -> Any:
    cells = [cell for row in entry.rows for cell in row]
    if setting == DIRECTION:
        return _one_of(cells[0], ("safer", "riskier"), entry.places[0]) if cells else None
    if setting == GROUP:
        seen = set()
        for cell, place in zip(cells, entry.places):
            category = (read_category(cell) or _refuse(place, "type a category")).lower()
            if category in seen:
                _refuse(place, f"{quoted(cell)} is listed twice; keep it in one group")
            seen.add(category)
        return [list(map(read_category, row)) for row in entry.rows if row] or None
    if setting == EDGES and not cells:
        _refuse(entry.places[0], f"give at least one edge, or choose {LEFT_OUT}")
    table = Table((setting,), [cells], lambda row, _: entry.places[row])
    numbers = table.numbers(0, dates=any(map(is_date, cells)))
    for cell, number, place in zip(cells, numbers, entry.places):
        if not np.isfinite(number):
            _refuse(place, f"{quoted(cell)} is not a number; correct it")
    return np.unique(numbers).tolist()


def _one_of(cell: Any, options: Sequence[str], place: str) -> str:
    by_key = {heading_key(option): option for option in options}
    key = heading_key(str(cell))
    return by_key[key] if key in by_key else _refuse(place, f"choose {listed(options, last='or')}")


def _refuse(place: str, problem: str) -> NoReturn:
    raise CreditcellError(f"{place}: {problem}.")
