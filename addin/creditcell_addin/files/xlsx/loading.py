"""Having python-calamine load a workbook's sheets, on another core."""

import io
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from itertools import accumulate

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from creditcell_addin.files.faults import MOST_CELLS, TooManyCellsError, is_too_many_cells
from creditcell_addin.files.xlsx.compacting import compacted, is_mostly_empty
from creditcell_addin.files.xlsx.package import BLOCK, Package
from creditcell_addin.files.xlsx.workbook_part import WorkbookPart

Loaded = tuple[CalamineSheet, Sequence[int], Sequence[int]]
"""A sheet, with the true number of each of its rows and columns."""

_AS_THEY_ARE = range(1 << 31)
_LONG_SHEET = 2 << 20


class Loader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.package = Package(data)
        self.workbook = WorkbookPart(self.package)
        self._started: dict[str, Future[Loaded]] = {}

    def start_longest(self) -> None:
        sizes = {sheet: self.package.size(part) for sheet, part in self.workbook.parts.items()}
        if sizes and sizes[sheet := max(sizes, key=sizes.__getitem__)] > _LONG_SHEET:
            self._started[sheet] = self._start(sheet, reader_of(self.data))

    def take(self, sheet: str) -> Future[Loaded]:
        """One sheet at a time."""
        return self._started.pop(sheet, None) or self._start(sheet, self._reader)

    @cached_property
    def _reader(self) -> CalamineWorkbook:
        return reader_of(self.data)

    def _start(self, sheet: str, reader: CalamineWorkbook) -> Future[Loaded]:
        part = self.workbook.parts[sheet]
        self._refuse_too_many_cells(part)
        is_sparse = is_mostly_empty(self.package, part)

        def load() -> Loaded:
            if not is_sparse:
                try:
                    return sheet_of(reader, sheet)
                except CalamineError as error:
                    if not is_too_many_cells(error):
                        raise
            copy, rows, columns = compacted(self.data, part)
            return sheet_of(reader_of(copy), sheet)[0], rows, columns

        pool = ThreadPoolExecutor(1)
        loading = pool.submit(load)
        pool.shutdown(wait=False)
        return loading

    def _refuse_too_many_cells(self, part: str) -> None:
        """The reader would find out only after it had filled the memory with them."""
        if self.package.size(part) > MOST_CELLS * len("<c><v>1</v></c>"):
            with self.package.open(part) as file:
                counts = (piece.count(b"c>") for piece in iter(lambda: file.read(BLOCK), b""))
                if any(total > MOST_CELLS for total in accumulate(counts)):
                    raise TooManyCellsError


def reader_of(data: bytes) -> CalamineWorkbook:
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def sheet_of(reader: CalamineWorkbook, sheet: str) -> Loaded:
    return reader.get_sheet_by_name(sheet, load_merged_cells=False), _AS_THEY_ARE, _AS_THEY_ARE
