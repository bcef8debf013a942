import datetime as dt
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from openpyxl.styles import PatternFill
from openpyxl.worksheet.table import Table

from creditcell_addin.demo.borrowers import borrowers
from engines import libreoffice
from spreadsheets import cells, edit, parts, put, rewrite, rows_of, table, workbook

RESULTS = ["PD", "Score", "Rating", "Reason 1", "Reason 2", "Reason 3", "Reason 4", "Note"]
LOANS = borrowers(12, seed=7)
HEADER, *ROWS = rows_of(LOANS)
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


@pytest.fixture
def score(cli, model_file, path):
    def run(*options, status=0):
        before = path.read_bytes()
        got, said = cli("score", path, "--model", model_file, "--in-place", *options)
        assert got == status, said
        assert (path.read_bytes() == before) == (status == 1)
        return said

    return run


@pytest.fixture
def pds(model):
    return dict(zip(LOANS["loan_id"], model.predict_pd(LOANS)))


def pds_in(path, top=1, heading="PD"):
    """Every PD under the heading, by what its row has for an identifier."""
    found = table(path, top=top)
    found = found[found[heading].notna()]
    return dict(zip(found["loan_id"], found[heading]))


def test_results_are_python_s_and_the_input_is_left_alone(cli, model, model_file, path):
    before = workbook(path, LOANS).read_bytes()
    status, said = cli("score", path, "--model", model_file)
    assert (status, path.read_bytes()) == (0, before)
    assert "Scored 12 rows" in said and "Rating scale: from the model" in said
    found = cells(path.with_name("book-scored.xlsx"))
    expected = pd.concat([LOANS, model.score(LOANS).replace("", None)], axis=1)
    assert found == rows_of(expected)
    sheet = openpyxl.load_workbook(path.with_name("book-scored.xlsx"))["Loans"]
    assert sheet["L2"].number_format == "0.00%"
    cli("score", path, "--model", model_file)
    assert path.with_name("book-scored-2.xlsx").exists()


TOTALS = ["Total", None, LOANS["annual_income"].sum(), LOANS["loan_amount"].sum()]
LAYOUTS = {
    "a title": ([["Loan book, by annual income"], [], HEADER, *ROWS], 3),
    "empty rows": ([HEADER, [], *ROWS[:5], [], [], *ROWS[5:]], 1),
    "totals": ([HEADER, *ROWS, TOTALS], 1),
    "totals with no label": ([HEADER, *ROWS, [None, *TOTALS[1:]]], 1),
    "subtotals": ([HEADER, *ROWS[:5], ["Subtotal", None, 1, 2], *ROWS[5:]], 1),
    "notes": ([HEADER, *ROWS, [], ["Source: the loan system"], ["Checked", dt.date.min]], 1),
    "a repeated header": ([HEADER, *ROWS[:5], HEADER, *ROWS[5:]], 1),
    "units": ([HEADER, [None, "years", "GBP", "GBP", "ratio"], *ROWS], 1),
    "units and dashes": ([HEADER, ["-", "-", "$", "$", "%", "-"], *ROWS], 1),
    "summing formulas": (
        [HEADER, *ROWS, ["Razem", *(f"=AVERAGE({c}2:{c}13)" for c in "BCDEFGHI")]],
        1,
    ),
    "a renamed header": ([HEADER, *ROWS[:5], [], ["Ref", *HEADER[1:]], *ROWS[5:]], 1),
    "an average": ([HEADER, *ROWS, ["Portfolio average", *LOANS.iloc[:, 1:9].mean()]], 1),
    "a total under any name": ([HEADER, *ROWS, ["All", *TOTALS[1:]]], 1),
    "a total on top": ([HEADER, ["Book", *TOTALS[1:]], *ROWS], 1),
    "new loans under a gap": (
        [[*HEADER, *"abcdefghijklmno"], *([*r, *[1] * 15] for r in ROWS[:9]), [], *ROWS[9:]],
        1,
    ),
    "reversed columns": ([row[::-1] for row in (HEADER, *ROWS)], 1),
    "other headings": ([["loan_id", *(h.replace("_", " ").title() for h in HEADER[1:])], *ROWS], 1),
    "numbers as text": ([HEADER, *([c and str(c) for c in row] for row in ROWS)], 1),
}


@pytest.mark.parametrize("corner", [(1, 1), (4, 3)])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_each_borrower_its_own_pd(layout, corner, path, score, pds):
    rows, header = LAYOUTS[layout]
    if layout == "summing formulas":
        corner = 1, 1
    workbook(path, rows, *corner)
    score()
    assert pds_in(path, header + corner[0] - 1) == pds
    once = cells(path)
    score()
    assert cells(path) == once


