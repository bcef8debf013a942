"""Real statements. Expected figures are worked out here from the sheets' line items."""

import numpy as np
import openpyxl
import pytest
from sklearn.metrics import roc_auc_score

from creditcell.companies import fit_builtin
from creditcell.companies.builtin import company_model


@pytest.fixture
def rate(cli, shared, tmp_path):
    def run(name, *corrections):
        options = [word for one in corrections for word in ("--map", one)]
        source, output = shared / "workbooks" / f"{name}.xlsx", tmp_path / "rated.xlsx"
        status, printed = cli("company", source, "--as-of", "2025-09-30", "-o", output, *options)
        rows = list(openpyxl.load_workbook(output, read_only=True)["Company ratios"].values)
        latest = rows[3].index("Trend") - 1
        return status, printed, {row[0]: row[latest] for row in rows[4:]}

    return run


def z_general(working_capital, retained, ebit, equity, assets, liabilities):
    parts = 6.56 * working_capital + 3.26 * retained + 6.72 * ebit
    return pytest.approx(parts / assets + 1.05 * equity / liabilities)


def test_tesla_is_rated_unaided(rate):
    status, _, latest = rate("tesla_statements_ratios")
    assert status == 0
    assert latest["NOWC"] == 16139 + 4418 + 12017 - 12474 - 10723
    assert latest["Tangible net worth"] == 72913 - 150 - 244
    assert latest["Free cash flow (as reported)"] == 14923 - 11339
    assert latest["Altman Z''"] == z_general(58360 - 28821, 35209, 7076, 72913, 122070, 48390)


def test_a_cost_of_sales_that_contradicts_gross_profit(rate):
    status, printed, _ = rate("tata_motors_ratios")
    assert status == 3
    assert "gross profit (141,769) is not revenue (345,967) less cost of sales (314,151)" in printed
    assert "payables, accrued expenses, retained earnings" in printed
    status, printed, latest = rate("tata_motors_ratios", "Cost of sales=none")
    assert (status, "Provisional rating" in printed) == (0, True)
    assert latest["Current ratio"] == pytest.approx(151528.47 / 155027.33)
    assert latest["Liabilities to assets"] == pytest.approx(1 - 45319.33 / 334674)


def test_a_model_with_no_current_liabilities_and_two_net_profits(rate):
    status, printed, _ = rate("full_model_with_altman")
    assert status == 3
    assert "No amount was found for current liabilities in 2025" in printed
    assert '(Historical FS!B31) or "Net profit" (Data Sheet!A30)' in printed
    supplied = "Current liabilities=2025: 150000", "Net income=[Data Sheet!Net profit]"
    reserves = "Retained earnings=[Historical FS!Reserves]"
    status, _, latest = rate("full_model_with_altman", *supplied, reserves)
    assert (status, latest["Net income"]) == (0, 27830)
    equity, liabilities = 736 + 115408, 71540 + 189289
    assert latest["Altman Z''"] == z_general(
        101351 - 150000, 115408, 60888 - 23256, equity, 376973, liabilities
    )


def test_pasted_text_with_typos(rate):
    status, printed, _ = rate("altman_z_13_years")
    assert status == 3
    assert "No amount was found for current assets and current liabilities in 2024" in printed
    assert "it includes equity" in printed
    assert 'Table 1!C3 ("18,3 18")' in printed
    supplied = "Current assets=[Other Assets +]", "Current liabilities=[Other liabilities +]"
    status, _, latest = rate("altman_z_13_years", *supplied, "Retained earnings=[Reserves]")
    assert status == 0
    assert latest["Altman Z''"] == z_general(
        41717 - 18367, 63427, 13018 - 2557, 240 + 63427, 85308, 3274 + 18367
    )


def test_the_built_in_model_on_the_years_after_its_fit(shared):
    panel = fit_builtin.read_panel(shared / "sets" / "american_bankruptcy.csv.gz")
    pds, bad = fit_builtin.later_years(company_model(), panel)
    auc = roc_auc_score(bad, pds)
    assert len(bad) == np.count_nonzero(panel.year >= 2012) == 22_371
    assert auc >= 0.880
    assert company_model().development.quality.auc == pytest.approx(auc, abs=1e-6)
    assert 0.75 < pds.mean() / bad.mean() < 1.33
