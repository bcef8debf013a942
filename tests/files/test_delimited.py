import csv
import gzip
import io
import math

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from creditcell import CreditcellError
from creditcell.table import Table
from creditcell.values.conventions import Conventions, proved_by
from creditcell.values.numbers import read_number, read_numbers
from creditcell_addin.files.arrow_cells import numbers_of
from creditcell_addin.files.delimited.blocks import read_blocks
from creditcell_addin.files.delimited.dialect import dialect_of
from creditcell_addin.files.opening import read_table
from creditcell_addin.files.proofs import Proofs

PLAIN = "id,name,income\n00123,Zoë,1200.5\n00124,O’Neil,300\n00125,Bo,\n"
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def table(content, wanted=("income",), name="loans.csv", **stated):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, wanted, None, Conventions(**stated))[0]

    return table


def incomes(table):
    return table.numbers(table.find("income")).tolist()


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.rstrip(),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "|"),
        PLAIN.replace(",", ", "),
        PLAIN.replace("\n", ",\n"),
        PLAIN.replace("\n", ",\n").replace("income,", "income"),
        PLAIN.replace("Bo,", "Bo"),
        PLAIN.replace("1200.5", '"1,200.50"'),
        PLAIN.replace("\n00124", "\n\n,,\n00124"),
        "Loans, March\nExported,2026\n\n" + PLAIN + "Total,,1500.5\n\nSource: the ledger",
        "sep=;\n" + EUROPEAN,
        "\ufeffsep=~\r\n" + PLAIN.replace(",", "~"),
        EUROPEAN,
        EUROPEAN.replace("1200,5", "1.200,5").encode("cp1252"),
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        ("\ufeff" + PLAIN).encode("utf-16-be"),
        gzip.compress(PLAIN.encode(), mtime=0),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    table = read(content)
    assert table.headings[:3] == ("id", "name", "income")
    assert [list(cells) for cells in table.columns[:2]] == [
        ["00123", "00124", "00125"],
        ["Zoë", "O’Neil", "Bo"],
    ]
    np.testing.assert_equal(incomes(table), [1200.5, 300, math.nan])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_late_in_a_long_file_settles_the_encoding(read, encoding):
    table = read(("name,income\n" + f"{'a' * 200},1\n" * 8000 + "José,2\n").encode(encoding))
    assert table.columns[0][-1] == "José"


@pytest.mark.parametrize(
    ("content", "stated", "first"),
    [
        ("income,rate\n1.200,1\n3.400,2\n", {}, 1.2),
        ('income,rate\n"1,200",1\n"3,400",2\n', {}, 1200),
        ('income,rate\n"1,200","0,5"\n"3,400",2\n', {}, 1.2),
        ("income;rate\n1.200;0,5\n3.400;2\n", {}, 1200),
        ("income;rate\n1.200;0.5\n3.400;2\n", {}, 1.2),
        ("income;rate\n1.200;0,5\n3.45;2\n", {}, 1.2),
        ("income;rate\n(1.200);0,5\n3.45;2\n2.5;2\n", {}, -1.2),
        ("income;rate\n1.200;0.5\n3.400;2\n", {"decimal": ","}, 1200),
    ],
)
def test_a_doubtful_mark_is_settled_by_user_column_file_or_format(read, content, stated, first):
    assert incomes(read(content, **stated))[0] == first


def test_a_mark_that_nothing_settles_is_refused(read):
    with pytest.raises(CreditcellError, match=r'"1\.200" in A2.*--decimal'):
        incomes(read("income;rate\n1.200;1\n3.400;2\n"))


def test_text_may_be_padded_with_null_characters(read):
    assert incomes(read("name,income\nBo\0\0,1\nAl\0\0,2\n")) == [1, 2]


