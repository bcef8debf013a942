import csv
import gzip
import io
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from creditcell import CreditcellError, Grade, RatingScale
from creditcell.results import HEADINGS, Results
from creditcell.values.conventions import Conventions
from creditcell_addin.demo.borrowers import borrowers
from creditcell_addin.files.opening import read_table
from creditcell_addin.large.scoring import score_file

BOOK = borrowers(30, seed=2)
HEADER, *LINES = BOOK.to_csv(index=False, lineterminator="\n").splitlines()
POLICY = RatingScale((Grade("=A1", 0.03, "Approve", 0.07, 9000), Grade('"B";', 1, "Decline")))


@pytest.fixture(scope="module")
def score(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("csv")

    def scored(content, model=model, **options):
        scored.source.write_bytes(content if isinstance(content, bytes) else content.encode())
        scored.change = score_file(scored.source, folder / "out.csv", model, **options)
        return (folder / "out.csv").read_bytes()

    scored.source = folder / "in.csv"
    return scored


def frame_of(data, **options):
    return pd.read_csv(io.BytesIO(data), engine="pyarrow", **options)


def test_the_results_are_pythons_and_the_rows_keep_their_text(score, model):
    text = "\n".join([HEADER, *LINES]).replace("L1000", "0000").replace("Rent", '" RENT"') + "\n"
    data = score(text)
    for line, scored in zip(text.splitlines(), data.decode().splitlines(), strict=True):
        assert scored.startswith(line + ",")
    found = frame_of(data)[list(HEADINGS)].astype(object).fillna("")
    assert found.values.tolist() == model.score(BOOK).values.tolist()


@pytest.mark.parametrize(
    ("sep", "decimal", "encoding", "end"),
    [
        (";", ",", "cp1252", "\r\n"),
        (";", ".", "utf-8-sig", "\n"),
        ("\t", ",", "utf-16", "\r\n"),
        (",", ",", "utf-8", "\n"),
    ],
)
def test_the_output_follows_the_inputs_conventions(score, model, sep, decimal, encoding, end):
    def saved(frame):
        text = frame.to_csv(index=False, sep=sep, decimal=decimal, lineterminator=end)
        return text.encode(encoding)

    book = BOOK.assign(name="Zoë")
    data = score(saved(book))
    assert data.startswith(saved(book.head(0).join(model.score(BOOK))))
    found = frame_of(data, sep=sep, decimal=decimal, encoding=encoding)
    assert found["PD"].tolist() == model.predict_pd(BOOK).tolist()
    assert set(found["name"]) == {"Zoë"}


ODD_LINES = [
    "",
    ",,,,,,,,,,",
    HEADER,
    "Total,,1500000,300000,,,,,,,",
    "Source: the ledger",
    "L9,40,abc,1,0.2,0.2,0,0,1,Rent,Car",
    "L9,40,#DIV/0!,1,0.2,0.2,0,0,1,Rent,Car",
    'L9,40,"45,000",9000,0.125,12%,0,0,n/a,Tent,Car',
    '"two\nlines ""quoted""",40,45000,9000,0.2,0.2,0,0,1,Rent,Car',
    "L9,40,45000,9000,0.2,0.2,0,0,1,Rent",
    "L9,40,45000,,,,,,,,",
]


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 30), st.sampled_from(ODD_LINES))), st.integers(3, 20))
def test_chunks_of_any_size_give_what_the_whole_table_does(score, model, odd, size):
    lines = list(LINES)
    for place, line in odd:
        lines.insert(place, line)
    text = "\n".join(["Loans", "", HEADER, *lines, ""])
    data = score(text, chunk_rows=size)
    whole = Results(model, read_table(score.source, model.input_names)[0])
    rows = list(csv.reader(io.StringIO(data.decode())))[3:]
    found = [(row[11], row[-1]) for row in rows if any(row[11:])]
    assert found == [(str(p) * (p == p), n) for p, n in zip(whole.pd.tolist(), whole.notes)]
    assert score(data) == data


def test_a_total_without_a_label_is_known_after_many_chunks(score):
    book = borrowers(900, seed=3)
    total = book[["annual_income", "loan_amount"]].sum().to_frame().T
    score(pd.concat([book, total]).to_csv(index=False), chunk_rows=128)
    assert "Scored 900 rows" in score.change.lines[0]
    assert "Passed over 1 row as totals, notes or outside the table: 902." in score.change.lines


