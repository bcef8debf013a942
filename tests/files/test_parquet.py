import datetime as dt
import math
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from creditcell import CreditcellError
from creditcell.values.categories import read_category
from creditcell_addin.files import parquet
from creditcell_addin.files.opening import read_table


@pytest.fixture
def read(tmp_path):
    def table(column):
        pq.write_table(pa.table({"id": ["a", "b"], "x": column}), tmp_path / "loans.parquet")
        return read_table(tmp_path / "loans.parquet", ["x"])[0]

    return table


@pytest.mark.parametrize(
    ("value", "kind", "number"),
    [
        (0.011, pa.float64(), 0.011),
        (0.011, pa.float32(), 0.011),
        (Decimal("0.011"), pa.decimal128(38, 20), 0.011),
        (7, pa.uint8(), 7),
        (2**60, pa.int64(), 2.0**60),
        ("1.1%", pa.large_string(), 0.011),
        ("1.1%", pa.dictionary(pa.int8(), pa.string()), 0.011),
        (b"1.1%", pa.binary(), 0.011),
        (None, pa.null(), math.nan),
        ([1], pa.list_(pa.int8()), math.inf),
    ],
)
def test_a_number_is_read_from_any_type(read, value, kind, number):
    np.testing.assert_equal(read(pa.array([value, None], kind)).numbers(1), [number, math.nan])


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        (dt.date(2024, 4, 13), pa.date32()),
        (dt.datetime(2024, 4, 13, 23, 59), pa.timestamp("ns")),
        (dt.datetime(2024, 4, 12, 20, tzinfo=dt.UTC), pa.timestamp("us", "Asia/Tokyo")),
    ],
)
def test_a_time_gives_its_own_day(read, value, kind):
    days = read(pa.array([value, None], kind)).numbers(1, dates=True)
    np.testing.assert_equal(days, [45395, math.nan])


@pytest.mark.parametrize(
    ("value", "category"), [(True, "TRUE"), (2, "2"), (10**17 + 1, "100000000000000001")]
)
def test_a_category_keeps_its_spelling(read, value, category):
    assert list(map(read_category, read(pa.array([value, None])).columns[1])) == [category, ""]


def test_a_file_too_large_to_read_whole_is_refused(read, monkeypatch):
    monkeypatch.setattr(parquet, "MOST_CELLS", 3)
    with pytest.raises(CreditcellError, match="over 3 cells"):
        read([1, 2])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-20], "truncated or damaged"),
        (lambda data: data[:4] + bytes(60) + data[64:], "truncated or damaged"),
        (lambda data: b"PARE" + data[4:], "encrypted"),
        (lambda data: b"id,x\n1,2\n", "is not Parquet"),
    ],
)
def test_a_damaged_file_is_refused(read, tmp_path, spoil, message):
    read([1, 2])
    path = tmp_path / "loans.parquet"
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(CreditcellError, match=message):
        read_table(path, ["x"])
