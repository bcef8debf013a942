import datetime as dt

import numpy as np
import pytest

from creditcell.table import Table
from creditcell.validation.groupings import column_named, periods_of, segments_of


def grouped(by, cells):
    grouping = by(column_named(Table(("x",), [cells]), "x")).of_rows(np.ones(len(cells), bool))
    return list(grouping.labels), grouping.places.tolist()


@pytest.mark.parametrize(
    "cells",
    [
        [dt.date(2025, 1, 13), dt.date(2024, 12, 31)],
        ["13/01/2025", "31/12/2024"],
        ["Jan-2025", "Dec-2024"],
        ["2025-01", "2024-12"],
        [202501, 202412],
        [20250113, 20241231],
        [45670, 45657],
    ],
)
def test_months_however_they_are_written(cells):
    assert grouped(periods_of, [*cells, None]) == (["2024-12", "2025-01", "blank"], [1, 0, 2])


@pytest.mark.parametrize(
    "labels", [["2019", "2020"], ["jan", "feb", "apr"], ["Q4 2024", "Q1 2025"], ["M2", "M10"]]
)
def test_named_periods_come_in_the_order_of_time(labels):
    assert grouped(periods_of, labels[::-1])[0] == labels


@pytest.mark.parametrize(("years", "first"), [(2, "2001-01"), (6, "2001 Q1"), (20, "2001")])
def test_a_longer_span_has_longer_periods(years, first):
    days = [dt.date(2001 + month // 12, month % 12 + 1, 5) for month in range(12 * years)]
    assert grouped(periods_of, days)[0][0] == first


def test_an_empty_column_is_one_blank_group():
    assert (
        grouped(periods_of, [None] * 2) == grouped(segments_of, [None] * 2) == (["blank"], [0, 0])
    )


def test_amounts_fall_into_five_bands_and_rare_categories_into_one():
    labels, places = grouped(segments_of, list(range(1000)))
    assert (labels[1], np.bincount(places).tolist()) == ("200 to under 400", [200] * 5)
    labels, places = grouped(segments_of, [f"town {number}" for number in range(100)])
    assert (len(labels), labels[-1], places.count(20)) == (21, "all others", 80)
