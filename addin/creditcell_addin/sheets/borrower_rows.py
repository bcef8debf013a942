"""Which of the rows under a header are borrowers, and which are totals, notes or nothing."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from creditcell.arrays import Mask, Objects
from creditcell.headings import heading_key
from creditcell.values.cells import Cells, as_array, blanks, is_blank
from creditcell.values.dates import is_date
from creditcell.values.numbers import read_number, read_numbers

_TOTAL = r"(grand |sub[- ]?)?(totals?|totaa?le?|sum|summe|gesamt(summe|ergebnis)?)"
_PLAIN_TOTAL = re.compile(rf"{_TOTAL}\W*")
_NAMED_TOTAL = re.compile(rf"{_TOTAL}\W.*|.*\W{_TOTAL}\W*")
_TOTAL_STEMS = ("tota", "sum", "gesamt")
_STATISTIC = re.compile(r"(weighted )?(average|avg|mean|median|count|min(imum)?|max(imum)?)\W*")
_REMARK = re.compile(r"[*#(].*|(notes?|source)\b.*|.*:.*|(\S+ +){4}.*", re.DOTALL)
_SAMPLE = 100


def borrower_rows(headings: Sequence[str], columns: Sequence[Cells]) -> Mask:
    """True for each row that is a borrower, or may be one: a doubtful row gets a note later."""
    return _Rows(headings, [as_array(cells) for cells in columns]).borrowers()


def _is_word(cell: object) -> bool:
    return isinstance(cell, str) and math.isinf(read_number(cell, ".")) and not is_date(cell)


def _stands_out(text: str, heading: str, words: list[str]) -> bool:
    label = text.strip().lower()
    return any(word in label for word in words) and bool(
        label == heading.lower() or _PLAIN_TOTAL.fullmatch(label) or _NAMED_TOTAL.fullmatch(label)
    )


class _Rows:
    """Looks closely at the few rows that stand out, so that a long table costs little."""

    def __init__(self, headings: Sequence[str], columns: list[Objects]) -> None:
        self.headings = headings
        self.columns = columns
        self.blank = np.array([blanks(cells) for cells in columns])
        self.filled = len(columns) - self.blank.sum(axis=0)

    def borrowers(self) -> Mask:
        keep: Mask = self.filled > 0
        after_gap = keep & ~np.append(True, keep[:-1])
        for row in self._suspects(after_gap):
            if self._repeats_header(row) or self._is_total(row) or self._is_remark(row):
                keep[row] = False
            elif (row == 0 or after_gap[row]) and self._is_header(row):
                # Straight under the header it gives units; further down it starts another table.
                keep[row : None if keep[:row].any() else row + 1] = False
        self._drop_foot(keep, after_gap)
        return keep

    def _suspects(self, after_gap: Mask) -> Iterator[int]:
        suspect = after_gap | (self.filled == 1)
        suspect[:1] = True
        for heading, cells in zip(self.headings, self.columns):
            if cells.dtype == object:
                texts = [cell for cell in cells.tolist() if isinstance(cell, str)]
                joined = "\n".join(texts).lower()
                if words := [w for w in (*_TOTAL_STEMS, heading.lower()) if w and w in joined]:
                    odd = {text for text in set(texts) if _stands_out(text, heading, words)}
                    suspect |= [isinstance(cell, str) and cell in odd for cell in cells.tolist()]
        yield from np.flatnonzero(suspect & (self.filled > 0)).tolist()

    @cached_property
    def _wordy(self) -> list[bool | None]:
        """For each column, whether it usually holds words. None if it is usually empty."""
        rows = np.flatnonzero(2 * self.filled > self.filled.max())[:_SAMPLE]
        wordy: list[bool | None] = []
        for cells, blank in zip(self.columns, self.blank):
            sample = cells[rows[~blank[rows]]].tolist()
            usual = 2 * len(sample) > len(rows)
            wordy.append(2 * sum(map(_is_word, sample)) > len(sample) if usual else None)
        return wordy

    def _cells(self, row: int) -> list[tuple[int, Any]]:
        places = np.flatnonzero(~self.blank[:, row]).tolist()
        return [(place, self.columns[place][row]) for place in places]

    def _label(self, row: int) -> tuple[int, str]:
        """The place and text of a row's only words. Without them, or with more, no text."""
        words = [(place, cell) for place, cell in self._cells(row) if _is_word(cell)]
        return (words[0][0], words[0][1].strip().lower()) if len(words) == 1 else (-1, "")

    def _repeats_header(self, row: int) -> bool:
        return self.filled[row] >= min(2, len(self.columns)) and all(
            heading_key(str(cell)) == heading_key(self.headings[place])
            for place, cell in self._cells(row)
        )

    def _is_header(self, row: int) -> bool:
        cells = self._cells(row)
        out_of_place = sum(self._wordy[place] is False for place, _ in cells)
        words = [_is_word(cell) for _, cell in cells]
        # Under the header, a dash stands for a column that has no unit.
        dashes = [row == 0 and cell in ("-", "–") for _, cell in cells]
        return out_of_place >= 2 and any(words) and all(map(max, words, dashes))

    def _is_total(self, row: int) -> bool:
        place, label = self._label(row)
        if _PLAIN_TOTAL.fullmatch(label):
            return True
        if not _NAMED_TOTAL.fullmatch(label):
            return False
        # "Total Fitness Ltd" is a borrower, unless its row lacks words that the others have.
        others = (wordy for other, wordy in enumerate(self._wordy) if other != place)
        return not self._wordy[place] or any(others) or self._sums_rows_above(row)

    def _is_remark(self, row: int) -> bool:
        if self.filled[row] > 1 or len(self.columns) < 3:
            return False
        place, label = self._label(row)
        return bool(label) and (self._wordy[place] is not True or bool(_REMARK.fullmatch(label)))

    def _sums_rows_above(self, row: int) -> bool:
        """Whether most of a row's numbers are the sums of the rows above, or of the last few."""
        runs: list[set[int]] = []
        for place, cell in self._cells(row):
            total = read_number(cell, ".")
            if math.isfinite(total) and total:
                above = read_numbers(self.columns[place][:row], ".")[::-1]
                sums = np.where(np.isfinite(above), above, 0).cumsum()
                equal = np.isclose(sums, total, rtol=1e-6) & (np.isfinite(above).cumsum() > 1)
                runs.append(set(np.flatnonzero(equal).tolist()))
        votes = np.bincount([length for run in runs for length in run], minlength=row)
        whole_table = row > 2 and 2 * votes[-1] > len(runs)
        return bool(whole_table or (len(runs) > 2 and votes.max(initial=0) == len(runs)))

    def _drop_foot(self, keep: Mask, after_gap: Mask) -> None:
        """Drop the figures and remarks that follow the last borrower."""
        usual = self.filled[keep].max(initial=0)
        last_full = np.flatnonzero(keep & (2 * self.filled > usual))[-1:].sum()
        apart = np.maximum.accumulate(after_gap & (np.arange(len(keep)) > last_full))
        for row in np.flatnonzero(keep)[:0:-1].tolist():
            place, label = self._label(row)
            cells = self._cells(row)
            remark = apart[row] and (_is_word(cells[0][1]) or len(cells) == 1)
            statistic = _STATISTIC.fullmatch(label) and self._is_lone_label(row, place)
            unlabelled = not any(_is_word(cell) for _, cell in cells)
            if not (remark or statistic or (unlabelled and self._sums_rows_above(row))):
                return
            keep[row] = False

    def _is_lone_label(self, row: int, place: int) -> bool:
        """Whether a word such as "Average" leads its row, and is no category of its column."""
        word = self.columns[place][row]
        above = (cell for cell in self.columns[place][:row].tolist() if not is_blank(cell))
        return bool(self.blank[:place, row].all()) and word not in above
