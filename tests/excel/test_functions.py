"""Each function, from a formula through our VBA and xlwings' `call_udf`, against the Python API."""

import datetime as dt
import os
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import creditcell
from creditcell.values.cells import CellError
from creditcell_addin.excel.failures import last_refusal
from creditcell_addin.excel.functions import cell_functions
from fake_excel import Excel, xlwings
from spreadsheets import rows_of

NA, VALUE = CellError("#N/A"), CellError("#VALUE!")
POLICY = [
    ["Grade", "PD up to", "Decision", "Rate", "Limit"],
    ["Prime", 0.02, "Approve", 0.06, 20000],
    ["Near", 0.08, "Refer", 0.11, 5000],
    ["Sub", 1, "Decline", None, None],
]


def as_shown(frame):
    return [[("" if cell is None else cell) for cell in row] for row in rows_of(frame)]


def with_policy(excel):
    excel.write("Policy!B3", POLICY)
    excel.api.Names.Add("CreditPolicy", "=Policy!$B$3:$F$6")
    return creditcell.read_scale(POLICY)


def refusal(excel, formula):
    assert excel.evaluate(formula) == [[VALUE]]
    return last_refusal[0]


@pytest.mark.parametrize(
    ("function", "columns"),
    [
        ("PD", ["PD"]),
        ("SCORE", ["Score"]),
        ("REASONS", ["Reason 1", "Reason 2", "Reason 3", "Reason 4"]),
        ("NOTE", ["Note"]),
        ("DECISION", ["Decision"]),
        ("RESULTS", slice(None)),
    ],
)
def test_a_table_and_one_row_equal_the_python_api(excel, loans, model, function, columns):
    expected = as_shown(model.score(loans, with_policy(excel)).loc[:, columns])
    assert excel.evaluate(f"=CREDIT_{function}(Loans!A1:K41)") == expected
    assert excel.evaluate(f"=CREDIT_{function}(Loans!A2:K41,Loans!A1:K1)") == expected[1:]
    assert excel.evaluate(f"=CREDIT_{function}(Loans!A5:K5,Loans!A1:K1)") == [expected[4]]


@pytest.mark.parametrize("kind", ["logistic", "boosting"])
def test_other_kinds(history, loans, tmp_path, kind):
    model = creditcell.train(history.head(1500), "default", kind=kind, folds=0)
    model.save(tmp_path / "m.json")
    got = Excel().call("CREDIT_RESULTS", rows_of(loans), ..., tmp_path / "m.json")
    assert got == as_shown(model.score(loans))


def test_a_table_by_its_name_and_whole_columns(excel, loans, model):
    sheet = excel.api.Sheets("Loans")
    sheet.ListObjects.Add(1, sheet.Range("A1:K41"), None, 1).Name = "Book"
    expected = as_shown(model.score(loans)[["PD"]])
    assert excel.evaluate("=CREDIT_PD(Book[#All])") == expected
    assert excel.evaluate("=CREDIT_PD(Loans!A:K)") == expected


def test_results_line_up_beside_titles_gaps_and_totals(excel, loans, model):
    header, first, second = rows_of(loans.head(2))
    blank = [None] * 11
    total = ["Total", None, 99_000, 20_000, *blank[4:]]
    excel.write("Odd!C4", [["Loan book", *blank[1:]], header, first, blank, second, total])
    one, two = model.predict_pd(loans.head(2))
    assert excel.evaluate("=CREDIT_PD(Odd!C4:M9)") == [[""], ["PD"], [one], [""], [two], [""]]
    assert excel.evaluate("=CREDIT_PD(Odd!C7:M7,Odd!C5:M5)") == [[""]]
    assert excel.evaluate("=CREDIT_PD(Odd!C9:M9,Odd!C5:M5)") == [[""]]
    assert excel.evaluate("=CREDIT_PD(Odd!C5:M5)") == [["PD"]]


def test_a_form_laid_out_downwards(excel, loans, model):
    excel.write("Form!B2", [list(line) for line in zip(*rows_of(loans.head(2)))])
    one, two = model.predict_pd(loans.head(2))
    assert excel.evaluate("=CREDIT_PD(Form!C2:C12,Form!B2:B12)") == [[one]]
    assert excel.evaluate("=CREDIT_PD(Form!B2:C12)") == [[one]]
    assert excel.evaluate("=CREDIT_PD(Form!C2:D12,Form!B2:B12)") == [[one], [two]]
    excel.write("Form!C4", [["plenty"]])
    assert "Form!C4" in excel.evaluate("=CREDIT_NOTE(Form!C2:C12,Form!B2:B12)")[0][0]


