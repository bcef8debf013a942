"""Nothing in a workbook is lost by an edit."""

import io
import re
from xml.dom import minidom

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from creditcell import CreditcellError
from creditcell_addin.files.opening import open_book
from creditcell_addin.files.saving import save_book
from creditcell_addin.files.xlsx.book import XlsxBook
from creditcell_addin.files.xlsx.editing import write_edited
from creditcell_addin.lending.columns import place
from creditcell_addin.lending.workbook_model import point_at
from creditcell_addin.sheets.edits import PutColumn
from creditcell_addin.sheets.finding import find_header
from creditcell_addin.sheets.found import read_at
from engines import libreoffice
from spreadsheets import parts, put

BOOKKEEPING = {
    "[Content_Types].xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml", "xl/workbook.xml",
}  # fmt: skip
CELL = re.compile(rb'<(?:x:)?c r="(\w+)"[^>]*?(?:/>|>.*?</(?:x:)?c>)', re.DOTALL)


def give_results(source, target):
    """Put results beside the first table that has room, typing one in if there is none."""
    book = open_book(source)
    for sheet in book.sheets:
        try:
            found = read_at(book, find_header(book, (), sheet))
            placement = place(book, found, ["PD", "Rating"])
        except CreditcellError:
            continue
        if count := len(found.rows):
            values = {"PD": np.full(count, 0.125), "Rating": ["B+"] * count}
            edits = placement.write(values).edits
            save_book(book, [*edits, *point_at(book, target.with_name("m.json"), None)], target)
            return sheet, found.rows[0] + 1, placement.columns["PD"] + 1
    assert source != target
    rows, sheet = [40, 41, 42], book.sheets[0]
    save_book(book, [PutColumn(sheet, n, rows, [f"Column {n}", 1, 2]) for n in range(9)], target)
    return give_results(target, target)


@pytest.fixture(scope="module")
def edited(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("edited")
    sources = sorted(shared.glob("*/*.xls[xm]"))
    assert len(sources) > 15
    return [(one, folder / one.name, give_results(one, folder / one.name)) for one in sources]


def test_every_other_part_is_byte_identical_and_every_cell_unchanged(edited):
    for source, target, _ in edited:
        before, after = parts(source), parts(target)
        changed = {name for name in before if before[name] != after.get(name)} - BOOKKEEPING
        (sheet,) = (name for name in changed if not name.startswith("xl/tables/"))
        assert len(changed) <= 2, source
        old, new = ({m[1]: m[0] for m in CELL.finditer(p[sheet])} for p in (before, after))
        assert all(new[a] == xml for a, xml in old.items() if not xml.endswith(b"/>")), source
        assert len(old) == len(re.findall(b"<(?:x:)?c ", before[sheet])), source
        tails = [
            re.split(b"</(?:x:)?sheetData>|sheetData */>", p[sheet])[1] for p in (before, after)
        ]
        assert tails[0] == tails[1] or b"autoFilter" in tails[0], source
        for name in after.keys() - before.keys() | changed | BOOKKEEPING:
            minidom.parseString(after[name])


def test_other_programs_open_the_results(edited, tmp_path):
    converted = libreoffice([target for _, target, _ in edited], tmp_path)
    for (_, target, (sheet, row, column)), copy in zip(edited, converted):
        for path in (target, copy):
            book = openpyxl.load_workbook(path, read_only=True)
            assert [book[sheet].cell(row, column + n).value for n in (0, 1)] == [0.125, "B+"], path
            book.close()


def test_formats_that_cannot_be_edited_are_copied_cell_for_cell(shared, tmp_path):
    sources = [*shared.glob("*/*.xls"), *shared.glob("*/*.xlsb")]
    for source, theirs in zip(sources, libreoffice(sources, tmp_path / "lo")):
        save_book(open_book(source), [], ours := tmp_path / f"{source.stem}.xlsx")
        ours, theirs = (openpyxl.load_workbook(path, data_only=True) for path in (ours, theirs))
        for sheet in ours:
            assert filled(sheet) == pytest.approx(filled(theirs[sheet.title])), source


def filled(sheet):
    values = {(cell.row, cell.column): cell.value for row in sheet for cell in row}
    return {place: value for place, value in values.items() if value not in (None, "")}


numbers = st.floats(allow_nan=False, allow_infinity=False)
old_values = st.none() | st.integers(-9, 9) | st.text("ab<>&\"' /rc=", min_size=1).map("x{}".format)
new_values = st.none() | st.booleans() | numbers | st.text() | st.just("_x0041_")
columns = st.tuples(
    st.integers(0, 7),
    st.dictionaries(st.integers(0, 9), new_values, max_size=6),
    st.none() | st.integers(0, 7),
)


@settings(max_examples=250)
@given(st.lists(st.lists(old_values, max_size=6), max_size=7), st.lists(columns, max_size=4))
def test_any_edits_give_what_a_dictionary_of_cells_gives(rows, writes):
    book, before, after = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    put(book.active, rows)
    book.save(before)
    expected, edits = filled(book.active), []
    for column, values, like in writes:
        order = sorted(values)
        edits.append(PutColumn("Sheet", column, order, [values[n] for n in order], like=like))
        expected |= {(row + 1, column + 1): value for row, value in values.items()}
    write_edited(XlsxBook(before.getvalue()), edits, after)
    sheet = openpyxl.load_workbook(after).active
    assert not any(cell.data_type == "f" for row in sheet for cell in row)
    found = {k: unescape(v) if isinstance(v, str) else v for k, v in filled(sheet).items()}
    assert found == {place: value for place, value in expected.items() if value not in (None, "")}
