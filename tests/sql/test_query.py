import math
from functools import cache

import numpy as np
import pandas as pd
import pytest
import sqlglot

import creditcell
from creditcell import CreditcellError, Grade, RatingScale
from creditcell.inputs import NumberInput
from creditcell.sql import query, statement
from creditcell.sql.dialects import DIALECTS, dialect_named
from creditcell_addin.demo.borrowers import borrowers, past_loans

POLICY = RatingScale(
    (Grade("A's", 0.03, "Approve", 0.07, 9000), Grade("B", 0.1, "Refer"), Grade("C", 1, "Decline"))
)


@cache
def trained(kind):
    loans = past_loans(400 if kind == "forest" else 1500)  # A forest grows with its sample.
    return creditcell.train(loans, "default", kind=kind, folds=0, default_rate=0.03)


def agree(database, model, frame, types=None, scale=None, table="borrowers"):
    """Check the query against Python, and give its result."""
    sql = query(model, database.dialect, f'"{table.replace(chr(34), 2 * chr(34))}"', scale=scale)
    found = database.run(sql, frame, types, table)
    expected = model._results(frame, scale, ".", None).columns()
    headings = [heading for heading in expected if not heading.startswith("Reason")]
    assert list(found.columns[: frame.shape[1]]) == list(frame)
    assert found.shape == (len(frame), frame.shape[1] + len(headings))
    for heading, (_, column) in zip(headings, found.iloc[:, frame.shape[1] :].items()):
        if expected[heading].dtype != object:
            np.testing.assert_allclose(column.astype(float), expected[heading], rtol=0, atol=1e-9)
            continue
        for ours, theirs in zip(column.fillna(""), expected[heading]):
            assert ours == (theirs[: len(ours)] if ours.startswith("No ") else theirs)
    return found


def at_every_edge(model):
    """Rows with one input on an edge, just beside it, blank, new or absurd."""
    values = {}
    for input_ in model.inputs:
        parts = getattr(model.predictor, "terms", None) or model.predictor.features
        own = [part for part in parts if part.input == input_.name]
        edges = {e for p in own for e in (*getattr(p, "edges", ()), *getattr(p, "knots", ()))}
        edges |= {*getattr(input_, "codes", ())}
        near = [math.nextafter(e, way) for e in edges for way in (-math.inf, e, math.inf)]
        numbers = [*near, math.nan, math.inf, -math.inf, 1e300, -1e300]
        texts = [*(f" {c.upper()}\u00a0" for c in input_.categories), "new", "", None, "#N/A"]
        values[input_.name] = numbers if isinstance(input_, NumberInput) else texts
    frames = []
    for name, own in values.items():
        frames.append(borrowers(len(own), seed=len(frames)).assign(**{name: own}))
    nothing = pd.DataFrame({"loan_id": ["blank"]})
    return pd.concat([*frames, nothing], ignore_index=True)


@pytest.mark.parametrize(
    "kind", ["scorecard", "logistic", "splines", "tree", "boosting", "forest", "neural"]
)
def test_every_form_agrees_with_python_at_every_edge(database, kind):
    found = agree(database, trained(kind), at_every_edge(trained(kind)), scale=POLICY)
    assert found["PD"].nunique() > 3
    assert found["PD"].isna().any()


def test_a_blend_agrees_with_python(database):
    from msgspec.structs import replace

    from creditcell.forms.blend import Blend, Member

    network = trained("neural")
    trees = replace(trained("boosting").predictor, trees=trained("boosting").predictor.trees[:5])
    inputs = {one.name: one for kind in ("boosting", "neural") for one in trained(kind).inputs}
    blend = Blend(0.1, (Member("neural", 0.4, network.predictor), Member("boosting", 0.7, trees)))
    made = replace(network.development, importance=(), baseline=None)
    model = replace(network, predictor=blend, inputs=tuple(inputs.values()), development=made)
    agree(database, model, borrowers(200, seed=3))


def test_a_pd_exactly_on_a_bound_has_that_grade(database, model):
    frame = borrowers(300, seed=4)
    bounds = np.unique(model.predict_pd(frame))[::5]
    scale = RatingScale(
        (*(Grade(f"G{n}", b) for n, b in enumerate(bounds.tolist())), Grade("Z", 1))
    )
    agree(database, model, frame, scale=scale)


@pytest.mark.parametrize("kind", ["REAL", "DECIMAL(30, 18)", "TEXT"])
def test_an_edge_keeps_its_side_in_a_column_of_any_type(database, model, kind):
    edges = next(term.edges for term in model.predictor.terms if term.input == "debt_to_income")
    frame = borrowers(len(edges), seed=5).assign(debt_to_income=list(map(str, edges)))
    agree(database, model, frame, {"debt_to_income": kind})