def test_a_long_identifier_keeps_its_digits(read):
    assert read("id,income\n123456789012345678,1\n2,2\n3,3\n").columns[0][0] == "123456789012345678"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN + "7,Al,1,200\n", "Line 5 .* has 4 fields, but the header has 3"),
        (PLAIN + "7,Smith, Al,\n", "Line 5 .* has 4 fields"),
        ("id,income\n1,2,5\n2,3,5\n3,4,5\n", "Line 2 .* has 3 fields, but the header has 2"),
        ("income,rate\n\n1,2,5\n2,3,5\n3,4,5\n", "Line 3 .* has 3 fields"),
        ("income,b,c,d\n" + "L,high,x,y,z\n" * 3, "Line 2 .* has 5 fields"),
        (PLAIN.encode("utf-16-le"), "byte order mark"),
        (PLAIN.replace("Zoë", '"Zoë'), "Line 2 .* quotation mark"),
        (PLAIN.replace("Zoë", '"Zoë').replace("Bo", '"Bo"'), "Line 2 .* quotation mark"),
        (PLAIN + '7,Al,"12', "Line 5 .* quotation mark"),
        (PLAIN + "7,A", "Line 5 .* truncated"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-12], "truncated or damaged"),
        (b"PK\x03\x04rest", "not CSV but a workbook"),
        (b"PAR1\x15rest", "not CSV but Parquet"),
        (b"<!DOCTYPE html><p>Sign in", "web page"),
        (b"\x01\x00\x02\x81", "not all text"),
        (b"income\n\x81\x8d\n", "not all text"),
        (" \n", "is empty"),
        pytest.param(b"a" * (6 << 20), "line of over 4 MB", id="one line"),
        pytest.param("a," * 17000, "over 16,384 columns", id="wide"),
        pytest.param("a," * 9000 + "\n" * 9000, "nearly all empty lines", id="hollow"),
    ],
)
def test_a_damaged_file_is_refused_in_one_line(read, content, message):
    with pytest.raises(CreditcellError, match=message) as refusal:
        read(content)
    assert "\n" not in str(refusal.value)


def test_a_file_that_unpacks_without_end_is_refused(read):
    with pytest.raises(CreditcellError, match="unpacks to over"):
        read(gzip.compress(b"1,1\n" * (1 << 18)) * 100, name="loans.csv.gz")


FIELD = st.text('ab1 ,;"\n\r\té', max_size=4)


@given(st.lists(st.lists(FIELD, max_size=3), max_size=12), st.integers(1, 5), st.booleans())
def test_blocks_hold_what_the_csv_module_wrote(tmp_path_factory, rows, size, quote_all):
    text = io.StringIO(newline="")
    csv.writer(text, quoting=quote_all * csv.QUOTE_ALL).writerows([["x", "y", "z"], *rows])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(b"sep=,\n" + text.getvalue().encode())
    blocks = list(read_blocks(dialect_of(path), size))
    assert "".join(record for block in blocks for record in block.records) == text.getvalue()
    fields = [list(row.values()) for block in blocks for row in block.fields.to_pylist()]
    assert fields[1:] == [[*row, "", "", ""][:3] for row in rows]


NUMERAL = st.from_regex(r"-?[0-9]{0,4}[.,]?[0-9]{0,4}(e-05|%)?|n/a|[-.,e01]{0,6}", fullmatch=True)


@given(st.lists(NUMERAL, max_size=8), st.sampled_from([".", ",", None]))
def test_the_quick_reading_of_numbers_equals_the_plain_one(texts, decimal):
    column = pa.array(["1.234", *texts], pa.string())[1:]
    quick = read_numbers(numbers_of(column, lambda: decimal), decimal)
    np.testing.assert_equal(quick, [read_number(text, decimal) for text in texts])


@given(
    st.sampled_from(["{}", "{}.200", "01/02/19{:02}", "name {}"]),
    st.lists(st.sampled_from(["0.5", "0,5", "1,200", "1.200,5", "13/1/2020", "1/13/20", "x.y"])),
    st.integers(1, 70),
)
def test_proofs_settle_what_the_whole_column_would(usual, late, size):
    texts = [*map(usual.format, range(1, 61)), *late]
    proofs = Proofs()
    for start in range(0, len(texts), size):
        proofs.add(pa.array(texts[start : start + size]))
    assert proved_by([proofs.texts]) == Table(("x",), [texts]).conventions
