"""A worksheet's XML as a stream: what comes before the rows, the rows, and what follows."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import IO, Any

from creditcell_addin.files.xlsx.markup import DamagedError, Element
from creditcell_addin.files.xlsx.package import BLOCK
from creditcell_addin.sheets.addresses import address, column_number

_LONGEST_ROW = 64 << 20
_DATA = re.compile(rb"<(\w+:|)sheetData\b[^>]*?(/?)>")

LastCell = tuple[str, str | None] | None
"""The column letters and style of a row's last cell, if that is plainly written."""


@dataclass
class Rows:
    """Some rows: each one's number from 1, and its XML between that number and its closing tag."""

    numbers: list[int]
    texts: list[str]
    last_cells: Sequence[LastCell] = ()
    """For each row, if they are known."""


@dataclass(frozen=True)
class Outline:
    """Where a piece's rows are. Finding that takes far longer than cutting them out."""

    numbers: list[int]
    starts: Sequence[int]
    ends: Sequence[int]
    last_cells: Sequence[LastCell]

    def rows(self, piece: str) -> Rows:
        return Rows(
            self.numbers, [piece[a:b] for a, b in zip(self.starts, self.ends)], self.last_cells
        )


class SheetXml:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._buffer = b""
        while not (data := _DATA.search(self._buffer)):
            self._read_more()
        p = self.prefix = data[1].decode()
        self.head = self._buffer[: data.start()].decode()
        """The start of the root element, and its children before the rows."""
        self._buffer = f"</{p}sheetData>".encode() * len(data[2]) + self._buffer[data.end() :]
        self._last_row = 0
        self._numbered = re.compile(rf'<{p}row(?: r="(\d+)"(?: spans="[^"]*")?)?')
        self._row = re.compile(rf"(<{p}row\b[^>]*?)(?:/>|>(.*?)</{p}row\s*>)", re.DOTALL)
        self._cell = re.compile(rf"<{p}c\b[^>]*?(?:/>|>.*?</{p}c\s*>)", re.DOTALL)
        self.cell_start = re.compile(rf"""<{p}c r="([A-Z]+)\d+"(?:[^>]*?\ss=["'](\d+))?""")
        self._shared: dict[LastCell, LastCell] = {}

    def _read_more(self) -> None:
        more = self._file.read(max(BLOCK, len(self._buffer)))
        if not more or len(self._buffer) > _LONGEST_ROW:
            raise DamagedError("a sheet is cut short, or has a row of absurd length")
        self._buffer += more

    def pieces(self) -> Iterator[str]:
        """Runs of whole rows."""
        row_end, data_end = (f"</{self.prefix}{name}>".encode() for name in ("row", "sheetData"))
        while True:
            cut = self._buffer.rfind(row_end)
            cut = cut + len(row_end) if cut >= 0 else 0
            if done := (end := self._buffer.find(data_end, cut)) >= 0:
                cut = end
            elif not cut and len(self._buffer) > BLOCK:  # Nothing but empty rows, which self-close.
                cut = max(self._buffer.rfind(f"<{self.prefix}row".encode()), 0)
            piece, self._buffer = self._buffer[:cut], self._buffer[cut + done * len(data_end) :]
            if piece:
                yield piece.decode()
            if done:
                return
            self._read_more()

    def tail(self) -> str:
        """All that follows the rows, once they have been read."""
        self._buffer += self._file.read(_LONGEST_ROW)
        if self._file.read(1):
            raise DamagedError("a sheet has an absurd amount after its rows")
        return self._buffer.decode()

    def outline(self, piece: str) -> Outline | None:
        """Of the next piece, if its rows are plainly written.

        Spans are left out: they only hint where a row ends, and would be wrong after an edit.
        """
        found, end = list(self._numbered.finditer(piece)), f"</{self.prefix}row>"
        numbers, starts = [one[1] for one in found], [one.end() for one in found]
        bounds = [*(one.start() for one in found), len(piece)]
        ends = [bound - len(end) for bound in bounds[1:]]
        if bounds[0] or not all(numbers) or not all(map(piece.startswith, repeat(end), ends)):
            return None
        self._last_row = int(numbers[-1])
        places = map(piece.rfind, repeat(f"<{self.prefix}c"), starts, ends)
        cells: list[Any] = [
            cell.groups() if cell and piece.endswith(("c>", "/>"), 0, stop) else None
            for cell, stop in zip(map(self.cell_start.match, repeat(piece), places), ends)
        ]
        cells = list(map(self._shared.setdefault, cells, cells))
        return Outline(list(map(int, numbers)), array("q", starts), array("q", ends), cells)

    def rows(self, piece: str, outline: Outline | None = None) -> Rows:
        """Split the next piece."""
        if outline := outline or self.outline(piece):
            self._last_row = outline.numbers[-1]
            return outline.rows(piece)
        rows = Rows([], [])
        for opening, cells in self._row.findall(piece):
            row = Element(opening + ">")
            self._last_row = int(row.get("r") or self._last_row + 1)
            rows.numbers.append(self._last_row)
            rows.texts.append(_after_name(row.set(r=None, spans=None)) + cells)
        return rows

    def cells(self, number: int, row: str) -> tuple[str, dict[int, str], str]:
        """The end of a row's tag, its cells by column with their addresses first, and the rest."""
        cells, column, end = {}, -1, row.index(">") + 1
        opening = row[:end]
        for match in self._cell.finditer(row, end):
            text, end = match[0], match.end()
            if plain := self.cell_start.match(text):
                column = column_number(plain[1])
            else:
                stated = Element(text).get("r").rstrip("0123456789")
                column = column_number(stated) if stated else column + 1
                rest = _after_name(Element(text).set(r=None))
                text = f'<{self.prefix}c r="{address(number - 1, column)}"{rest}'
            cells[column] = text
        return opening, cells, row[end:]

    def regular(self, piece: str, outline: Outline | None = None) -> str:
        """The next piece, with every row and cell starting with its address."""
        rows, p = self.rows(piece, outline), self.prefix
        if re.search(rf'<{p}c\b(?! r="[A-Z])', piece):
            parts = map(self.cells, rows.numbers, rows.texts)
            rows.texts = [start + "".join(cells.values()) + end for start, cells, end in parts]
        return self.joined(rows)

    def joined(self, rows: Rows) -> str:
        start, end = f'<{self.prefix}row r="', f"</{self.prefix}row>"
        parts = [start, "", '"', "", end] * len(rows.texts)
        parts[1::5], parts[3::5] = map(str, rows.numbers), rows.texts
        return "".join(parts)


def _after_name(element: Element) -> str:
    return element.xml.removeprefix(f"<{element.prefix}{element.name}")
