"""Each button, from its macro through xlwings' real Windows code."""

import datetime as dt

import pytest

import creditcell
from creditcell.training.kinds import KINDS
from creditcell.values.cells import CellError
from creditcell_addin.excel import writer
from creditcell_addin.excel.press import Press
from creditcell_addin.files.opening import open_book
from creditcell_addin.sheets.addresses import Area
from fake_excel import Excel
from spreadsheets import rows_of

MANUAL = -4135


def column(excel, sheet, heading):
    rows = excel.read(sheet)
    top = next(number for number, row in enumerate(rows) if heading in row)
    return [row[rows[top].index(heading)] for row in rows[top + 1 :]]


def settings_of(excel):
    app = excel.api.Application
    return app.Calculation, app.ScreenUpdating, app.EnableEvents, app.DisplayAlerts, app.StatusBar


@pytest.fixture
def past(history):
    return history[["loan_id", "age", "debt_to_income", "late_payments", "default"]].head(900)


def saved(rows, tmp_path):
    excel = Excel()
    excel.write("Past!B3", rows)
    excel.save(tmp_path / "book.xlsx")
    return excel


def test_score_sheet_equals_the_python_api(excel, loans, model):
    before = settings_of(excel)
    assert excel.press("score_sheet", at="Loans!C5").startswith("Scored 40 rows")
    expected = rows_of(loans.join(model.score(loans).replace("", None)))
    assert excel.read("Loans") == expected
    assert excel.api.Sheets("Loans").Range("L2").NumberFormat == "0.00%"
    assert settings_of(excel) == before
    excel.press("score_sheet", at="Loans!C5")
    assert excel.read("Loans") == expected


def test_trips_to_excel_do_not_grow_with_the_table(excel, history, model_file):
    excel.press("score_sheet", at="Loans!A1")
    # An empty row after each borrower must not mean a write for each.
    header, *rows = rows_of(history.drop(columns="default").head(150))
    long = Excel()
    long.write("Loans!A1", [header, *(line for row in rows for line in (row, [None] * 11))])
    long.write("Setup!A1", [[model_file]])
    long.api.Names.Add("CreditModel", "=Setup!$A$1")
    assert long.press("score_sheet", at="Loans!A1").startswith("Scored 150 rows")
    assert long.trips.count("Range.Value=") == excel.trips.count("Range.Value=") == 2
    assert len(long.trips) < len(excel.trips) + 20


def test_odd_cells_far_down_a_long_table(excel, history, model):
    loans = history.drop(columns="default").head(230)
    excel.write("Loans!A1", rows_of(loans))
    excel.write("Loans!C221", [["=1/0"]])
    excel.api.Sheets("Loans").Range("E:E").NumberFormat = "$#,##0.00"
    excel.press("score_sheet", at="Loans!A1")
    pds = list(model.predict_pd(loans))
    assert column(excel, "Loans", "PD") == [*pds[:219], CellError("#N/A"), *pds[220:]]
    assert "C221" in column(excel, "Loans", "Note")[219]


def test_an_excel_table_grows_over_its_results(excel):
    sheet = excel.api.Sheets("Loans")
    table = sheet.ListObjects.Add(1, sheet.Range("A1:K41"), None, 1)
    table.ShowTotals = True
    excel.press("score_sheet", at="Loans!A2")
    assert table.Range.Address == "$A$1:$S$42"
    assert table.ListColumns(12).Name == "PD"


def test_filtered_rows_get_their_own_results_and_stay_filtered(excel, loans, model):
    sheet = excel.api.Sheets("Loans")
    sheet.Range("A1:K41").AutoFilter(10, "Rent")
    sheet.Range("A1:K41").AutoFilter(3, ">30000", 1, "<80000")

    def hidden():
        return [sheet.Range(f"{row}:{row}").Hidden for row in range(2, 42)]

    before = hidden()
    assert 0 < sum(before) < 40
    excel.press("score_sheet", at="Loans!A1")
    assert column(excel, "Loans", "PD") == list(model.predict_pd(loans))
    assert hidden() == before
    assert sheet.AutoFilter.Range.Address == "$A$1:$S$41"


def test_the_users_cells_are_never_overwritten(excel, loans, model):
    excel.api.Sheets("Loans").Range("20:20").Insert()
    excel.write("Loans!A20", [["Subtotal", None, "=SUM(C2:C19)"]])
    excel.write("Loans!N9", [['=IF(TRUE,"","mine")']])
    excel.press("score_sheet", at="Loans!A1")
    sheet = excel.api.Sheets("Loans")
    place = excel.read("Loans")[0].index("PD") + 1
    assert place > 14
    sheet.Cells(20, place).Formula = "=1+1"
    excel.press("score_sheet", at="Loans!A1")
    pds = list(model.predict_pd(loans))
    assert column(excel, "Loans", "PD") == [*pds[:18], 2, *pds[18:]]
    assert sheet.Range("N9").Formula == '=IF(TRUE,"","mine")'