def test_an_unreadable_cell_fails_its_own_row(path, score, pds):
    spoilt = {"C2": "#DIV/0!", "C3": "abc", "C4": "=1+1", "J5": "#N/A"}
    workbook(path, LOANS, then=lambda sheet: [sheet.__setitem__(*one) for one in spoilt.items()])
    assert "4 rows could not be scored" in score(status=3)
    found = table(path)
    for address in spoilt:
        row = found.loc[int(address[1])]
        assert (row["PD"], row["Rating"]) == ("#N/A", None) and address in row["Note"]
    assert found["PD"].tolist()[4:] == list(pds.values())[4:]


def test_the_user_s_own_rating_and_identifiers_are_left_alone(path, score):
    ids = ["00123", "123456789012345678", "+1", *"abcdefghi"]
    workbook(path, LOANS.assign(loan_id=ids, Rating="theirs", PD=0.5))
    score()
    score()
    found = table(path)
    assert list(found)[11:16] == ["Rating", "PD", "PD (creditcell)", "Score", "Rating (creditcell)"]
    assert found["loan_id"].tolist() == ids and set(found["Rating"]) == {"theirs"}


def test_a_table_grows_over_its_results_and_new_rows(path, score, pds):
    workbook(path, LOANS, then=lambda sheet: sheet.add_table(Table(displayName="T", ref="A1:K11")))
    score()
    grown = openpyxl.load_workbook(path)["Loans"].tables["T"]
    assert grown.ref == grown.autoFilter.ref == "A1:S13"
    assert grown.column_names == HEADER + RESULTS and pds_in(path) == pds


def test_a_filter_grows_and_hidden_rows_are_scored(path, score, pds):
    def filtered(sheet):
        sheet.auto_filter.ref = "A1:K13"
        sheet.row_dimensions[3].hidden = True

    workbook(path, LOANS, then=filtered)
    score()
    sheet = openpyxl.load_workbook(path)["Loans"]
    assert (sheet.auto_filter.ref, sheet.row_dimensions[3].hidden) == ("A1:S13", True)
    assert pds_in(path) == pds


def test_results_go_past_cells_that_are_in_use(path, score, pds):
    def beside(sheet):
        sheet["N3"], sheet["L2"].fill = "keep me", PatternFill("solid", "FFFF00")

    workbook(path, LOANS, then=beside)
    assert "results start in column P" in score()
    assert cells(path)[2][13] == "keep me" and pds_in(path) == pds


def test_a_second_run_follows_the_rows_and_keeps_the_user_s_additions(path, score, pds):
    def change(book):
        sheet = book["Loans"]
        put(sheet, [["Comment"], ["=L2*2"]], left=20)
        put(sheet, [ROWS[11]], top=2)
        for cell in sheet[13][:11]:
            cell.value = None

    workbook(path, LOANS)
    score()
    edit(path, change)
    score()
    del pds[ROWS[0][0]]
    assert pds_in(path) == pds and list(table(path)) == [*HEADER, *RESULTS, "Comment"]
    book = openpyxl.load_workbook(path)
    assert book["Loans"]["T2"].value == "=L2*2" and book.calculation.fullCalcOnLoad


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (lambda sheet: sheet.protection.enable(), "is protected"),
        (lambda sheet: sheet.__setitem__("C1", "anual incme"), 'nearest heading: "anual incme"'),
        (lambda sheet: sheet.__setitem__("B1", "Housing"), '"housing" appears 2 times'),
        (lambda sheet: sheet.parent.copy_worksheet(sheet), 'choose "Loans" or "Loans Copy"'),
        (lambda sheet: sheet.delete_rows(2, 12), "no rows to score"),
        (lambda sheet: sheet.__setitem__("C2", "41,000"), "--decimal"),
        (
            lambda sheet: (
                sheet.add_table(Table(displayName="T", ref="A1:K13")),
                sheet.cell(5, 13, 1),
            ),
            "column M is in use",
        ),
    ],
)
def test_refusals_name_the_cause(prepare, message, path, score):
    workbook(path, LOANS, then=prepare)
    assert message in score(status=1)


def test_the_sheet_with_the_model_s_columns_is_found(path, score, pds):
    workbook(path, LOANS, then=lambda s: put(s.parent.create_sheet("Cover", 0), [["housing", "x"]]))
    score()
    assert pds_in(path) == pds


