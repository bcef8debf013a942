import datetime as dt
import math
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from creditcell.values.cells import AMBIGUOUS, UNREADABLE, CellError, as_array
from creditcell.values.numbers import as_written, read_number, read_numbers


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("12.5%", 0.125), ("12,5 %", 0.125), ("$1,200", 1200), ("(300)", -300), ("300-", -300),
        ("1 200,50", 1200.5), ("1\u00a0200,50 €", 1200.5), ("1.200,50", 1200.5),
        ("1,200.50", 1200.5), ("1'200.50", 1200.5), ("12,34,567", 1234567), ("−7", -7),
        ("-$5", -5), ("$(5.25)", -5.25), ("EUR 1.200", 1200), (" 42 ", 42), ("+3", 3),
        ("1.5E-3", 0.0015), ("1,5E+3", 1500), (".5", 0.5), ("0,125", 0.125), ("1.1%", 0.011),
        ("1,234,567", 1234567), ("1.234.567", 1234567), ("00123", 123), ("2.35x", 2.35),
        (dt.timedelta(hours=36), 1.5), ("４７．５", 47.5),
    ],
)  # fmt: skip
def test_spellings_that_have_one_reading(text, number):
    assert read_number(text) == number


@pytest.mark.parametrize("cell", [None, "", " ", "n/a", "N/A", "NULL", "-", "NA", math.nan])
def test_blanks(cell):
    assert math.isnan(read_number(cell))


@pytest.mark.parametrize(
    "cell",
    [
        "abc", "#DIV/0!", "#N/A", CellError("#SPILL!"), "12k", "1-2", "1,2,3", "1.2.3", "inf",
        "1e999", math.inf, -math.inf, "(-3)", "5 years", "1_000", "$5€", True, dt.date(2024, 1, 2),
        "10 20", pytest.param("9" * 400, id="long"), pytest.param(10**400, id="huge"), "GBP", [1],
    ],
)  # fmt: skip
def test_what_is_no_number_is_never_read_as_one(cell):
    assert read_number(cell) == UNREADABLE
    assert read_numbers([cell, 1], ".").tolist() == [UNREADABLE, 1]


def test_three_digits_after_a_mark_need_a_convention():
    assert read_number("1,200") == read_number("1.200") == AMBIGUOUS
    assert [read_number("1,200", mark) for mark in ".,"] == [1200, 1.2]
    assert [read_number("1.200", mark) for mark in ".,"] == [1.2, 1200]


@settings(max_examples=1500)
@given(
    st.decimals(-(10**9), 10**9, places=4),
    st.integers(0, 4),
    st.sampled_from([(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\u202f")]),
    st.sampled_from(["{}", " {} ", "£{}", "{} USD"]),
    st.sampled_from(["-{}", "({})", "{}-"]),
)
def test_a_written_number_reads_back(number, places, marks, money, negative):
    if money.strip() != "{}":
        places = min(places, 2)
    number = round(number, places)
    digits = f"{abs(number):,f}".translate({ord("."): marks[0], ord(","): marks[1]})
    text = money.format(negative.format(digits) if number < 0 else digits)
    assert read_number(text, marks[0]) == float(number)
    assert read_number(text) in (float(number), AMBIGUOUS)


@settings(max_examples=3000)
@given(st.text("0123456789.,-+()%$€e '_x٣²", max_size=9) | st.text(max_size=6))
def test_any_text_gives_its_own_digits_or_no_number(text):
    number = read_number(text, ".")
    if math.isfinite(number) and "e" not in text.lower():
        digits = "".join(str(int(sign)) for sign in text if sign.isdecimal()).strip("0")
        assert "".join(map(str, Decimal(repr(number)).as_tuple().digits)).strip("0") == digits


@given(st.lists(st.none() | st.floats() | st.integers() | st.text("12.,-", max_size=5), min_size=1))
def test_a_column_reads_as_its_cells_do(cells):
    for column in (cells, cells * (1001 // len(cells) + 1)):
        one_by_one = [read_number(cell, ",") for cell in column]
        np.testing.assert_array_equal(read_numbers(column, ","), one_by_one)


@given(st.lists(st.floats(width=32, allow_nan=False)))
def test_a_single_is_widened_to_the_number_that_it_prints_as(singles):
    singles = np.array(singles, dtype=np.float32)
    assert as_written(singles).tolist() == [float(str(one)) for one in singles]


@given(
    st.lists(st.floats() | st.sampled_from([None, True, 1, "8 bytes!", np.float64(2)]), max_size=3)
)
def test_a_long_column_becomes_floats_only_if_that_loses_nothing(odd):
    cells = [0.5] * 100 + odd + [1.5]
    plain = all(cell is None or type(cell) is float for cell in odd)
    np.testing.assert_equal(
        as_array(cells).tolist(), np.array(cells, float).tolist() if plain else cells
    )
    assert (as_array(cells).dtype == float) == plain