def test_text_stays_text_and_no_pd_is_a_real_error(excel):
    grades = [["Grade", "PD up to"], ["'=1+1", 0.01], ["'TRUE", 0.03], ["'1-2", 1]]
    excel.write("Policy!A1", grades)
    excel.api.Names.Add("CreditPolicy", "=Policy!$A$1:$B$4")
    excel.write("Loans!C2", [["=1/0"]])
    excel.api.Sheets("Loans").Range("L:S").NumberFormat = "@"
    assert "1 row could not be scored" in excel.press("score_sheet", at="Loans!A1")
    assert set(column(excel, "Loans", "Rating")[1:]) == {"=1+1", "TRUE", "1-2"}
    assert column(excel, "Loans", "PD")[0] == CellError("#N/A")


def test_a_stray_cell_far_away_is_not_read_up_to(excel, loans, model):
    excel.write("Loans!XFD1000000", [["x"]])
    excel.press("score_sheet", at="Loans!A1")
    assert excel.read("Loans!L2:L41") == [[pd] for pd in model.predict_pd(loans)]


def test_a_refusal_is_a_plain_message_and_changes_nothing(excel):
    before = excel.read("Loans")
    excel.api.Sheets("Loans").Protect()
    assert excel.press("score_sheet", at="Loans!A1").endswith("unprotect it first.")
    assert excel.read("Loans") == before


def test_an_addin_from_another_release_asks_to_be_installed_again(excel, monkeypatch):
    monkeypatch.setattr("creditcell_addin.excel.press.__version__", "99.0")
    assert "creditcell install" in excel.press("score_sheet", at="Loans!A1")
    assert "PD" not in excel.read("Loans")[0]