def test_words_among_numbers_are_blank_or_unreadable(database, model):
    frame = borrowers(7, seed=6).assign(
        debt_to_income=["n/a", " - ", "", "abc", "1_0", "0x1", " 1"]
    )
    assert agree(database, model, frame)["PD"].isna().tolist() == [0, 0, 0, 1, 1, 1, 0]


AWKWARD = ['say "hi"', "x'); DROP TABLE t; --", "a.b %s $1 :c ?", "two\nlines", "Größe\\", "select"]
CATEGORIES = ["O'Neil", "back\\slash", 'a"b', "ÉLAN", "ΟΔΟΣ", "İz", "--", "arg0", "2", "2.5", "/*"]


@pytest.fixture(scope="module")
def odd():
    """A book with awkward names, codes, dates and categories, and its scorecard."""
    draw = np.random.default_rng(0)
    count = 5000
    frame = pd.DataFrame({name: draw.normal(size=count).round(2) for name in [*AWKWARD, "Rating"]})
    risk = frame.sum(axis=1) / 2 - 1
    places, days, coded, flag = (draw.integers(0, n, count) for n in (len(CATEGORIES), 900, 9, 2))
    frame["kind"] = np.array(CATEGORIES)[places]
    frame["opened"] = (np.datetime64("2020-01-01") + days).astype(str)
    frame["level"] = np.where(flag, 2.0, 2.5).astype(str)
    frame["owner"] = places % 2 == 0
    frame.loc[coded == 0, "select"] = -99
    risk += places % 3 + days / 400 + 2 * (coded == 0) + flag - 2
    outcome = draw.random(count) < 1 / (1 + np.exp(-risk))
    settings = {"allow": ["opened"], "categories": ["level"], "name": "two\nlines */"}
    return frame, creditcell.train(frame.assign(default=outcome), "default", folds=0, **settings)


@pytest.mark.parametrize(
    "types", [{}, {"opened": "DATE", "level": "DECIMAL(6, 3)"}, {"opened": "TIMESTAMP"}]
)
def test_awkward_names_categories_codes_and_dates(database, odd, types):
    frame, model = odd
    assert {*AWKWARD, "Rating", "kind", "opened", "level"} <= set(model.input_names)
    spellings = [*CATEGORIES, *map(str.lower, CATEGORIES), *map(str.upper, CATEGORIES)]
    spellings += ["iz", "E\u0301lan"]
    frame = frame.head(300).assign(kind=np.resize(spellings, 300))
    frame.loc[::7, "opened"] = None
    found = agree(database, model, frame, types, table='loan "book"; --.x')
    assert "Rating (creditcell)" in found
    assert found["PD"].notna().all()


def test_a_response_model_predicts(database):
    model = creditcell.train(past_loans(1500), "default", response=True, folds=0)
    assert set(agree(database, model, borrowers(200, seed=7))["Predicted"]) == {"0", "1"}


def test_the_command_takes_the_databases_own_names(database, model, model_file, cli):
    frame = borrowers(50, seed=8)
    options = "--table", "Loan Book", "--column", "Annual Income=pay"
    model_file.with_name("scale.csv").write_text("Grade,PD up to\nlow,3%\nhigh,100%\n")
    options += "--scale", model_file.with_name("scale.csv")
    status, sql = cli("export", model_file, "--sql", database.dialect, *options)
    found = database.run(sql, frame.rename(columns={"annual_income": "pay"}), table="Loan Book")
    assert status == 0
    assert found["Rating"].tolist() == ["low" if p <= 0.03 else "high" for p in found["PD"]]
    np.testing.assert_allclose(found["PD"], model.predict_pd(frame), rtol=0, atol=1e-9)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_one_statement_that_parses(odd, dialect):
    (parsed,) = sqlglot.parse(query(odd[1], dialect, scale=POLICY), read=dialect)
    assert isinstance(parsed, sqlglot.exp.Select)
    # BigQuery allows no dot in a column's name.
    names = {name for name in AWKWARD if "." not in name}
    assert names <= {column.name for column in parsed.find_all(sqlglot.exp.Column)}


def test_a_table_may_have_a_schema():
    assert dialect_named("PostgreSQL").table('risk."a.b"') == '"risk"."a.b"'


def test_refusals(model, model_file, cli, monkeypatch):
    assert cli("export", model_file, "--sql", "dbase")[1].count("choose duckdb, postgres") == 1
    assert cli("export", model_file, "--sql", "duckdb", "--table", "a..b")[0] == 1
    assert cli("export", model_file, "--sql", "duckdb", "--column", "shoe=size")[0] == 1
    assert cli("export", model_file, "--sql", "duckdb", "-o", model_file)[0] == 1
    monkeypatch.setattr(statement, "MOST_LINES", 10)
    with pytest.raises(CreditcellError, match="too large"):
        query(model, "duckdb")
