"""Which of the rows under a header are borrowers, and which are totals, notes or nothing."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from creditcell.arrays import Mask, Objects
from creditcell.headings import heading_key
from creditcell.values.cells import Cells, as_array, blanks
from creditcell.values.dates import is_date
from creditcell.values.numbers import read_number
from creditcell_addin.sheets.totals import Figures

_TOTAL = r"(grand |sub[- ]?)?(totals?|totaa?le?|sum|summe|gesamt(summe|ergebnis)?)"
_PLAIN_TOTAL = re.compile(rf"{_TOTAL}\W*")
_NAMED_TOTAL = re.compile(rf"{_TOTAL}\W.*|.*\W{_TOTAL}\W*")
_AVERAGE = re.compile(r"(.*\W)?(average|avg|mean)\W*")
_STEMS = ("tota", "sum", "gesamt", "average", "avg", "mean")
_STATISTIC = re.compile(r"(weighted )?(average|avg|mean|median|count|minimum|maximum)\W*")
_REMARK = re.compile(r"[*#(].*|(notes?|source)\b.*|.*:.*|(\S+ +){4}.*", re.DOTALL)
_UNIT_OR_NONE = re.compile(r"[-–]|\W*000s?")
_SAMPLE = 100
_FOOT = 5
_MOST_CELLS_IN_A_REMARK = 3


def borrower_rows(headings: Sequence[str], columns: Sequence[Cells]) -> Mask:
    """True for each row that is a borrower, or may be one: a doubtful row gets a note later."""
    return _Rows(headings, [as_array(cells) for cells in columns]).borrowers()


def is_word(cell: object) -> bool:
    return isinstance(cell, str) and math.isinf(read_number(cell, ".")) and not is_date(cell)


class _Rows:
    """Looks closely at the few rows that stand out, so that a long table costs little."""

    def __init__(self, headings: Sequence[str], columns: list[Objects]) -> None:
        self.keys = list(map(heading_key, headings))
        self.headings, self.columns = headings, columns
        self.blank = np.array([blanks(cells) for cells in columns])
        self.filled = len(columns) - self.blank.sum(axis=0)
        self.keep: Mask = self.filled > 0
        self.after_gap = self.keep & ~np.append(True, self.keep[:-1])
        self.figures = Figures(columns)

    def borrowers(self) -> Mask:
        keep = self.keep
        for row in self._suspects():
            if not keep[row]:
                break
            if self._repeats_header(row) or self._is_total(row) or self._is_remark(row):
                keep[row] = False
                self.figures.set_aside(row)
            elif self._is_other_header(row):
                # Straight under the header it gives units; further down it starts another table.
                keep[row : None if keep[:row].any() else row + 1] = False
        self._drop_foot()
        return keep

    def _suspects(self) -> Iterator[int]:
        alone = self.filled == 1
        suspect = self.after_gap | alone | np.append(True, alone[:-1])[: len(alone)]
        suspect[np.flatnonzero(self.keep)[-_FOOT:]] = True
        if not suspect.all():
            wordless = self.blank[[wordy is True for wordy in self._wordy]].all(axis=0)
            suspect |= wordless & (2 * self.filled < self._usual.sum())
            for place, cells in enumerate(self.columns):
                if cells.dtype == object and (odd := self._odd_texts(place)):
                    suspect |= [isinstance(cell, str) and cell in odd for cell in cells.tolist()]
        yield from np.flatnonzero(suspect & self.keep).tolist()

    def _odd_texts(self, place: int) -> set[str]:
        """A column's texts that read as a total's label or a heading."""
        cells = self.columns[place].tolist()
        texts = [cell for cell in cells if isinstance(cell, str)]
        texts = list(set(texts)) if len(set(texts[:_SAMPLE])) < _SAMPLE / 2 else texts
        joined = "\n".join(texts).lower()
        # A heading out of place shows in the columns of numbers, which have few texts.
        headings = self.headings[place : place + 1] if self._wordy[place] else self.headings
        words = [w for w in (*_STEMS, *map(str.lower, headings)) if w and w in joined]
        return {
            text
            for text in set(texts if words else ())
            if any(word in text.lower() for word in words)
            and (heading_key(text) in self.keys or _names_a_total(text.strip().lower()))
        }

    @cached_property
    def _wordy(self) -> list[bool | None]:
        """For each column, whether it usually holds words. None if it is usually empty."""
        rows = np.flatnonzero(2 * self.filled > self.filled.max(initial=0))[:_SAMPLE]
        wordy: list[bool | None] = []
        for cells, blank in zip(self.columns, self.blank):
            sample = cells[rows[~blank[rows]]].tolist()
            usual = 2 * len(sample) > len(rows)
            wordy.append(2 * sum(map(is_word, sample)) > len(sample) if usual else None)
        return wordy

    @cached_property
    def _usual(self) -> Mask:
        return np.array([wordy is not None for wordy in self._wordy])

    def _lacks(self, row: int, wordy: bool) -> list[bool]:
        """For each column that usually holds words, or numbers, whether this row leaves it out."""
        return [self.blank[p, row] for p, kind in enumerate(self._wordy) if kind is wordy]

    def _cells(self, row: int) -> list[tuple[int, Any]]:
        places = np.flatnonzero(~self.blank[:, row]).tolist()
        return [(place, self.columns[place][row]) for place in places]

    def _label(self, row: int) -> tuple[int, str]:
        """The place and text of a row's only words. Without them, or with more, no text."""
        words = [(place, cell) for place, cell in self._cells(row) if is_word(cell)]
        return (words[0][0], words[0][1].strip().lower()) if len(words) == 1 else (-1, "")

    def _repeats_header(self, row: int) -> bool:
        """A column of words may have been renamed. Among numbers, that could be another unit."""
        keys = {place: heading_key(str(cell)) for place, cell in self._cells(row)}
        others = [place for place, key in keys.items() if key != self.keys[place]]
        return len(keys) - len(others) >= max(min(2, len(self.keys)), 3 * len(others)) and all(
            self._wordy[place] is not False and keys[place] not in self.keys for place in others
        )

    def _is_other_header(self, row: int) -> bool:
        cells = self._cells(row)
        words = [(p, cell) for p, cell in cells if row or not _UNIT_OR_NONE.fullmatch(str(cell))]
        if not words or not all(is_word(cell) for _, cell in words):
            return False
        if sum(heading_key(cell) in self.keys for _, cell in words) >= max(2, len(words) / 2):
            return True
        span = range(cells[0][0], cells[-1][0] + 1)
        numeric = [place for place in span if self._wordy[place] is False]
        is_category = (
            self._wordy[place] and cell in self.columns[place][: min(row, _SAMPLE)].tolist()
            for place, cell in words
        )
        return bool(
            (row == 0 or not self.keep[row - 1])
            and (~self.blank[numeric, row]).sum() >= (2 if row == 0 else max(2, len(numeric)))
            and not any(is_category)
        )

    def _is_total(self, row: int) -> bool:
        place, label = self._label(row)
        if _PLAIN_TOTAL.fullmatch(label):
            return True
        no_words, no_numbers = self._lacks(row, True), self._lacks(row, False)
        # "Total Fitness Ltd" is a borrower, unless the rest of its row says otherwise.
        if _NAMED_TOTAL.fullmatch(label):
            sparse = any(no_words) and 4 * sum(no_numbers) > len(no_numbers)
            share = 0 if any(no_words) else 0.5
            return not self._wordy[place] or sparse or self.figures.are_sums(row, share=share)
        if _AVERAGE.fullmatch(label):
            # "Average" may also be one of a column's categories.
            leads = self._is_lone_label(row, place) or not self._wordy[place]
            return leads and (any(no_words) or self.figures.are_means(row))
        unlike_others = any(no_words) or 2 * sum(no_numbers) > len(no_numbers)
        bare = not any(is_word(cell) for _, cell in self._cells(row))
        return (unlike_others or bare) and self.figures.are_sums(row, 1 if unlike_others else 3)

    def _is_remark(self, row: int) -> bool:
        if self.filled[row] > 1 or len(self.columns) < 3:
            return False
        place, label = self._label(row)
        return bool(label) and (self._wordy[place] is not True or bool(_REMARK.fullmatch(label)))

    def _drop_foot(self) -> None:
        """Drop the figures and remarks that follow the last borrower."""
        keep = self.keep
        usual = self.filled[keep].max(initial=0)
        last_full = np.flatnonzero(keep & (2 * self.filled > usual))[-1:].sum()
        apart = np.maximum.accumulate(self.after_gap & (np.arange(len(keep)) > last_full))
        for row in np.flatnonzero(keep)[:0:-1].tolist():
            place, label = self._label(row)
            cells = self._cells(row)
            short = len(cells) <= (_MOST_CELLS_IN_A_REMARK if is_word(cells[0][1]) else 1)
            # Max is also a name.
            extreme = label in ("min", "max") and self.figures.are_extremes(row)
            statistic = _STATISTIC.fullmatch(label) and self._is_lone_label(row, place)
            if not ((apart[row] and short) or extreme or statistic):
                return
            keep[row] = False

    def _is_lone_label(self, row: int, place: int) -> bool:
        """Whether a word such as "Average" leads its row, and is no category of its column."""
        cells = self.columns[place]
        near = cells[max(row - _SAMPLE, 0) : row + _SAMPLE].tolist()
        return bool(self.blank[:place, row].all()) and near.count(cells[row]) == 1


def _names_a_total(label: str) -> bool:
    return any(pattern.fullmatch(label) for pattern in (_PLAIN_TOTAL, _NAMED_TOTAL, _AVERAGE))
