"""Making workbooks, and having IronCalc or LibreOffice work them out from nothing."""

import os
import re
import zipfile

import ironcalc
import openpyxl
import pytest

from creditcell.values.cells import CellError
from creditcell_addin.files.opening import open_book
from creditcell_addin.files.saving import save_book, write_workbook
from creditcell_addin.formulas.embed import embed
from creditcell_addin.sheets.edits import PutColumn, PutPage
from creditcell_addin.sheets.page import Page
from engines import libreoffice

FULL = bool(os.environ.get("CREDITCELL_ALL_ENGINES"))
"""Whether to try every row, as CI does. The engines take minutes over them."""
BOTH = pytest.mark.parametrize("classic", [False, True], ids=["IronCalc", "LibreOffice"])
BOTH_IF_FULL = BOTH if FULL else pytest.mark.parametrize("classic", [False], ids=["IronCalc"])
_CACHED = re.compile(
    r"(<c\b[^>]*?)(?: t=\"\w+\")?([^>]*><f\b[^>]*?(?:/>|>[^<]*</f>))<v\b[^>]*?(?:/>|>[^<]*</v>)"
)


def workbook(path, add=False, **sheets):
    """A new workbook with these sheets of rows. With `add`, they join those that it has."""
    own = [PutPage(Page(name)) for name in sheets]
    for name, rows in sheets.items():
        own += [PutColumn(name, n, range(len(rows)), list(c)) for n, c in enumerate(zip(*rows))]
    if add:
        return edited(path, *own)
    write_workbook(path, own)
    return path


def edited(path, *edits):
    save_book(open_book(path), edits, path)
    return path


def embedded(path, model, classic=False):
    return edited(path, *embed(open_book(path), model, classic=classic).edits)


def without_cached_values(path):
    bare = path.with_name(f"bare-{path.name}")
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(bare, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            if name.startswith("xl/worksheets/sheet"):
                data = _CACHED.sub(r"\1\2", data.decode())
                assert not re.search(r"(</f>|<f [^>]*/>)<v", data)
            target.writestr(name, data)
    return bare


def cached(path):
    """Each sheet's stored values, with empty text for an empty cell and errors as text."""
    book = openpyxl.load_workbook(path, data_only=True)
    return {
        sheet.title: [["" if cell is None else cell for cell in row] for row in sheet.values]
        for sheet in book
    }


def calculated(path, classic=False):
    """Like `cached`, but by LibreOffice for classic formulas and by IronCalc for LAMBDAs."""
    if classic:
        return cached(libreoffice([without_cached_values(path)], path.parent / "calculated")[0])
    book = _iron(path)
    book.evaluate()
    sheets = {}
    for place, sheet in enumerate(book.get_worksheets_properties()):
        _, height, _, width = book.get_sheet_dimensions(place)
        sheets[sheet["name"]] = _block(book, place, 1, height, width)
    return sheets


def answers(path, *formulas, height=1, width=1):
    """What each formula spills, by IronCalc, when it is typed on a new sheet."""
    book = _iron(path)
    sheet = len(book.get_worksheets_properties())
    book.add_sheet("Asked")
    tops = range(1, len(formulas) * (height + 1), height + 1)
    for top, formula in zip(tops, formulas):
        book.set_user_input(sheet, top, 1, f"={formula}")
    book.evaluate()
    return [_block(book, sheet, top, height, width) for top in tops]


def _iron(path):
    return ironcalc.load_from_xlsx(str(without_cached_values(path)), "en", "UTC")


def _block(book, sheet, top, height, width):
    rows = range(top, top + height)
    cells = [[book.get_cell_value(sheet, r, c + 1) for c in range(width)] for r in rows]
    return [["" if cell is None else cell for cell in row] for row in cells]


def columns(rows):
    return {heading: cells for heading, *cells in zip(*rows)}


def alike(cells):
    """For comparing cells: numbers within 1e-9, and everything else exactly."""
    plain = [str(cell) if isinstance(cell, CellError) else cell for cell in cells]
    return pytest.approx(plain, abs=1e-9)


def as_in_cells(results):
    """Python's result columns, as cells show them."""
    shown = results.astype(object).where(results.notna(), "")
    for heading in {"PD", "Score", "Rating", "Decision", "Probability", "Predicted"} & set(results):
        shown.loc[results.iloc[:, 0].isna(), heading] = "#N/A"
    return shown.to_dict("list")


def verdict(sheets):
    return sheets["Model check"][3][1]
