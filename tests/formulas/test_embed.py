"""Embedding in a user's workbook, once and again."""

import zipfile

import openpyxl
import pytest
from msgspec.structs import replace
from pyopenvba import ExcelFile

import creditcell
from creditcell import CreditcellError
from creditcell.ratings import RatingScale
from creditcell_addin.files.opening import open_book
from creditcell_addin.formulas import forms
from creditcell_addin.formulas.embed import embed
from creditcell_addin.sheets.edits import DefineName, PutColumn
from formulas.calculating import (
    BOTH_IF_FULL,
    alike,
    as_in_cells,
    cached,
    calculated,
    columns,
    edited,
    embedded,
    verdict,
    workbook,
)
from spreadsheets import rows_of


@pytest.fixture
def book(loans, tmp_path):
    return workbook(tmp_path / "book.xlsx", Loans=rows_of(loans.head(6)))


@pytest.fixture(scope="module")
def retrained(history):
    """Has fewer inputs than `lender`, in another order."""
    return creditcell.train(history.tail(2500), "default", max_inputs=4, folds=0)


def with_formulas(path, *texts):
    cells = [PutColumn("Mine", 0, [row], [0], formula=text) for row, text in enumerate(texts)]
    return edited(workbook(path, add=True, Mine=[]), *cells)


def assert_scores(sheets, model, frame, scale):
    got = columns(sheets["Loans"])
    for heading, cells in as_in_cells(model.score(frame, scale)).items():
        assert got[heading] == alike(cells), heading


@BOTH_IF_FULL
def test_embedding_again_replaces_the_model(classic, book, lender, retrained, loans):
    with_formulas(embedded(book, lender), "CREDIT_PD(Loans!A2:K2,Loans!A1:K1)", "SUM(Loans!L2:L7)")
    before = open_book(book).sheets
    change = embed(open_book(book), retrained, classic=classic)
    assert f"Model {retrained.id} has replaced {lender.id}" in " ".join(change.lines)
    sheets = calculated(edited(book, *change.edits), classic)
    assert list(sheets) == before and verdict(sheets) == "PASS"
    assert_scores(sheets, retrained, loans.head(6), lender.scale)
    assert_scores(cached(book), retrained, loans.head(6), lender.scale)
    pds = retrained.predict_pd(loans.head(6))
    assert sheets["Mine"][1][0] == pytest.approx(pds.sum())
    assert calculated(book)["Mine"][0][0] == pytest.approx(pds[0])
    assert "_cc_line_5" not in open_book(book).names


def test_the_next_scorecard_takes_over_the_same_columns(book, lender, retrained, loans):
    headings = cached(embedded(book, lender, classic=True))["Loans"][0]
    sheets = calculated(embedded(book, retrained, classic=True), classic=True)
    assert sheets["Loans"][0] == headings
    assert_scores(sheets, retrained, loans.head(6), lender.scale)


def test_classic_formulas_can_give_way_to_another_kind(book, lender, history, loans):
    tree = creditcell.train(history, "default", kind="tree", folds=0)
    sheets = calculated(embedded(embedded(book, lender, classic=True), tree))
    got = columns(sheets["Loans"])
    assert got["PD"] == alike(tree.predict_pd(loans.head(6))) and verdict(sheets) == "PASS"
    stale = [cells for heading, cells in got.items() if heading.startswith(("Reason", "Card"))]
    assert stale == [[""] * 6] * (4 + len(lender.inputs))


@BOTH_IF_FULL
def test_an_edited_cut_off_takes_effect(classic, book, lender, loans):
    edited(embedded(book, lender, classic), PutColumn("Policy", 1, [5, 6], [0.001, 0.01]))
    low, fair, *others = lender.scale.grades
    scale = RatingScale((replace(low, pd_up_to=0.001), replace(fair, pd_up_to=0.01), *others))
    sheets = calculated(book, classic)
    assert_scores(sheets, lender, loans.head(6), scale)
    assert columns(sheets["Loans"])["Rating"] != columns(cached(book)["Loans"])["Rating"]
    assert verdict(sheets) == "PASS"


def test_a_disordered_policy_gives_errors(book, lender):
    sheets = calculated(edited(embedded(book, lender), PutColumn("Policy", 1, [5], [0.5])))
    assert set(columns(sheets["Loans"])["Rating"]) == {"#VALUE!"} and verdict(sheets) == "FAIL"