def test_a_late_row_settles_the_mark_for_the_early_ones(score, model):
    book = borrowers(300, seed=3).assign(debt_to_income=0, card_utilisation=1, years_employed=2)
    written = book.assign(loan_amount="9.000", annual_income=book["annual_income"].astype(int))
    with pytest.raises(CreditcellError, match=r'"9\.000" in D2.*--decimal'):
        score(written.to_csv(index=False, sep=";"), chunk_rows=50)
    expected = model.predict_pd(book.assign(loan_amount=9000)).tolist()
    told = score(written.to_csv(index=False, sep=";"), stated=Conventions(","))
    written.loc[299, "loan_amount"] = "9.000,00"
    proved = score(written.to_csv(index=False, sep=";"), chunk_rows=50)
    for data in (told, proved):
        assert frame_of(data, sep=";", decimal=",")["PD"].tolist() == expected


def test_a_second_run_replaces_its_own_columns_and_no_others(score, model):
    first = frame_of(score(BOOK.assign(Rating="mine").to_csv(index=False), scale=POLICY))
    again = frame_of(score(first.assign(memo='a "b", c').to_csv(index=False)))
    ours = ["PD", "Score", "Rating (creditcell)", *HEADINGS[3:]]
    assert list(again) == [*BOOK, "Rating", *ours, "memo"]
    assert again[["Rating", "memo"]].drop_duplicates().values.tolist() == [["mine", 'a "b", c']]
    assert again["Rating (creditcell)"].tolist() == model.score(BOOK)["Rating"].tolist()


def test_our_text_cannot_become_a_formula_or_split_a_row(score, model):
    found = frame_of(score(BOOK.to_csv(index=False), replace(model, scale=POLICY)))
    assert set(found["Rating"]) == {"'=A1", '"B";'}


def test_the_command_keeps_gzip_and_says_which_cell_is_wrong(cli, model_file, tmp_path):
    book = BOOK.astype(object)
    book.loc[3, "annual_income"] = "ask Bo"
    book.to_csv(tmp_path / "loans.csv.gz", index=False)
    status, printed = cli("score", tmp_path / "loans.csv.gz", "--model", model_file)
    found = frame_of(gzip.decompress((tmp_path / "loans-scored.csv.gz").read_bytes()))
    assert status == 3
    assert 'C5 ("ask Bo")' in printed
    assert np.flatnonzero(found["PD"].isna()).tolist() == [3]


def test_a_refusal_halfway_leaves_the_file_as_it_was(model, tmp_path):
    path, text = tmp_path / "loans.csv", "\n".join([HEADER, *LINES, LINES[0] + ",extra", ""])
    path.write_text(text)
    with pytest.raises(CreditcellError, match="Line 32"):
        score_file(path, path, model, chunk_rows=5)
    assert [one.read_text() for one in tmp_path.iterdir()] == [text]


def test_a_file_that_changes_meanwhile_is_not_replaced(model, tmp_path):
    path = tmp_path / "loans.csv"
    BOOK.to_csv(path, index=False)
    with pytest.raises(CreditcellError, match="was changed"):
        score_file(path, path, model, advance=lambda _: path.write_text("newer"))
    assert path.read_text() == "newer"


@pytest.mark.parametrize(
    ("text", "message"),
    [(HEADER, "no rows"), ("\n".join([HEADER.replace("housing", "house"), *LINES]), "nearest")],
)
def test_a_file_with_nothing_to_score_is_refused(score, text, message):
    with pytest.raises(CreditcellError, match=message):
        score(text)


def test_memory_does_not_grow_with_the_file(score):
    held = []

    def measure(_):
        held.append(tracemalloc.get_traced_memory()[0] + pa.total_allocated_bytes())

    text = "\n".join([HEADER, *LINES * 1000]).encode()
    tracemalloc.start()
    try:
        score(text, chunk_rows=1000, advance=measure)
    finally:
        tracemalloc.stop()
    # A chunk is read ahead, so at any moment a little more or less may be held.
    assert min(held[20:28]) - max(held[2:10]) < len(text) / 10