@pytest.mark.parametrize("claimed", [True, False])
def test_a_stray_cell_in_the_far_corner(claimed, path, score, pds):
    workbook(path, LOANS, then=lambda sheet: sheet.__setitem__("XFD1048576", "stray"))
    if not claimed:
        rewrite(path, SHEET, lambda xml: re.sub("<dimension[^>]*>", "", xml))
    score()
    sheet = openpyxl.load_workbook(path)["Loans"]
    assert [cell.value for (cell,) in sheet["L2:L13"]] == list(pds.values())
    assert sheet["XFD1048576"].value == "stray"


SPELLINGS = {
    "no addresses": lambda xml: re.sub(r' r="\w+"', "", xml),
    "a prefix": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "indented": lambda xml: re.sub(r"(<row|</row|<c |</sheetData)", r"\n  \1", xml),
    "single quotes": lambda xml: xml.replace('"', "'"),
    "address last": lambda xml: re.sub(r'<c (r="\w+")([^>/]*)', r"<c\2 \1", xml),
    "spans": lambda xml: re.sub(r'(<row r="\d+")', r'\1 spans="1:11"', xml),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_xml_as_other_programs_write_it(spelling, path, score, model):
    full = LOANS.fillna(0.5)
    rewrite(workbook(path, full), SHEET, SPELLINGS[spelling])
    score()
    score()
    assert table(path)["PD"].tolist() == model.predict_pd(full).tolist()
    assert [row[:11] for row in cells(path)] == rows_of(full)


def test_the_user_s_text_stays_text(cli, history, path, tmp_path):
    risky = '=HYPERLINK("x")<&\x07'
    past = history.assign(purpose=history["purpose"].replace("Small business", risky))
    past.rename(columns={"purpose": "=purpose"}).to_csv(tmp_path / "past.csv", index=False)
    cli("train", tmp_path / "past.csv", "--target", "default", "-o", tmp_path / "m.json")
    assert cli("score", tmp_path / "past.csv", "--model", tmp_path / "m.json", "-o", path)[0] == 0
    assert not any(b"<f" in xml for name, xml in parts(path).items() if "worksheets/" in name)
    found = table(libreoffice([path], tmp_path / "lo")[0], "past")
    assert len(found) == len(past)
    assert found["Reason 1"].str.startswith('=purpose is =HYPERLINK("x")<&').any()


def test_formats_that_cannot_be_edited_give_a_new_workbook(cli, model_file, tmp_path, pds):
    loans = LOANS.assign(opened=dt.datetime(2024, 3, 4))
    loans.to_excel(tmp_path / "a.ods", sheet_name="Loans", index=False, engine="odf")
    old = xlwt.Workbook()
    sheet = old.add_sheet("Loans")
    for row, values in enumerate(rows_of(loans)):
        for column, value in enumerate(values):
            look = xlwt.easyxf(num_format_str="d/m/yy" if column == 11 else "General")
            sheet.write(row, column, value, look)
    old.save(tmp_path / "b.xls")
    for name in ("a.ods", "b.xls"):
        assert cli("score", tmp_path / name, "--model", model_file, "--in-place")[0] == 1
        assert cli("score", tmp_path / name, "--model", model_file)[0] == 0
        made = tmp_path / f"{name[0]}-scored.xlsx"
        assert pds_in(made) == pds and [row[:12] for row in cells(made)] == rows_of(loans)


def test_a_scale_comes_from_the_option_then_the_workbook_then_the_model(path, score, pds):
    policy = [["Grade", "PD up to", "Decision"], ["Low", 0.03, "Approve"], ["High", 1, "Decline"]]

    def add_policy(book):
        put(book.create_sheet("Ours"), policy)
        name = openpyxl.workbook.defined_name.DefinedName(
            "CreditPolicy", attr_text="Ours!$A$1:$C$3"
        )
        book.defined_names.add(name)

    workbook(path, LOANS, then=lambda sheet: add_policy(sheet.parent))
    assert 'from sheet "Ours"' in score()
    low = np.array(list(pds.values())) <= 0.03
    assert table(path)["Rating"].tolist() == np.where(low, "Low", "High").tolist()
    assert table(path)["Decision"].tolist() == np.where(low, "Approve", "Decline").tolist()
    path.with_name("scale.csv").write_text("Grade;Max PD\nOnly;100%\n")
    assert "as given" in score("--scale", path.with_name("scale.csv"))
    assert set(table(path)["Rating"]) == {"Only"} and table(path)["Decision"].isna().all()


def test_past_loans_and_applicants(cli, shared, tmp_path):
    source, card = shared / "workbooks" / "past_loans_and_applicants.xlsx", tmp_path / "m.json"
    past, applicants = openpyxl.load_workbook(source).sheetnames
    training = "train", source, "--sheet", past, "--target", "Good Risk", "-o", card
    status, said = cli(*training)
    assert status == 1 and "--bad" in said
    assert cli(*training, "--bad", "No")[0] == 0
    output = tmp_path / "scored.xlsx"
    assert cli("score", source, "--model", card, "--sheet", applicants, "-o", output)[0] == 0
    found = table(libreoffice([output], tmp_path / "lo")[0], applicants)
    assert found["PD"].between(0, 1, "neither").all()
    assert found["PD"].astype(float).corr(found["Credit Score"].astype(float), "spearman") < -0.7


def test_a_value_typed_among_embedded_formulas_is_not_replaced(cli, model_file, path, score):
    workbook(path, LOANS)
    assert cli("embed", path, "--model", model_file, "--classic", "--in-place")[0] == 0
    column = cells(path)[0].index("Rating") + 1
    edit(path, lambda book: book["Loans"].cell(3, column, "AAA"))
    assert re.search(r"typed over the results in \w+3 ", score(status=1))


def test_borrowers_that_look_like_totals_or_headings_are_not_passed_over(path, score):
    rows = [list(row) for row in ROWS]
    for row, name in ((3, "Total Care Ltd"), (4, "Mr Sum"), (11, "Max")):
        rows[row][0], rows[row][9:] = name, [None, None]
    rows[6][1:9] = [None, "unknown", "tbc", *[None] * 5]
    rows[10][4] = "=AVERAGE(E2:E12)"
    workbook(path, [HEADER, *rows[:6], [], *rows[6:]])
    assert "Scored 10 of 12 rows" in score(status=3)


@pytest.mark.parametrize("between", [[], [[], ["South"]]])
def test_a_table_underneath_with_its_columns_in_another_order(between, path, score, pds):
    lower = [[*row[:2], row[3], row[2], *row[4:]] for row in (HEADER, *ROWS[6:])]
    workbook(path, [HEADER, *ROWS[:6], *between, *lower])
    assert "Scored 6 rows" in score("--sheet", "Loans!A1")
    assert "Scored 6 rows" in score("--sheet", f"Loans!A{8 + len(between)}")
    assert pds_in(path) == pds | {"loan_id": "PD"}


def test_tables_side_by_side(path, score, pds):
    workbook(path, [HEADER, *ROWS[:8]], then=lambda s: put(s, [HEADER, *ROWS[8:]], left=25))
    assert "Several tables" in score(status=1)
    score("--sheet", "Loans!Y1")
    score("--sheet", "Loans!A1")
    _, *rows = cells(path)
    assert [row[11] for row in rows] + [row[35] for row in rows[:4]] == list(pds.values())


def test_headings_merged_over_two_rows(path, score, pds):
    rows = [["loan_id", "Figures", *[None] * 7, *HEADER[9:]], [None, *HEADER[1:9]], *ROWS]
    workbook(path, rows, then=lambda s: [s.merge_cells(f"{c}1:{c}2") for c in "AJK"])
    score()
    assert {row[0]: row[11] for row in cells(path)[2:]} == pds


def test_a_table_does_not_grow_over_merged_cells_and_rows_under_it_are_named(path, score):
    def prepare(sheet):
        sheet.add_table(Table(displayName="T", ref="A1:K11"))
        sheet.merge_cells("A12:F12")

    workbook(path, [HEADER, *ROWS[:10], ["Prepared by Finance"], *ROWS[10:]], then=prepare)
    assert "outside the table: 13 and 14" in score()
    assert openpyxl.load_workbook(path)["Loans"].tables["T"].ref == "A1:S11"


def test_a_copy_of_a_scored_sheet_gets_its_results_replaced(path, score, pds):
    workbook(path, [HEADER, *ROWS[::-1]])
    score()
    edit(
        path,
        lambda book: put(
            book.copy_worksheet(book["Loans"]), rows_of(LOANS.astype(object).fillna(" "))
        ),
    )
    score("--sheet", "Loans Copy")
    found = table(path, "Loans Copy")
    assert list(found) == HEADER + RESULTS and found["PD"].tolist() == list(pds.values())


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        ([["Extract", *[" "] * 10], HEADER, *ROWS], "the headings are now in row 2"),
        ([[*HEADER, "Bureau", "Score"], *([*row, "B", 990] for row in ROWS)], "wider extract"),
    ],
)
def test_an_extract_pasted_out_of_line_is_refused(pasted, message, path, score):
    workbook(path, LOANS)
    score()
    edit(path, lambda book: put(book["Loans"], pasted))
    assert message in score(status=1)
