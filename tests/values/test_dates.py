import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.datetime import to_excel

from creditcell.values.cells import AMBIGUOUS, UNREADABLE
from creditcell.values.dates import read_date

days = st.dates(dt.date(1930, 1, 1), dt.date(2029, 12, 31))
PLAIN = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y%m%d",
    "%d %b %Y",
    "%B %d, %Y",
    "%d-%b-%y",
    "%Y-%m-%dT08:30:00Z",
]


@settings(max_examples=500)
@given(days, st.sampled_from(PLAIN))
def test_spellings_that_have_one_reading(day, spelling):
    assert read_date(day.strftime(spelling)) == read_date(day) == to_excel(day)
    assert read_date(float(f"{day:%Y%m%d}")) == to_excel(day)


@settings(max_examples=500)
@given(days, st.sampled_from("/.-"), st.sampled_from(["%y", "%Y", "%Y 5:00 PM"]), st.booleans())
def test_the_order_of_day_and_month_is_never_guessed(day, mark, year, day_first):
    text = day.strftime(mark.join(["%d", "%m", year] if day_first else ["%m", "%d", year]))
    assert read_date(text, day_first) == to_excel(day)
    in_doubt = day.day <= 12 and day.day != day.month
    assert read_date(text) == (AMBIGUOUS if in_doubt else to_excel(day))


@pytest.mark.parametrize("text", ["31/02/2024", "soon", "13/13/2024", "-5", "²/²/2024", "#REF!"])
def test_what_is_no_date(text):
    assert read_date(text) == UNREADABLE


@settings(max_examples=2000)
@given(st.text("0123/-. :marjun²", max_size=14))
def test_any_text_gives_a_whole_day_or_none(text):
    day = read_date(text, True)
    assert day != day or day == UNREADABLE or (day == int(day) and day < 2_958_466)
