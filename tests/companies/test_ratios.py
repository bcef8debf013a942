import numpy as np
import pytest

import creditcell
from creditcell.companies.frames import sheets_of
from creditcell.companies.ratios import MEASURES, Figures, zone
from creditcell.companies.reading import read_accounts
from creditcell.companies.tables import measure_rows


def measures(rows):
    return {one.key: one for one in measure_rows(Figures(read_accounts(sheets_of(rows))))}


def test_worked_nowc():
    assert creditcell.nowc(100_000, 20_000, 500_000, 300_000, 100_000) == 220_000


def test_every_measure_against_arithmetic(statements):
    expected = {
        "Operating liabilities": 220,
        "NOWC": 230,
        "NOWC cover": 230 / 220,
        "Net working capital": 200,
        "Free cash flow (from NOWC)": 100 * 0.75 + 40 - 65 - (230 - 220),
        "Free cash flow (as reported)": 30,
        "Tangible net worth": 350,
        "Current ratio": 5 / 3,
        "Quick ratio": 350 / 300,
        "Cash ratio": 1 / 3,
        "Liabilities to assets": 0.6,
        "Liabilities to equity": 1.5,
        "Liabilities to tangible net worth": 600 / 350,
        "Debt to equity": 0.8,
        "Debt to EBITDA": 320 / 140,
        "Interest cover": 5,
        "EBITDA interest cover": 7,
        "Cash flow to debt": 95 / 320,
        "EBIT to liabilities": 1 / 6,
        "Revenue growth": 50 / 1150,
        "Gross margin": 0.3,
        "EBITDA margin": 140 / 1200,
        "Operating margin": 1 / 12,
        "Net margin": 0.05,
        "EBIT to assets": 0.1,
        "Return on assets": 0.06,
        "Return on equity": 0.15,
        "Asset turnover": 1.2,
        "Receivable days": 365 / 6,
        "Inventory days": 365 * 150 / 840,
        "Payable days": 365 * 160 / 840,
        "Cash cycle days": 365 / 6 - 365 * 10 / 840,
        "Altman Z": 2.58,
        "Altman Z'": 2.05875,
        "Altman Z''": 3.173,
    }
    latest = creditcell.company_ratios(statements()).loc[2025].drop("Note")
    assert latest.to_dict() == pytest.approx(expected)


def test_altman_zones():
    assert [zone("z", value) for value in (1.8, 1.81, 2.99, 3.0)] == [
        *("distress zone", "grey zone", "grey zone", "safe zone")
    ]


def test_a_blank_has_its_reason(statements):
    found = measures(statements({"Accruals": None, "Inventory": None}))
    assert np.isnan(found["nowc_cover"].values).all()
    assert found["nowc_cover"].note == "Blank: no inventory or accrued expenses"
    assert found["current_ratio"].note == ""


def test_nil_and_negative_bases_never_flatter(statements):
    broke = {"Total liabilities": 1100, "Shareholders' equity": -100, "Net income": -50}
    found = measures(statements(broke | {"Sales": 0, "Interest expense": 0}))
    assert not any(np.isinf(one.values).any() for one in found.values())
    for key in ("return_on_equity", "debt_to_equity", "net_margin", "interest_cover"):
        assert np.isnan(found[key].values[-1])
        assert found[key].note.endswith("of nil or less")
    assert all(found[key].note for key in MEASURES if np.isnan(found[key].values[-1]))


def test_trends_move_with_a_window_of_four_years(statements):
    rows = [[row[0], *row[1:2], *row[1:]] for row in statements()]
    rows[0][1], rows[18][1] = 2021, -500
    trends = creditcell.company_features(rows)["Trend in EBIT to assets"]
    assert trends[2025] == pytest.approx((0.1 - 80 / 850) / 3)
    assert trends[2024] == pytest.approx((95 / 960 + 500 / 850) / 3)


def test_no_trend_crosses_a_gap(statements):
    rows = [row[:3] + row[4:] for row in statements()]
    found = measures(rows)
    assert np.isnan(found["revenue_growth"].values[-1])
    assert {one.trend for one in found.values()} == {""}
    notes = creditcell.assess_company(rows, as_of="2026-06-30").notes
    assert notes == ("Trends start in 2025. A year is missing before it.",)
