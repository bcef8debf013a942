"""Independent spreadsheet engines must give Python's answers, with no stored value to go on."""

import datetime as dt
import math
import random

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

import creditcell
from creditcell.results import REASONS
from creditcell.values.cells import CellError
from formulas.calculating import (
    BOTH,
    BOTH_IF_FULL,
    FULL,
    alike,
    answers,
    as_in_cells,
    cached,
    calculated,
    columns,
    embedded,
    verdict,
    workbook,
)
from formulas.conftest import CATEGORIES
from spreadsheets import rows_of

pytestmark = pytest.mark.filterwarnings("ignore::creditcell.CreditcellWarning")

SETS = ["hmeq", "german", "heloc", "polish_5year", "taiwan_cards", "gmsc"]
NUMBERS = [
    None, "", " ", "n/a", "NULL", "-", "\u00a0", "12", " 0.25 ", "-9", "-9.0", "007", ".5", "0.125",
    "1200.50", "-1234.5", 0, 1e-300, -1e300, 1e300, 0.7 - 0.4, 0.1 + 0.2,
]  # fmt: skip
DOUBTFUL_NUMBERS = [
    "abc", "1.200", "1,200", "12.5%", "$1,200", "(300)", "1 200,50", "1e3", "5.", "1-2", "3/4",
    "--5", "1.2.3", "-.", "+5", "\t", "\u3000", "١٢", "0.1234567890123456789", True, False,
    "#N/A", "Jan 5", CellError("#DIV/0!"), CellError("#N/A"),
]  # fmt: skip
WORDS = [
    None, "", "  ", " ABC ", "a*", "A?C", "a**", "*", "???", "~X", "x", "STRASSE", "STRAßE", 2, "2",
    "02", 1.5, "1.5", 2.5, 0, -2, True, "true", False, "na", "İzmir", "IZMIR", 'SAY "HI"', "=1+1",
    "#1", "self  employed", "Self\u00a0employed\u00a0", "self\nemployed", "self-employed", "ΟΔΟΣ",
    "οδος", "οδοσ", 1234, "001234", "<5", "z" * 300, "abc\u200b", "CAFÉ", "cafe",
]  # fmt: skip
DOUBTFUL_WORDS = [
    "2.0", "1.50", "İZMİR", "οδοΣ", "self\temployed", "\u2003", "\u3000abc", "#2", "#REF!",
    1e-5, 1e16, 1 / 3, 2.0000000000000004, "1234567890123456789", CellError("#VALUE!"),
    "Cafe\u0301",
]  # fmt: skip
DATES = [None, "n/a", dt.date(1990, 1, 1), dt.datetime(2015, 6, 30, 23, 59), 42000, 42000.75]
DOUBTFUL_DATES = ["2015-06-30", "03/04/2015", "42000", -1, 5, 3e6, 20150630, True, "soon"]


def assert_same(sheet, model, frame, reasons=True):
    got = columns(sheet)
    for heading, cells in as_in_cells(model.score(frame)).items():
        if heading == "Note":  # Only a sheet has addresses to name.
            got["Note"], cells = (
                [n[:6] if n[:3] == "No " else n for n in c] for c in (got["Note"], cells)
            )
        if reasons or heading not in REASONS:
            assert got[heading] == alike(cells), heading


def assert_cached_values_are_right(path, sheets):
    for name, rows in cached(path).items():
        for stored, live in zip(rows, sheets[name]):
            pairs = [pair for pair in zip(stored, live) if not isinstance(pair[0], dt.date)]
            assert [live for _, live in pairs] == alike(stored for stored, _ in pairs), name


@BOTH
@pytest.mark.parametrize("name", SETS if FULL else SETS[:1])
def test_public_data(name, classic, data_set, public_model, tmp_path):
    model = public_model(name)
    frame = data_set(name).sample(1000 if FULL else 40, random_state=1)[list(model.input_names)]
    frame.insert(0, "id", range(len(frame)))
    path = embedded(workbook(tmp_path / "b.xlsx", Loans=rows_of(frame)), model, classic)
    sheets = calculated(path, classic)
    assert_same(sheets["Loans"], model, frame)
    assert verdict(sheets) == "PASS"


def awkward_rows(model, history):
    """Ordinary rows with one cell changed, and for each whether a formula may give up on it."""
    rows, doubtful = [], []
    ordinary = history[list(model.input_names)].dropna()
    ordinary = ordinary[ordinary.iloc[:, model.input_names.index('Kind* "of" it')] == "abc"]
    for place, input_ in enumerate(model.inputs):
        if input_.categories:
            sure, unsure = WORDS, DOUBTFUL_WORDS
        elif input_.dates:
            sure, unsure = DATES, DOUBTFUL_DATES
        else:
            edges = [*edges_of(model, input_), *input_.codes, input_.low, input_.high]
            near = [math.nextafter(e, end) for e in edges if e for end in (-math.inf, math.inf)]
            sure, unsure = [*NUMBERS, *edges, *near], DOUBTFUL_NUMBERS
        if input_.categories and "İzmir" not in input_.categories:
            sure = [cell for cell in sure if cell not in ("İzmir", "ΟΔΟΣ", "#1", "1.5")]
        for number, cell in enumerate([*sure, *unsure]):
            rows.append(ordinary.iloc[len(rows) % len(ordinary)].tolist())
            rows[-1][place] = cell
            doubtful.append(number >= len(sure))
    for count in range(2, len(model.inputs) + 1):
        rows.append([None] * count + ordinary.iloc[0].tolist()[count:])
        doubtful.append(False)
    frame = pd.DataFrame(rows, columns=model.input_names, dtype=object)
    frame.insert(0, "id", [f"L{number}" for number in range(len(frame))])
    return frame, np.array(doubtful)


