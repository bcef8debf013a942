"""Moving far-flung cells close together, for a reader that holds a sheet as one full block."""

import io
import re
from collections.abc import Iterator

from creditcell_addin.files.xlsx.markup import Element
from creditcell_addin.files.xlsx.package import BLOCK, Package, Stream
from creditcell_addin.files.xlsx.sheet_xml import SheetXml
from creditcell_addin.sheets.addresses import Area, column_number, letters

_LONGEST_GAP = 3
_SMALL_BLOCK = 2_000_000


def is_mostly_empty(package: Package, part: str) -> bool:
    """Whether a sheet spans far more cells than its XML could hold."""
    with package.open(part) as file:
        if package.size(part) < BLOCK:
            cells = re.findall(rb' r="([A-Z]{1,3})(\d{1,7})"', file.read())
            columns = (column_number(one.decode()) + 1 for one in {cell[0] for cell in cells})
            rows = map(int, {cell[1] for cell in cells})
            return max(rows, default=0) * max(columns, default=0) > _SMALL_BLOCK
        dimension = Element(SheetXml(file).head).child("dimension")
    try:
        area = Area.parse(dimension.get("ref") if dimension else "")
    except ValueError:
        return False
    return len(area.rows) * len(area.columns) > max(_SMALL_BLOCK, package.size(part) // 8)


def compacted(data: bytes, part: str) -> tuple[bytes, list[int], list[int]]:
    """A copy of a workbook with a sheet's gaps closed, and the true rows and columns in it."""
    package = Package(data)
    sheet = SheetXml(package.open(part))
    p = sheet.prefix
    filled = re.compile(rf'<{p}c r="([A-Z]+)(\d+)"([^>]*(?<!/)>)')
    used_letters: set[str] = set()
    used_rows: set[int] = set()
    for piece in sheet.pieces():
        found = filled.findall(sheet.regular(piece))
        used_letters.update(cell[0] for cell in found)
        used_rows.update(int(row) - 1 for row in {cell[1] for cell in found})
    rows, columns = (
        _with_short_gaps(used_rows),
        _with_short_gaps(set(map(column_number, used_letters))),
    )
    new_row = {str(row + 1): place + 1 for place, row in enumerate(rows)}
    new_letters = {letters(column): letters(place) for place, column in enumerate(columns)}

    def moved(cell: re.Match[str]) -> str:
        return f'<{p}c r="{new_letters[cell[1]]}{new_row[cell[2]]}"{cell[3]}'

    def pieces(sheet: SheetXml) -> Iterator[bytes]:
        yield f"{Element(sheet.head).put('dimension', None).xml}<{p}sheetData>".encode()
        for piece in sheet.pieces():
            yield filled.sub(moved, sheet.regular(piece)).encode()
        yield f"</{p}sheetData>{sheet.tail()}".encode()

    package.put(part, Stream(pieces(SheetXml(package.open(part))), 2 * package.size(part)))
    copy = io.BytesIO()
    package.write(copy)
    return copy.getvalue(), rows, columns


def _with_short_gaps(used: set[int]) -> list[int]:
    """
    >>> _with_short_gaps({0, 2, 900})
    [0, 1, 2, 897, 898, 899, 900]
    """
    return sorted({near for one in used for near in range(max(one - _LONGEST_GAP, 0), one + 1)})