def test_settings_come_back_when_writing_fails(excel, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(writer, "write_columns", lambda *_: 1 / 0)
    sheet = excel.api.Sheets("Loans")
    sheet.Range("A1:K41").AutoFilter(10, "Rent")
    before = settings_of(excel)
    message = excel.press("score_sheet", at="Loans!A1")
    assert settings_of(excel) == before
    assert sheet.FilterMode
    assert "Traceback" not in message
    assert "may have been written" in message
    assert "ZeroDivisionError" in (tmp_path / "creditcell.log").read_text()


def test_manual_calculation_gives_current_inputs_and_stays_manual(excel, loans, model):
    excel.write("Setup!B1", [[1]])
    excel.write("Loans!C2", [["=Setup!B1"]])
    excel.read("Loans")
    excel.api.Application.Calculation = MANUAL
    excel.write("Setup!B1", [[loans["annual_income"][0]]])
    excel.press("score_sheet", at="Loans!A1")
    assert column(excel, "Loans", "PD") == list(model.predict_pd(loans))
    assert excel.api.Application.Calculation == MANUAL


def test_a_workbook_without_a_model_asks_for_one(excel, model_file):
    excel.api.Names("CreditModel").Delete()
    assert "no model yet" in excel.press("score_sheet", at="Loans!A1")
    assert "PD" not in excel.read("Loans")[0]
    assert excel.press("score_sheet", model_file, at="Loans!A1").startswith("Scored")
    assert excel.api.Names("CreditModel").RefersToRange.Value == "loans.json"


def test_train_model_equals_the_python_api(past, tmp_path):
    excel = saved(rows_of(past), tmp_path)
    message = excel.press("train_model", "nothing", "Default", "1", ..., at="Past!C9")
    assert "is not in the list" in excel.dialogs[1]
    assert message.startswith("Left out (protected attribute): age.")
    trained = creditcell.load(tmp_path / "book-model.json")
    assert trained.id == creditcell.train(past, "default").id
    assert excel.api.ActiveSheet.Name == "Scorecard"
    assert excel.evaluate("=CREDIT_INPUTS()") == [[name] for name in trained.input_names]


def test_training_again_keeps_the_old_model_and_leaves_no_cell_with_its_answer(past, tmp_path):
    excel = saved(rows_of(past), tmp_path)
    excel.press("train_model", "default", "1", ..., at="Past!C9")
    excel.write("Past!J1", [["=CREDIT_PD(B4:F4,B3:F3)"]])
    [[first]] = excel.read("Past!J1")
    answers = "default", "1", "scorecard", "late_payments", ..., "1%", "90 days", "not stated"
    excel.press("train_with_options", *answers, at="Past!C9")
    old, new = (creditcell.load(tmp_path / f"book-model{end}.json") for end in ("", "-2"))
    assert first == old.predict_pd(past)[0]
    assert excel.read("Past!J1") == [[new.predict_pd(past)[0]]] != [[first]]
    assert new.input_names == ("debt_to_income",)
    assert (new.calibration.true_rate, new.calibration.horizon) == (0.01, None)
    assert excel.sheets.count("Scorecard") == 1 == sum("Scorecard" in s for s in excel.sheets)


def test_train_model_offers_every_kind(past, tmp_path):
    excel = saved(rows_of(past), tmp_path)
    excel.press("train_model", ..., ..., "Tree", at="Past!C9")
    assert all(f"  {kind}\n" in excel.dialogs[2] for kind in (*KINDS, "auto"))
    trained = creditcell.load(tmp_path / "book-model.json")
    assert trained.id == creditcell.train(past, "default", kind="tree").id


def test_an_outcome_with_several_values_is_asked_about(past, tmp_path):
    status = past["default"].map({0: "Paid", 1: "Charged off"}).where(past.index % 9 > 0, "Running")
    excel = saved(rows_of(past.drop(columns="default").assign(status=status)), tmp_path)
    excel.press("train_model", "status", "charged off", "Paid", ..., at="Past!B3")
    made = creditcell.load(tmp_path / "book-model.json").development
    assert (made.bad, made.good, made.rows) == (("Charged off",), ("Paid",), 800)


def test_ambiguous_text_is_asked_about(past, tmp_path):
    typed = (1 + past["debt_to_income"]).map("'{:.3f}".format).str.replace(".", ",")
    excel = saved(rows_of(past.assign(debt_to_income=typed)), tmp_path)
    excel.press("train_model", "default", "1", ..., "Decimal comma", at="Past!B3")
    assert creditcell.load(tmp_path / "book-model.json").conventions.decimal == ","


def test_cancelling_or_an_unsaved_workbook_writes_nothing(past, tmp_path):
    excel = saved(rows_of(past.head(50)), tmp_path)
    excel.press("train_model", "default", at="Past!B3")
    assert len(excel.dialogs) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["book.xlsx"]
    assert Excel().press("train_model").startswith("Save the workbook")


def test_the_policy_sheet_is_added_followed_and_checked(excel):
    excel.press("lending_policy")
    assert excel.api.ActiveSheet.Name == "Policy"
    excel.write("Policy!C6", [["Approve"]] * 14 + [["Decline"]] * 7)
    excel.press("score_sheet", at="Loans!A1")
    pds, decisions = column(excel, "Loans", "PD"), column(excel, "Loans", "Decision")
    assert [word == "Decline" for word in decisions] == [pd > 0.025 for pd in pds]
    excel.write("Policy!B9", [[0.5]])
    assert excel.press("lending_policy").startswith("Policy!B10")
    assert excel.press("score_sheet", at="Loans!A1").startswith("Policy!B10")


def test_another_model_offers_to_refresh_earlier_results(excel, history, loans, tmp_path):
    excel.press("score_sheet", at="Loans!A1")
    other = creditcell.train(history, "default", default_rate=0.01, folds=0)
    other.save(tmp_path / "other.json")
    assert "click Refresh" in excel.press("choose_model", tmp_path / "other.json", False)
    excel.press("choose_model", tmp_path / "other.json", True, "loan_id", ...)
    assert column(excel, "Loans", "PD") == list(other.predict_pd(loans))


def test_refresh_takes_in_new_rows_as_the_command_does(excel, history, model, tmp_path, cli):
    excel.press("score_sheet", at="Loans!A1")
    more = history.drop(columns="default").head(45)
    excel.write("Loans!A42", rows_of(more)[41:])
    (tmp_path / "closed").mkdir()
    model.save(tmp_path / "closed" / "loans.json")
    closed = excel.save(tmp_path / "closed" / "book.xlsx")
    excel.save(tmp_path / "book.xlsx")
    assert cli("refresh", closed, "--id", "loan_id", "--as-of=2026-01-31", "--in-place")[0] == 0

    excel.press("refresh_ratings", "loan_id", "31 Jan 2026", at="Setup!A1")
    assert column(excel, "Loans", "PD") == list(model.predict_pd(more))
    by_command = Excel(closed)
    assert by_command.sheets == excel.sheets
    assert by_command.read("Loans") == excel.read("Loans")
    assert "last review was as of 2026-01-31" in excel.press("refresh_ratings")


def test_refresh_asks_again_for_an_unclear_date_and_can_be_cancelled(excel, tmp_path):
    before = excel.read("Loans")
    excel.press("refresh_ratings", ..., "03/04/2026", "45000", at="Setup!A1")
    assert excel.dialogs[2].startswith('Write "03/04/2026" as year, month and day')
    assert excel.dialogs[3].startswith('Write "45000"')
    assert excel.read("Loans") == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["book.xlsx", "loans.json"]


def test_refresh_without_an_identifier_asks_for_no_date(excel, loans, model):
    excel.press("refresh_ratings", "none", at="Loans!A1")
    assert len(excel.dialogs) == 2
    assert column(excel, "Loans", "PD") == list(model.predict_pd(loans))


def test_the_selected_table_is_the_loan_book(excel, loans):
    excel.write("Other!A1", rows_of(loans.head(5)))
    excel.press("refresh_ratings", "loan_id", "2026-01-31", at="Other!B3")
    assert "Final rating" in excel.read("Other")[0]
    excel.press("refresh_ratings", False, "2026-02-28", at="Loans!B3")
    assert "the loan book from now on?" in excel.dialogs[0] and "PD" not in excel.read("Loans")[0]
    assert column(excel, "Other", "Previous rating") == column(excel, "Other", "Final rating")
    excel.press("refresh_ratings", True, "2026-03-31", at="Loans!B3")
    assert column(excel, "Loans", "Previous rating")[:5] == column(excel, "Other", "Final rating")


def test_a_locked_workbook_is_scored_but_gets_no_sheet_and_no_record(excel, tmp_path):
    excel.api.Protect(None, True)
    assert excel.press("score_sheet", at="Loans!A1").startswith("Scored")
    before = excel.read("Loans")
    assert "Protect Workbook" in excel.press("refresh_ratings", ..., ..., at="Loans!A1")
    assert excel.read("Loans") == before
    assert not list(tmp_path.glob("*audit*"))


def test_embed_opens_a_copy_and_leaves_the_workbook_alone(excel, tmp_path):
    excel.api.Sheets("Loans").Range("4:41").Delete()
    before = excel.sheets, excel.read("Loans")
    assert "book-embedded.xlsx" in excel.press("embed_model", "2", at="Loans!A1")
    assert excel.api.Application.ActiveWorkbook.Name == "book-embedded.xlsx"
    assert (excel.sheets, excel.read("Loans")) == before


def test_recalculate_sees_a_changed_model_file(excel, history, loans, model_file):
    excel.write("Loans!N2", [["=CREDIT_PD(A2:K2,A1:K1)"]])
    before = excel.read("Loans!N2")
    newer = creditcell.train(history, "default", default_rate=0.01, folds=0)
    newer.save(model_file)
    assert excel.read("Loans!N2") == before
    excel.press("recalculate")
    assert excel.read("Loans!N2") == [[newer.predict_pd(loans)[0]]] != before


def test_explain_error(excel):
    excel.write("Loans!N2", [["=CREDIT_PD(A2:C2,A1:C1)", "=1/0"]])
    excel.read("Loans")
    assert "is absent" in excel.press("explain_error", at="Loans!N2")
    assert excel.press("explain_error", at="Loans!O2").startswith("No CREDIT_ function")
    excel.write("Loans!N3", [["=CREDIT_PD((A1:C2,E1:K2))"]])
    assert "one block of cells" in excel.press("explain_error", at="Loans!N3")


def test_the_open_book_reads_as_the_closed_file_does(excel, tmp_path):
    cells = [[dt.datetime(2024, 2, 29), True, "'007", 0.123456, "=1/0", "=D2*2", "'=text"]]
    excel.write("It's odd!A2", cells)
    sheet = excel.api.Sheets("It's odd")
    sheet.Range("D2").NumberFormat = "$#,##0.00"
    sheet.Range("A4:B4").Merge()
    excel.api.Sheets("Setup").Visible = 0
    excel.read("It's odd")
    closed, live = open_book(excel.save(tmp_path / "odd.xlsx")), Press(excel.book).book
    area = Area(0, 0, 5, 8)
    for book in (closed, live):
        row = book.grid("It's odd").block(area)[1]
        assert str(row[0])[:10] == "2024-02-29"
        assert row[1:7] == [True, "007", 0.123456, CellError("#DIV/0!"), 0.246912, "=text"]
        assert book.formulas("It's odd", area) == {(1, 4): "1/0", (1, 5): "D2*2"}
        assert book.has_merged_cells("It's odd", area)
        assert not book.has_merged_cells("Loans", area)
    assert live.hidden_sheets == {"Setup"}
    assert (live.path, live.names, list(live.sheets)) == (closed.path, closed.names, excel.sheets)