def edges_of(model, input_):
    if terms := getattr(model.predictor, "terms", None):
        return terms[model.inputs.index(input_)].edges
    own = (one for one in model.predictor.features if one.input == input_.name)
    return sorted({e for one in own for e in getattr(one, "edges", getattr(one, "knots", ()))})[::9]


def assert_right_or_error(model, history, path, classic, step=1):
    frame, doubtful = (rows[::step] for rows in awkward_rows(model, history))
    sheets = calculated(embedded(workbook(path, Loans=rows_of(frame)), model, classic), classic)
    header, *rows = sheets["Loans"]
    first = len(frame.columns)
    kept = ~doubtful | np.array([row[first] != "#N/A" for row in rows])
    kept_rows = [row for row, keep in zip(rows, kept) if keep]
    assert_same([header, *kept_rows], model, frame[kept], REASONS[0] in header)
    assert verdict(sheets) == "PASS"
    return sheets


@BOTH
def test_awkward_rows_give_the_same_answer_or_an_error(
    classic, awkward_model, awkward_history, tmp_path
):
    assert_right_or_error(awkward_model, awkward_history, tmp_path / "b.xlsx", classic)


@BOTH_IF_FULL
def test_random_text_never_gives_another_number(classic, awkward_model, awkward_history, tmp_path):
    draw, count = random.Random(0), 1500 if FULL else 60
    frame = awkward_history.dropna()[list(awkward_model.input_names)].head(count).astype(object)
    digits, signs = "0123456789" * 3, ".,.-- +%e\u00a0\n"
    letters = ["a", "A", "b", "C", "ss", "ß", "I", "ı", "é", "\u0301", " ", "*", "?", "~", "2", "."]
    for number, row in enumerate(frame.index):
        if number % 2:
            cell = "".join(draw.choices(digits + signs, k=draw.randint(1, 7)))
            frame.loc[row, draw.choice(["Bob's_amount", "Ratio %"])] = cell
        else:
            parts = list(draw.choice([str.upper, str.lower, str])(draw.choice(CATEGORIES)))
            parts.insert(draw.randint(0, len(parts)), draw.choice([""] * 9 + letters))
            frame.loc[row, 'Kind* "of" it'] = "".join(parts)
    frame.insert(0, "id", [f"L{number}" for number in range(count)])
    path = embedded(workbook(tmp_path / "b.xlsx", Loans=rows_of(frame)), awkward_model, classic)
    pds = columns(calculated(path, classic)["Loans"])["PD"]
    assert pds == alike(columns(cached(path)["Loans"])["PD"])
    read = np.array([pd != "#N/A" for pd in pds])
    assert 0.5 < read.mean() < 1
    for mark in ".,":
        expected = awkward_model.predict_pd(frame[read], decimal=mark)
        assert [pd for pd in pds if pd != "#N/A"] == alike(expected)


@BOTH
def test_stored_values_are_what_the_formulas_give(classic, lender, loans, tmp_path):
    frame = loans.astype(object)
    frame.loc[:6, "annual_income"] = [
        "abc",
        "$1,200",
        "52000",
        None,
        CellError("#REF!"),
        1e9,
        "n/a",
    ]
    frame.loc[6:9, "housing"] = ["Boat", " RENT", "#2", None]
    frame.loc[10, frame.columns[1:]] = None
    frame.loc[1, "debt_to_income"] = "high"
    path = embedded(workbook(tmp_path / "b.xlsx", Loans=rows_of(frame)), lender, classic)
    sheets = calculated(path, classic)
    assert_cached_values_are_right(path, sheets)
    note = "No PD: Annual income cannot be read in C2" + ("" if classic else ' ("abc")')
    assert columns(sheets["Loans"])["Note"][0] == note


def test_every_kind(model_of_kind, awkward_history, tmp_path):
    path = tmp_path / "b.xlsx"
    sheets = assert_right_or_error(model_of_kind, awkward_history, path, False, 1 if FULL else 5)
    additive = model_of_kind.development.kind in ("logistic", "bagged", "splines", "svm")
    assert ("Reason 1" in sheets["Loans"][0]) == additive


@BOTH_IF_FULL
def test_a_true_default_rate_and_another_points_scale(classic, history, loans, tmp_path):
    points = creditcell.PointsScale(1000, 20, 3)
    model = creditcell.train(history, "default", default_rate=0.01, points=points, folds=0)
    path = embedded(workbook(tmp_path / "b.xlsx", Loans=rows_of(loans)), model, classic)
    assert_same(calculated(path, classic)["Loans"], model, loans)


@BOTH_IF_FULL
def test_a_response_model(classic, lender, loans, tmp_path):
    model = replace(lender, development=replace(lender.development, response=True))
    sheets = calculated(
        embedded(workbook(tmp_path / "b.xlsx", Loans=rows_of(loans)), model, classic), classic
    )
    assert_same(sheets["Loans"], model, loans)
    assert verdict(sheets) == "PASS"


@BOTH_IF_FULL
def test_a_model_of_one_input(classic, history, loans, tmp_path):
    model = creditcell.train(history[["annual_income", "default"]], "default", folds=0)
    frame = loans[["annual_income"]]
    path = embedded(workbook(tmp_path / "b.xlsx", Loans=rows_of(frame)), model, classic)
    sheets = calculated(path, classic)
    assert_same(sheets["Loans"], model, frame)
    assert verdict(sheets) == "PASS"
    if not classic:
        assert answers(path, "CREDIT_PD(Loans!A99, Loans!A1)") == [[[""]]]
