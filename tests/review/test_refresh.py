import datetime as dt
import shutil

import openpyxl
import pyarrow.parquet as pq
import pytest

from creditcell_addin.demo.borrowers import borrowers
from engines import libreoffice
from spreadsheets import cells, edit, put, rows_of, table, workbook

LOANS = borrowers(10, seed=3).assign(balance=1000.0, default_flag="No")
LATER = dt.datetime(2030, 1, 1)


@pytest.fixture
def path(cli, model_file, tmp_path):
    """A book that was reviewed in October, under a policy."""
    path = workbook(tmp_path / "book.xlsx", LOANS)
    options = "--id", "Loan ID", "--as-of", "2026-10-31", "--model", model_file, "--in-place"
    assert cli("refresh", path, *options)[0] == 0

    def decide(book):
        put(book["Policy"], [["Approve", 0.05, 900]] * 13 + [["Refer", 0.09, 500]] * 8, 6, 3)

    edit(path, decide)
    assert cli("refresh", path, *options)[0] == 0
    return path


@pytest.fixture
def refresh(cli, path):
    def run(as_of="2026-11-30", status=0):
        before = path.read_bytes(), sorted(path.parent.rglob("*"))
        got, said = cli("refresh", path, "--as-of", as_of, "--in-place")
        assert got == status, said
        assert ((path.read_bytes(), sorted(path.parent.rglob("*"))) == before) == (status == 1)
        return said

    return run


def type_in(path, row, heading, value):
    column = cells(path)[0].index(heading) + 1
    edit(path, lambda book: setattr(book["Loans"].cell(row, column), "value", value))
    return f"{openpyxl.utils.get_column_letter(column)}{row}"


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("PD", 0.001), ("Score", 700), ("Rating", "AAA"), ("Final rating", "AAA"),
        ("Decision", "Decline"), ("Rate", 0.01), ("Limit", 99_000), ("Reason 1", "Seems fine"),
        ("Note", "Housing is checked"), ("Previous rating", "AAA"), ("Final PD", 0.0001),
        ("Expected loss", 1), ("Override", "AAA"), ("PD", "=0.5*0.01"),
    ],
)  # fmt: skip
def test_a_result_that_was_typed_over_is_named(heading, value, path, refresh):
    cell = type_in(path, 4, heading, value)
    said = refresh(status=1)
    assert f"typed over the results in {cell}" in said and "Overrides" in said
    type_in(path, 4, heading, None)
    refresh()


def test_sorted_rows_saved_by_another_program_are_not_taken_for_typing(path, refresh):
    type_in(path, 3, "default_flag", "Yes")
    type_in(path, 5, "annual_income", "unknown")
    edit(path, lambda book: put(book["Overrides"], [["l100006", "aa", "Cash", "CM", LATER]], 5))
    refresh(status=3)
    before = table(path).set_index("loan_id")["Final rating"]
    assert before[["L100002", "L100004", "L100006"]].tolist() == ["D", None, "AA"]

    def reverse(book):
        rows = list(book["Loans"].values)[:0:-1]
        book["Loans"].delete_rows(2, len(rows))
        put(book["Loans"], rows, 2)

    edit(path, reverse)
    shutil.copy(libreoffice([path], path.parent / "lo")[0], path)
    refresh("2026-12-31", status=3)
    assert table(path).set_index("loan_id")["Previous rating"].to_dict() == before.to_dict()
    page = {row[0]: row for row in reversed(cells(path, "Review"))}
    assert (page["Unscored"][3], page["Total"][3]) == (1000, 10_000)


@pytest.mark.parametrize(
    ("heading", "value", "message"),
    [
        ("loan_id", "l100001", 'duplicate identifiers ("L100001" in A2 and A4)'),
        ("loan_id", None, "no identifier in A4"),
        ("balance", "lots", '"lots" in L4, under "balance", is not an amount'),
        ("default_flag", "maybe", "is not Yes or No"),
    ],
)
def test_a_row_that_cannot_be_reviewed_is_refused(heading, value, message, path, refresh):
    type_in(path, 4, heading, value)
    assert message in refresh(status=1)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["L100001", "ZZ", "Why", "CM", LATER]], 'Overrides!B5: "ZZ" is not a grade'),
        ([["L100001", "A", None, "CM", LATER]], "Overrides!C5: give the override's reason"),
        ([["L100001", "A", "Why", "CM", "soon"]], "Overrides!E5: give the override's expiry"),
        ([["L100001", "A", "Why", "CM", LATER]] * 2, "has an override in Overrides!A5 too"),
    ],
)
def test_a_faulty_override_is_refused(rows, message, path, refresh):
    edit(path, lambda book: put(book["Overrides"], rows, 5))
    assert message in refresh(status=1)