@pytest.mark.parametrize("cell", ["=1/0", "=NA()", "abc", "=SEQUENCE(3)"])
def test_an_unreadable_cell_is_a_real_error_in_its_row_alone(excel, loans, model, cell):
    excel.api.Sheets("Loans").Range("C3").Formula2 = cell
    pds = model.predict_pd(loans)
    assert excel.evaluate("=CREDIT_PD(Loans!A2:K4,Loans!A1:K1)") == [[pds[0]], [NA], [pds[2]]]
    assert excel.evaluate('=IFERROR(CREDIT_PD(Loans!A3:K3,Loans!A1:K1),"none")') == [["none"]]
    [[pd_, score, rating, *_, note]] = excel.evaluate("=CREDIT_RESULTS(Loans!A3:K3,Loans!A1:K1)")
    assert pd_ == score == rating == NA
    assert "Loans!C3" in note


def test_dates_booleans_currency_and_single_cells(tmp_path):
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "opened": pd.Timestamp("2020-01-01")
            + pd.to_timedelta(draw.integers(0, 900, 3000), "D"),
            "owner": draw.random(3000) < 0.5,
            "balance": draw.uniform(0, 1000, 3000),
        }
    )
    risk = (frame["opened"] > "2021-01-01") * 0.2 + ~frame["owner"] * 0.2 + frame["balance"] / 3000
    past = frame.assign(default=draw.random(3000) < risk)
    model = creditcell.train(past, "default", allow=["opened"], edges={"balance": [500]}, folds=0)
    assert len(model.inputs) == 3
    model.save(tmp_path / "three.json")
    creditcell.train(past[["balance", "default"]], "default", folds=0).save(tmp_path / "one.json")

    # Read as currency, this balance would be rounded up on to the edge.
    row = {"opened": dt.datetime(2021, 6, 1), "owner": True, "balance": 499.99999}
    excel = Excel()
    excel.write("S!A1", [list(row), list(row.values())])
    excel.api.Sheets("S").Range("C2").NumberFormat = "$#,##0.00"
    assert excel.read("S!C2") == [[Decimal(500)]]
    for name, cells in (("three", "S!A2:C2,S!A1:C1"), ("one", "S!C2,S!C1")):
        expected = creditcell.load(tmp_path / f"{name}.json").predict_pd(pd.DataFrame([row]))
        assert excel.evaluate(f'=CREDIT_PD({cells},"{tmp_path / name}.json")') == [list(expected)]


@settings(max_examples=25)
@given(st.data())
def test_any_order_of_rows_and_columns_gives_the_same_pds(history, model, tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "shuffled.json"
    model.save(path)
    rows = data.draw(st.lists(st.integers(0, 3999), min_size=1, max_size=40))
    frame = history.loc[rows, data.draw(st.permutations(list(history.columns)))]
    sent = [[float(c) if type(c) is int else c for c in row] for row in rows_of(frame)]
    got = xlwings.udfs.call_udf(
        "creditcell_addin.excel.server", "CREDIT_PD", (sent, None, str(path))
    )
    assert got == [["PD"], *([value] for value in model.predict_pd(frame))]


def test_explain_adds_up_to_the_score(excel, loans, model):
    header, average, *inputs, total = excel.evaluate("=CREDIT_EXPLAIN(Loans!A2:K2,Loans!A1:K1)")
    points = [line[2] for line in inputs]
    scored = model.score(loans.head(1)).iloc[0]
    assert header == ["Input", "Value", "Points"]
    assert total[2] == scored["Score"] == pytest.approx(average[2] + sum(points))
    assert points == sorted(points)
    assert scored["Reason 1"].startswith(inputs[0][0])
    assert "one borrower" in refusal(excel, "=CREDIT_EXPLAIN(Loans!A1:K41)")


def test_inputs_and_model(excel, model):
    assert excel.evaluate("=CREDIT_INPUTS()") == [[name] for name in model.input_names]
    facts = dict(excel.evaluate("=CREDIT_MODEL(CreditModel)"))
    assert model.id in facts["Model"]
    assert facts["Horizon"] == "not stated"


def test_rating_takes_the_given_scale_then_the_workbooks_then_the_models(excel):
    assert Excel().call("CREDIT_RATING", 0.02) == [["B+"]]
    assert excel.evaluate("=CREDIT_RATING(0.02)") == [["B+"]]
    with_policy(excel)
    assert excel.evaluate("=CREDIT_RATING({0,0.02,0.0200001,1})") == [
        ["Prime", "Prime", "Near", "Sub"]
    ]
    assert excel.evaluate("=CREDIT_RATING(0.02,CreditModel)") == [["B+"]]
    assert excel.evaluate('=CREDIT_RATING(0.02,{"Low",0.01;"High",1})') == [["High"]]


def test_rating_of_what_is_no_pd(excel):
    excel.write("S!A1", [["PD"], [None], ["'2%"], [5], [-0.1], ["=1/0"], ["soon"], [True]])
    number, division = CellError("#NUM!"), CellError("#DIV/0!")
    assert [cell for [cell] in excel.evaluate("=CREDIT_RATING(S!A1:A8)")] == [
        *("Rating", "", "B+", number, number, division, VALUE, VALUE)
    ]


def test_a_faulty_policy_is_refused_with_its_cell(excel):
    assert "no lending policy" in refusal(excel, "=CREDIT_DECISION(Loans!A1:K41)")
    with_policy(excel)
    excel.write("Policy!C5", [[0.01]])
    assert refusal(excel, "=CREDIT_DECISION(Loans!A1:K41)").startswith("Policy!C5")
    excel.api.Sheets("Policy").Delete()
    assert "CreditPolicy" in refusal(excel, "=CREDIT_RESULTS(Loans!A1:K41)")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("Loans!A1:D31", "is absent"),
        ("Loans!A2:K41", "header row"),
        ("Loans!A2:J2,Loans!A1:K1", "11 columns"),
        ("Loans!B2:K2,Loans!A1:J1", "same columns"),
        ("Loans!A3:K3,Loans!A1:K2", "one row or one column"),
        ('Loans!A1:K41,,"other.json"', "no model file"),
        ('Loans!A1:K41,,"book.xlsx"', "not a model file"),
        ("Loans!A1:K41,,Setup!Z9", "Setup!Z9"),
    ],
)
def test_a_refused_call_is_an_error_and_the_note_says_why(excel, arguments, reason):
    assert reason in refusal(excel, f"=CREDIT_PD({arguments})")
    assert reason in excel.evaluate(f"=CREDIT_NOTE({arguments})")[0][0]


