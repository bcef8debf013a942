"""A worksheet's XML as a stream: what comes before the rows, the rows, and what follows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import IO

from creditcell_addin.files.xlsx.markup import DamagedError, Element
from creditcell_addin.files.xlsx.package import BLOCK
from creditcell_addin.sheets.addresses import address, column_number

_LONGEST_ROW = 64 << 20
_DATA = re.compile(rb"<(\w+:|)sheetData\b[^>]*?(/?)>")


@dataclass
class Rows:
    """Some rows: each one's number from 1, and its XML between that number and its closing tag."""

    numbers: list[int]
    texts: list[str]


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
        self._plain_cell = re.compile(rf'<{p}c r="([A-Z]+)\d+"')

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

    def rows(self, piece: str) -> Rows:
        """Split the next piece. Spans go: they only hint where a row ends, and would be wrong."""
        before, *parts = self._numbered.split(piece)
        numbers, texts, end = parts[::2], parts[1::2], f"</{self.prefix}row>"
        if not before and all(numbers) and all(map(str.endswith, texts, repeat(end))):
            rows = Rows(list(map(int, numbers)), list(map(str.removesuffix, texts, repeat(end))))
        else:
            rows = Rows([], [])
            for opening, cells in self._row.findall(piece):
                row = Element(opening + ">")
                self._last_row = int(row.get("r") or self._last_row + 1)
                rows.numbers.append(self._last_row)
                rows.texts.append(_after_name(row.set(r=None, spans=None)) + cells)
        self._last_row = rows.numbers[-1] if rows.numbers else self._last_row
        return rows

    def skip(self, piece: str) -> None:
        """Pass over the next piece, keeping count of its rows."""
        last = self._numbered.match(piece, piece.rfind(f"<{self.prefix}row"))
        if last and last[1]:
            self._last_row = int(last[1])
        else:
            self.rows(piece)

    def cells(self, number: int, row: str) -> tuple[str, dict[int, str], str]:
        """The end of a row's tag, its cells by column with their addresses first, and the rest."""
        cells, column, end = {}, -1, row.index(">") + 1
        opening = row[:end]
        for match in self._cell.finditer(row, end):
            text, end = match[0], match.end()
            if plain := self._plain_cell.match(text):
                column = column_number(plain[1])
            else:
                stated = Element(text).get("r").rstrip("0123456789")
                column = column_number(stated) if stated else column + 1
                rest = _after_name(Element(text).set(r=None))
                text = f'<{self.prefix}c r="{address(number - 1, column)}"{rest}'
            cells[column] = text
        return opening, cells, row[end:]

    def regular(self, piece: str) -> str:
        """The next piece, with every row and cell starting with its address."""
        rows, p = self.rows(piece), self.prefix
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