def test_edited_points_take_effect_and_show(book, lender, loans, cli, tmp_path):
    card = cached(embedded(book, lender, classic=True))["Live scorecard"]
    row = next(n for n, cells in enumerate(card) if cells[1] == loans["housing"][0])
    edited(book, PutColumn("Live scorecard", 3, [row], [card[row][3] + 20]))
    sheets = calculated(book, classic=True)
    assert columns(sheets["Loans"])["Score"][0] == pytest.approx(lender.score(loans).Score[0] + 20)
    assert sheets["Live scorecard"][3][1].startswith("Edited") and verdict(sheets) == "FAIL"

    lender.save(tmp_path / "m.json")
    saved = tmp_path / "calculated" / "bare-book.xlsx"
    status, said = cli("score", saved, "--model", tmp_path / "m.json")
    assert status == 1 and "embedded model was edited" in said
    assert cli("embed", saved, "--model", tmp_path / "m.json", "--classic", "--in-place")[0] == 0
    assert_scores(calculated(saved, classic=True), lender, loans.head(6), lender.scale)


@pytest.mark.parametrize("command", ["score", "refresh", "monitor"])
def test_commands_stop_when_the_model_file_has_changed(command, book, model_file, retrained, cli):
    assert cli("embed", book, "--model", model_file, "--in-place")[0] == 0
    output = book.with_name("out.xlsx")
    retrained.save(model_file)
    status, said = cli(command, book, "-o", output)
    assert status == 1 and "embed this one" in said and not output.exists()
    assert cli("embed", book, "--in-place")[0] == 0
    assert "embed this one" not in cli(command, book, "-o", output)[1]


def test_scoring_leaves_live_columns_live(book, model_file, cli):
    cli("embed", book, "--model", model_file, "--in-place")
    assert cli("score", book, "--in-place")[0] == 0
    assert openpyxl.load_workbook(book)["Loans"]["L2"].value == "=CREDIT_PD(A2:K2,$A$1:$K$1)"


def test_scored_columns_become_live(book, model_file, model, loans, cli):
    cli("score", book, "--model", model_file, "--in-place")
    width = len(cached(book)["Loans"][0])
    assert cli("embed", book, "--in-place")[0] == 0
    sheets = calculated(edited(book, PutColumn("Loans", 2, [1], [12_000])))
    assert len(sheets["Loans"][0]) == width
    poorer = loans.head(6).assign(annual_income=[12_000, *loans["annual_income"][1:6]])
    assert_scores(sheets, model, poorer, model.scale)


@BOTH_IF_FULL
def test_a_title_a_gap_and_a_total_get_no_results(classic, lender, loans, tmp_path):
    header, *rows = rows_of(loans.head(4))
    empty = [None] * len(header)
    total = ["Total", None, 1e6, *empty[3:]]
    sheet = [["Loans", *empty[1:]], empty, header, *rows[:2], empty, *rows[2:], total]
    path = embedded(workbook(tmp_path / "b.xlsx", Loans=sheet), lender, classic)
    pds = lender.predict_pd(loans.head(4))
    got = [row[11] for row in calculated(path, classic)["Loans"]]
    assert got == alike(["", "", "PD", *pds[:2], "", *pds[2:], ""])


def test_the_users_sheets_of_our_titles_are_left_alone(book, lender):
    titles = ["Policy", "live scorecard", "Model inputs", "Model check"]
    workbook(book, add=True, **{title: [["mine"]] for title in titles})
    sheets = calculated(embedded(embedded(book, lender), lender))
    assert all(sheets[title] == [["mine"]] for title in titles) and len(sheets) == 9
    assert sheets["Model check (2)"][3][1] == "PASS"


def test_what_was_typed_beside_our_sheet_is_not_lost(book, lender):
    edited(embedded(book, lender), PutColumn("Live scorecard", 1, [500], ["My note"]))
    with pytest.raises(CreditcellError, match="would lose what was typed in B501"):
        embedded(book, lender)


@pytest.mark.parametrize("name", ["credit_pd", "CreditCheck", "_cc_points"])
def test_a_name_of_the_users_is_never_overwritten(name, book, model_file, cli):
    before = edited(book, DefineName(name, "Loans!$A$1")).read_bytes()
    status, said = cli("embed", book, "--model", model_file, "--in-place")
    assert status == 1 and f"has its own {name}" in said and book.read_bytes() == before


def test_a_function_that_the_user_redefined_is_not_overwritten(book, lender):
    edited(embedded(book, lender), DefineName("CREDIT_NOWC", "42"))
    with pytest.raises(CreditcellError, match="has its own CREDIT_NOWC"):
        embedded(book, lender)


def test_a_macro_of_one_of_our_names_is_refused(model_file, cli, tmp_path):
    with ExcelFile.create_new(path := tmp_path / "macros.xlsm") as file:
        file.set_module("Module1", "Public Function Credit_PD(x)\r\nEnd Function\r\n")
        file.save()
    status, said = cli("embed", path, "--model", model_file)
    assert status == 1 and "macros have a function Credit_PD" in said