def test_a_model_is_never_guessed(excel, model_file, monkeypatch):
    excel.api.Names("CreditModel").Delete()
    assert "no model" in refusal(excel, "=CREDIT_PD(Loans!A1:K41)")
    monkeypatch.chdir(model_file.parent)
    assert "save the workbook" in refusal(Excel(), '=CREDIT_INPUTS("loans.json")')


def test_the_name_may_hold_the_path_itself(excel, model):
    excel.api.Names.Add("CreditModel", '="loans.json"')
    assert excel.evaluate("=CREDIT_INPUTS()")[0] == [model.input_names[0]]


def test_a_workbook_on_onedrive_finds_its_model(excel, model, model_file, monkeypatch):
    monkeypatch.setenv("OneDriveConsumer", str(model_file.parent))
    excel.workbook.path = "https://d.docs.live.net/0123456789abcdef"
    assert excel.api.FullName.startswith("https://")
    assert excel.evaluate("=CREDIT_INPUTS()")[0] == [model.input_names[0]]


def test_a_model_is_read_once_and_again_when_it_changes(excel, history, loans, model_file):
    formula = "=CREDIT_PD(Loans!A2:K2,Loans!A1:K1)"
    before, status = excel.evaluate(formula), model_file.stat()
    model_file.write_bytes(b" " * status.st_size)
    os.utime(model_file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert excel.evaluate(formula) == before
    newer = creditcell.train(history, "default", default_rate=0.01, folds=0)
    newer.save(model_file)
    assert excel.evaluate(formula) == [list(newer.predict_pd(loans.head(1)))] != before


def test_long_text_is_cut_to_what_an_array_can_carry(excel):
    excel.write("Loans!C2", [["x" * 70] * 7])
    notes = excel.evaluate("=CREDIT_NOTE(Loans!A2:K3,Loans!A1:K1)")
    assert len(notes[0][0]) == 255


def test_a_call_crosses_to_python_once_and_never_back(excel):
    excel.evaluate("=CREDIT_RESULTS(Loans!A1:K41)")
    assert excel.trips == []


def test_cells_do_not_each_wait_for_a_python_that_cannot_start(excel):
    excel.server.starts = False
    for _ in range(3):
        assert excel.evaluate("=CREDIT_RATING(0.1)") == [[VALUE]]
    assert len(excel.server.commands) == 1
    assert "creditcell doctor" in excel.press("recalculate")


ODD_CELLS = st.sampled_from(
    [
        *(None, "", " ", True, 0.0, 0.03, -1.0, 1e300, "abc", "2%", "1,200", "x" * 300),
        *("annual_income", "Total", "Rent", "Grade", "2025", "Cash", "loans.json", "a\0b"),
        *(dt.datetime(2025, 12, 31, tzinfo=dt.UTC), -2146826281),
    ]
)
ODD_RANGES = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.tuples(*[ODD_CELLS] * width), min_size=1, max_size=4).map(tuple)
)


@pytest.mark.parametrize("name", cell_functions())
@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_odd_arguments_get_an_answer_or_a_reason(model_file, name, data):
    sent = [
        data.draw(st.none() | ODD_CELLS | ODD_RANGES if one.optional else ODD_CELLS | ODD_RANGES)
        for one in cell_functions()[name].parameters
    ]
    workbook = str(model_file.with_name("book.xlsx")), ("loans.json",), None, [None] * len(sent)
    last_refusal.clear()
    answer = xlwings.udfs.call_udf("creditcell_addin.excel.server", name, (*sent, workbook))
    assert "unexpectedly" not in "".join(last_refusal)
    assert len({len(row) for row in answer}) == 1
    assert {type(cell) for row in answer for cell in row} <= {str, float, bool, int}