def test_no_override_lifts_a_default(path, refresh):
    type_in(path, 2, "default_flag", 1)
    edit(path, lambda book: put(book["Overrides"], [["L100001", "A", "Why", "CM", LATER]], 5))
    refresh()
    row = table(path).loc[2, ["PD", "Final rating", "Decision", "Expected loss"]]
    assert row.tolist() == [1, "D", "Decline", 450]


def test_the_page_states_its_basis(path):
    text = " ".join(str(cell) for row in cells(path, "Review") for cell in row if cell)
    assert "only sample-level" in text and "horizon: not stated" in text


def test_plain_scoring_leaves_a_reviewed_table_alone(cli, path):
    status, said = cli("score", path, "--in-place")
    assert status == 1 and "refresh its ratings" in said


def test_a_record_is_plain_parquet_and_cannot_be_changed_unseen(cli, path, refresh):
    record = max(path.with_name("book-audit").glob("*.parquet"), key=lambda p: p.stat().st_size)
    stored = pq.read_table(record)
    assert stored["PD"].to_pylist() == pytest.approx(table(path)["PD"].tolist(), rel=1e-15)
    assert cli("audit", record, "L100002")[0] == 0
    pq.write_table(stored.slice(1), record)
    assert "has been changed" in cli("audit", path)[1]
    assert "has been changed" in refresh(status=1)


def test_a_lost_history_is_not_started_afresh(path, refresh):
    shutil.rmtree(path.with_name("book-audit"))
    assert "put that folder back" in refresh(status=1)


def test_a_workbook_moves_with_its_model_and_history(cli, path, tmp_path_factory):
    moved = shutil.move(path.parent, tmp_path_factory.mktemp("elsewhere") / "moved") / path.name
    assert "Since 2026-10-31" in cli("refresh", moved, "--as-of", "2026-11-30")[1]
    assert cli("audit", moved.with_name("book-refreshed.xlsx"))[1].count("2026-11-30") == 3
    assert "2026-11-30" not in cli("audit", moved)[1]


@pytest.mark.parametrize(
    ("heading", "sound", "bad"),
    [
        ("Default status", "No", "Yes"), ("Default (1/0)", 0, 1), ("Status", 1, "WRITTEN_OFF"),
        ("Loan status", "Not in default", "Charge-off"), ("DPD", "30-59", "90+"),
        ("Arrears (days)", "Current", 90),
    ],
)  # fmt: skip
def test_ways_to_mark_a_default(heading, sound, bad, cli, model_file, tmp_path):
    path = workbook(tmp_path / "b.xlsx", borrowers(3, 1).assign(**{heading: [sound, bad, sound]}))
    cli("refresh", path, "--id", "loan_id", "--model", model_file, "--in-place")
    assert (table(path)["Final rating"] == "D").tolist() == [False, True, False]


@pytest.mark.parametrize("heading", ["balance", "default_flag"])
def test_a_column_that_was_used_is_missed_when_it_goes(heading, path, refresh):
    type_in(path, 1, heading, "Renamed")
    assert f'Column "{heading}" is absent' in refresh(status=1)


def test_the_loan_book_can_move_to_a_new_sheet(cli, path, refresh):
    edit(path, lambda book: put(book.create_sheet("November"), rows_of(LOANS[3:])))
    october = cells(path)
    cli("refresh", path, "--as-of", "2026-11-30", "--sheet", "November", "--in-place")
    assert "7 borrowers" in refresh("2026-12-31") and cells(path) == october
    assert table(path, "November")["Previous rating"].notna().all()


def test_what_deserves_a_look_is_said(path, refresh):
    type_in(path, 4, "balance", None)
    edit(path, lambda book: put(book["Loans"], [[None, 11, 0]], 12))
    edit(path, lambda book: put(book["Overrides"], [["L1", "A", "Why", "CM", dt.date.max]], 5))
    said = refresh("2999-01-31")
    for words in ("10 borrowers", "counts as 0, in 1 row", '"L1", but no such', "in the future"):
        assert words in said


def test_no_command_writes_over_a_history_that_it_does_not_carry_on(cli, model_file, path):
    extract, before = workbook(path.with_name("extract.xlsx"), LOANS), path.read_bytes()
    for command, *more in (["score"], ["monitor"], ["refresh", "--id", "loan_id"]):
        status, said = cli(command, extract, "--model", model_file, "-o", path, *more)
        assert status == 1 and "holds a review at 2026-10-31" in said
    assert path.read_bytes() == before
    for _ in range(2):
        assert cli("refresh", path, "--as-of", "2026-11-30", "-o", extract)[0] == 0


def test_a_date_typed_by_mistake_gives_way_to_the_next_refresh(cli, path, refresh):
    refresh("2072-11-30")
    assert "Since 2026-10-31" in refresh("2026-11-30")
    assert "at 2026-11-30" in cli("audit", path, "L100001")[1]
