"""Whatever goes wrong, the user has the old file or the whole new one, and one plain line."""

import errno
import io
import os
import random
import re

import pandas as pd
import pytest
from msoffcrypto.format.ooxml import OOXMLFile

from creditcell_addin.demo.borrowers import borrowers
from creditcell_addin.files import fetching, saving
from creditcell_addin.files.xlsx import loading
from spreadsheets import parts, repack, table, workbook

LOANS = borrowers(12, seed=7)
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "work").mkdir()
    with pd.ExcelWriter(path := tmp_path / "work" / "book.xlsx", "xlsxwriter") as writer:
        LOANS.to_excel(writer, sheet_name="Loans", index=False)
        sheet, columns = writer.sheets["Loans"], [{"header": heading} for heading in LOANS]
        sheet.add_table(0, 0, len(LOANS), len(columns) - 1, {"columns": columns})
        sheet.set_column(0, 30, 14)
        sheet.merge_range("X1:Y1", "Beside")
    return path


@pytest.fixture
def refusal(cli, model_file, path):
    def run(expected=None):
        before = {one: one.read_bytes() for one in path.parent.iterdir()}
        status, said = cli("score", path, "--model", model_file, "--in-place")
        assert (status, said.count("\n")) == (1, 1), said
        assert {one: one.read_bytes() for one in path.parent.iterdir()} == (expected or before)
        return said

    return run


def encrypted(data):
    locked = io.BytesIO()
    OOXMLFile(io.BytesIO(data)).encrypt("secret", locked)
    return locked.getvalue()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (encrypted, "is encrypted"),
        (lambda data: data[:-200], "damaged or cut short"),
        (lambda data: b"a,b\n1,2\n", "mislabelled"),
        (lambda data: b"", "empty"),
    ],
)
def test_files_that_are_no_workbook(spoil, message, path, refusal):
    path.write_bytes(spoil(path.read_bytes()))
    assert message in refusal()


@pytest.mark.parametrize("lock", ["~$book.xlsx", ".~lock.book.xlsx#"])
def test_a_file_that_is_open(lock, path, refusal):
    path.with_name(lock).touch()
    assert "close it" in refusal()


def test_a_file_that_windows_has_locked(path, refusal, monkeypatch):
    def deny(*_):
        raise PermissionError

    monkeypatch.setattr(type(path), "replace", deny)
    assert "close it if it is open" in refusal()


def test_a_full_disk(refusal, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in refusal()


def test_a_file_that_changes_during_the_run(path, refusal, monkeypatch):
    write = saving.write_edited
    monkeypatch.setattr(saving, "write_edited", lambda *a: (write(*a), path.write_bytes(b"new")))
    assert "changed meanwhile" in refusal({path: b"new"})


def test_a_file_that_unpacks_past_the_limit(path, refusal, monkeypatch):
    monkeypatch.setattr(fetching, "MOST_UNPACKED_BYTES", 1 << 20)
    repack(path, parts(path) | {"xl/media/padding.bin": bytes(1 << 20)})
    assert "unpacks to over" in refusal()


def test_a_sheet_that_spans_too_many_cells(path, refusal):
    def diagonal(sheet):
        for place in range(20, 11_000):
            sheet.cell(place, place, 1)

    workbook(path, LOANS, then=diagonal)
    assert "over 100,000,000 cells" in refusal()


def test_a_sheet_that_holds_too_many_cells(refusal, monkeypatch):
    monkeypatch.setattr(loading, "MOST_CELLS", 100)
    assert "has a sheet of over" in refusal()


def mutated(xml, draw):
    """Drop, double or swap a tag, or change or drop an attribute."""
    tags, inside, values = (
        list(re.finditer(pattern, xml)) for pattern in ("<[^>]*>", r' \S+="[^"]*"', '(?<==")[^"]*')
    )
    spot = draw.choice(draw.choice([tags, inside, values]))
    others = ["", spot[0] * 2, draw.choice(tags)[0], "0", "-1", "A0", "ZZZZ9", "9" * 12, "é"]
    return xml[: spot.start()] + draw.choice(others) + xml[spot.end() :]


def test_a_spoilt_workbook_gives_right_results_or_a_refusal(cli, model, model_file, path):
    rounds = int(os.environ.get("CREDITCELL_FUZZ", "100"))
    cli("score", path, "--model", model_file, "--in-place")
    members, draw, scored, sound = parts(path), random.Random(0), 0, table(path)
    pds = dict(zip(LOANS["loan_id"], model.predict_pd(LOANS)))
    names = [SHEET] * 4 + [
        name for name in members if "docProps" not in name and "theme" not in name
    ]
    for _ in range(rounds):
        name = draw.choice(names)
        repack(path, members | {name: mutated(members[name].decode(), draw)})
        before, shown = path.read_bytes(), readable(path)
        status, said = cli("score", path, "--model", model_file, "--in-place")
        if status == 1:
            assert said.count("\n") == 1 and path.read_bytes() == before
        elif shown is not None and shown.equals(sound):
            after = table(path)
            assert after.iloc[:, :11].equals(shown.iloc[:, :11])
            assert after.filter(like="PD").iloc[:, -1].tolist() == list(pds.values())
            scored += 1
    assert scored > rounds // 10


def readable(path):
    try:
        return table(path)
    except Exception:  # openpyxl has no one error for a damaged file.
        return None
