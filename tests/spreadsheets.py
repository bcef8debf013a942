"""Making and reading workbooks with openpyxl, which shares no code with our editor."""

import zipfile

import openpyxl
import pandas as pd


def rows_of(frame):
    """Headings and values, with None for a blank."""
    return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


def put(sheet, rows, top=1, left=1):
    for row, values in enumerate(rows, top):
        for column, value in enumerate(values, left):
            if value is not None:
                sheet.cell(row, column, value)


def workbook(path, rows, top=1, left=1, then=None):
    """A workbook whose sheet Loans holds the rows. `then` is given that sheet before saving."""
    book = openpyxl.Workbook()
    book.active.title = "Loans"
    put(book.active, rows_of(rows) if isinstance(rows, pd.DataFrame) else rows, top, left)
    if then:
        then(book.active)
    book.save(path)
    return path


def edit(path, change):
    """Open a workbook, change it and save it, as a user would."""
    book = openpyxl.load_workbook(path)
    change(book)
    book.save(path)


def cells(path, sheet="Loans"):
    return [list(row) for row in openpyxl.load_workbook(path, data_only=True)[sheet].values]


def table(path, sheet="Loans", top=1):
    """The rows under a header, by the sheet's row numbers."""
    headings, *rows = cells(path, sheet)[top - 1 :]
    return pd.DataFrame(rows, range(top + 1, top + 1 + len(rows)), headings, dtype=object)


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def rewrite(path, part, change):
    """Change the XML of one part."""
    members = parts(path)
    changed = change(members[part].decode()).encode()
    assert changed != members[part]
    return repack(path, members | {part: changed})
