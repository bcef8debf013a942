from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from creditcell import CreditcellError
from creditcell.results import HEADINGS
from creditcell_addin.demo.borrowers import borrowers
from creditcell_addin.large.scoring import score_file

BOOK = borrowers(60, seed=2)


@pytest.fixture
def score(tmp_path, model):
    def scored(table, **options):
        pq.write_table(pa.table(table), tmp_path / "in.parquet", row_group_size=25)
        score_file(tmp_path / "in.parquet", tmp_path / "out.parquet", model, **options)
        return pq.read_table(tmp_path / "out.parquet")

    return scored


@pytest.mark.parametrize("size", [1, 7, None])
def test_chunks_of_any_size_give_pythons_results(score, model, size):
    book = BOOK.assign(housing=["Tent", None, *BOOK["housing"][2:]])
    found = score(book, chunk_rows=size).to_pandas()[list(HEADINGS)].fillna("")
    assert found.values.tolist() == model.score(book).values.tolist()


def test_the_users_columns_keep_their_types_and_values(score, tmp_path):
    given = pa.table(BOOK.astype({"housing": "category", "debt_to_income": "float32"}))
    others = {
        "id": pa.array(range(10**18, 10**18 + 60), pa.uint64()),
        "fee": pa.array([Decimal("1.10")] * 60),
        "seen": pa.array(range(60), pa.timestamp("ns", "Asia/Tokyo")),
        "cards": pa.array([[{"limit": 1}], None] * 30),
    }
    for name, column in others.items():
        given = given.append_column(name, column)
    found = score(given, chunk_rows=16)
    assert found.select(given.column_names).to_pylist() == given.to_pylist()
    types = pq.read_schema(tmp_path / "in.parquet").types
    assert found.schema.types == [*types, *[pa.float64()] * 2, *[pa.string()] * 6]


def test_pandas_gets_its_index_back_and_a_second_run_changes_nothing(score):
    first = score(BOOK.set_index("loan_id"))
    assert first.to_pandas().index.tolist() == BOOK["loan_id"].tolist()
    assert score(first).equals(first)


def test_numbers_stored_as_text_are_settled_by_the_whole_file(score, model):
    with pytest.raises(CreditcellError, match=r'"9,000" in row 1.*--decimal'):
        score(BOOK.assign(loan_amount="9,000"))
    found = score(BOOK.assign(loan_amount=["9,000"] * 58 + ["9,000.00", "abc"]), chunk_rows=8)
    expected = model.predict_pd(BOOK.assign(loan_amount=9000))
    assert found["PD"].to_pylist() == [*expected[:-1], None]
    assert 'row 60 ("abc")' in found["Note"][-1].as_py()


def test_a_long_text_that_repeats_makes_the_chunks_short(model, tmp_path):
    path, shares = tmp_path / "in.parquet", []
    borrowers(800, seed=2).assign(terms="x" * 100_000).to_parquet(path)
    score_file(path, tmp_path / "out.parquet", model, advance=shares.append)
    assert max(shares) < 0.5


def test_refusals_write_nothing(cli, model_file, tmp_path):
    path = tmp_path / "in.parquet"
    for book, options, message in [
        (BOOK.head(0), [], "no rows"),
        (BOOK.drop(columns="housing"), [], '"housing" is absent'),
        (BOOK, ["-o", tmp_path / "out.csv"], "name a .parquet or an .xlsx"),
    ]:
        book.to_parquet(path)
        status, printed = cli("score", path, "--model", model_file, *options)
        assert status == 1
        assert message in printed
    assert set(tmp_path.iterdir()) == {path, model_file}


def test_a_file_with_any_byte_changed_is_scored_rightly_or_refused(model, tmp_path):
    path, output = tmp_path / "in.parquet", tmp_path / "out.parquet"
    BOOK.to_parquet(path, write_page_checksum=True, store_schema=False)
    data, draw, refused = path.read_bytes(), np.random.default_rng(0), 0
    for place in draw.integers(0, len(data), 100):
        path.write_bytes(data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :])
        try:
            score_file(path, output, model)
        except CreditcellError:
            refused += 1
        else:
            found = pd.read_parquet(output, columns=["PD"])["PD"]
            assert found.tolist() == model.predict_pd(BOOK).tolist()
    assert refused > 20