@pytest.mark.parametrize(
    "call", ['CREDIT_PD(A1:B2,,"a,(.json")', "1+credit_decision(A1:B2,,CreditModel)"]
)
def test_a_call_that_names_a_model_would_break(call, book, lender):
    with_formulas(book, '"CREDIT_PD(1,2,3)"', "CREDIT_PD(INDEX(A1:B2,1,0),A1:B1)", call)
    with pytest.raises(CreditcellError, match=r"Mine!A3 gives CREDIT_\w+ a model"):
        embedded(book, lender)


def test_calls_that_still_need_the_add_in_are_named(book, lender):
    with_formulas(book, "[1]!CREDIT_PD(A1:B2,,CreditModel)", "CREDIT_PD(A1:B2)", "CREDIT_AUC(1,2)")
    lines = embed(open_book(book), lender).lines
    assert "The add-in is still needed by your formulas in Mine!A1 and Mine!A3." in lines


def test_a_date_among_numbers_is_refused(lender, loans, tmp_path):
    rows = rows_of(loans.head(3))
    path = workbook(tmp_path / "b.xlsx", Loans=rows)
    edited(path, PutColumn("Loans", 2, [2], [45_000], "yyyy-mm-dd"))
    with pytest.raises(CreditcellError, match=r"C3.*a formula would take a date"):
        embedded(path, lender)


def test_what_other_kinds_cannot_do_is_refused(book, history, monkeypatch):
    tree = creditcell.train(history, "default", kind="tree", folds=0)
    with pytest.raises(CreditcellError, match="Only a scorecard has classic formulas"):
        embedded(book, tree, classic=True)
    monkeypatch.setattr(forms, "MOST_NUMBERS", 5)
    with pytest.raises(CreditcellError, match="formulas can take 5"):
        embedded(book, tree)


def test_a_csv_file_becomes_a_workbook_of_numbers_and_dates(
    awkward_model, awkward_history, cli, tmp_path
):
    frame = awkward_history.dropna().head(6)
    spellings = {"Ratio %": "{:.1%}", "Bob's_amount": "${:,.2f}", "Opened": "{:%d %b %Y}"}
    typed = {name: frame[name].map(spelling.format) for name, spelling in spellings.items()}
    frame.assign(**typed).to_csv(tmp_path / "Loans.csv", sep=";", index=False)
    awkward_model.save(tmp_path / "m.json")
    assert cli("embed", tmp_path / "Loans.csv", "--model", tmp_path / "m.json")[0] == 0
    sheets = calculated(tmp_path / "Loans-embedded.xlsx")
    assert_scores(sheets, awkward_model, frame, awkward_model.scale)


@pytest.mark.parametrize(
    ("rows", "refusal"),
    [
        ([["A", "2%"], ["B", 1]], 'Terms!B1 holds the text "2%"'),
        ([["A", 0.02], [None, None], ["B", 1]], "an empty row between its grades"),
    ],
)
def test_a_policy_that_only_python_can_read_is_refused(rows, refusal, book, lender):
    workbook(book, add=True, Terms=rows)
    with pytest.raises(CreditcellError, match=refusal):
        embedded(edited(book, DefineName("CreditPolicy", "Terms!$A$1:$B$3")), lender)


def test_a_policy_of_the_users_own_layout(book, lender, loans):
    rows = [
        ["Our terms", None, None, None],
        ["PD from %", "PD to %", "Action", "Rating"],
        [0, 2.3, "approve", 1],
        [2.3, 100, "DECLINE", 2],
    ]
    edited(workbook(book, add=True, Terms=rows), DefineName("CreditPolicy", "Terms!$A$1:$D$9"))
    sheets = calculated(embedded(book, lender))
    assert_scores(sheets, lender, loans.head(6), creditcell.read_scale(rows))
    assert verdict(sheets) == "PASS" and "Policy" not in sheets


def test_real_workbooks_lose_nothing(shared, model_file, cli, tmp_path):
    rewritten = ("[Content_Types].xml", "workbook.xml", "workbook.xml.rels", "styles.xml")
    for path in sorted(shared.glob("excel_features/*.xls[xm]")):
        status, said = cli("embed", path, "--model", model_file, "-o", tmp_path / path.name)
        assert status == 0, said
        with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / path.name) as new:
            for part in (name for name in old.namelist() if not name.endswith((*rewritten, "/"))):
                assert old.read(part) == new.read(part), (path.name, part)
