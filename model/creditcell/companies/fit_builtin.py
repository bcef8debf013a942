"""Fits the built-in company model, tests it on later years, and writes company.json.

    python -m creditcell.companies.fit_builtin american_bankruptcy.csv.gz [KIND]...

The inputs were chosen by cross-validation on the years up to 2011. Given kinds, it compares them
and writes nothing.
"""

import datetime as dt
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec import structs

from creditcell.arrays import Floats, Mask
from creditcell.companies.accounts import Accounts
from creditcell.companies.builtin import NAME, PATH
from creditcell.companies.features import feature_columns, table_of_columns
from creditcell.companies.frames import sheets_of
from creditcell.companies.items import NEEDED
from creditcell.companies.ratios import Figures
from creditcell.companies.reading import read_accounts
from creditcell.companies.training import COMPANY, settings_for
from creditcell.development import Quality
from creditcell.model import Model
from creditcell.results import Results
from creditcell.training.train import train_table
from creditcell.validation.ranking import auc_and_error, auc_interval

TARGET = "default"
FIRST_YEAR, LAST_YEAR = 2003, 2011
"""The data records few of the failures before 2003: 37 in four years, against 351 in nine."""
KIND, FOLDS, REPEATS = "boosting", 4, 3

INPUTS = (
    "Liabilities to assets",
    "Long-term liabilities to assets",
    "Opening long-term debt to assets",
    "Equity ratio projected on earnings",
    "Equity ratio projected on trend",
    "Share of equity lost",
    "Retained earnings to assets",
    "Current ratio",
    "Quick ratio",
    "Liquid assets to assets",
    "Liquid assets plus EBITDA to current liabilities",
    "Liquid assets plus cash earnings to liabilities",
    "Receivables to liabilities",
    "EBIT to liabilities",
    "Gross margin",
    "Return on assets",
    "Net income to current assets",
    "Revenue growth",
    "Change in return on assets",
    "Rise in equity to assets",
    "Trend in EBIT to assets",
    "Trend in liabilities to assets",
    "Trend in current liabilities to assets",
    "Quick assets to their four-year peak",
    "Asset turnover",
    "Inventory to assets",
    "Receivables to assets",
    "Current assets to assets",
    "Depreciation to assets",
    "Capital raised to assets",
)
REMARKS = (
    "Data: the American Companies Bankruptcy data set of Lombardo, Pellegrino and others, 2022 "
    "(CC BY 4.0).",
    "It holds US listed companies only. Private, small and foreign companies fail at other rates: "
    "move the level to your own default rate.",
    "The outcome is bankruptcy, which is rarer than a missed payment.",
    "NOWC is not an input, since the data has no lines for cash, payables or accruals. It enters "
    "through the rules, as judgement.",
    "It does not suit banks or insurers, whose balance sheets have no current assets.",
)


def read_panel(path: Path) -> Accounts:
    return read_accounts(sheets_of(pd.read_csv(path)), dt.date.max, others=[TARGET])


def one_year(accounts: Accounts) -> Accounts:
    """The same accounts, as if each year came alone."""
    return replace(accounts, company=np.arange(len(accounts)))


def needed_lines(accounts: Accounts) -> Accounts:
    amounts = {k: v if k in NEEDED else v * np.nan for k, v in accounts.amounts.items()}
    return replace(accounts, amounts=amounts)


def early_years(accounts: Accounts) -> Mask:
    early: Mask = accounts.sound & (accounts.year >= FIRST_YEAR) & (accounts.year <= LAST_YEAR)
    return early


def early_auc(accounts: Accounts, kind: str) -> float:
    """By cross-validation over companies, within the years that the model is fitted to."""
    early, bad, aucs = early_years(accounts), accounts.others[TARGET].astype(float), []
    for seed in range(REPEATS):
        folds = np.random.default_rng(seed).integers(FOLDS, size=accounts.company.max() + 1)
        for held in (early & (folds[accounts.company] == fold) for fold in range(FOLDS)):
            pds = pds_of(fit(accounts, early & ~held, kind), accounts)[held]
            aucs.append(quality(pds, bad[held]).auc)
    return float(np.mean(aucs))


def fit(accounts: Accounts, early: Mask, kind: str) -> Model:
    """A tenth of the rows are repeated without their history, and another without optional lines.

    The model so learns to do without them.
    """
    tenth = np.arange(len(accounts)) % 10
    views = accounts, one_year(accounts), needed_lines(accounts)
    rows = early, early & (tenth == 0), early & (tenth == 1)
    bad = accounts.others[TARGET].astype(float)
    parts = [
        feature_columns(Figures(view), INPUTS) | {TARGET: bad, COMPANY: accounts.company * 1.0}
        for view in views
    ]
    columns = {
        name: np.concatenate([part[name][some] for part, some in zip(parts, rows)])
        for name in parts[0]
    }
    settings = settings_for(
        INPUTS,
        name=NAME,
        kind=kind,
        borrower=COMPANY,
        folds=0,
        definition="filing for bankruptcy under Chapter 7 or Chapter 11",
        horizon="one year",
    )
    return train_table(table_of_columns(columns), TARGET, settings)


def with_card(model: Model, accounts: Accounts) -> Model:
    early, bad = early_years(accounts), accounts.others[TARGET].astype(float)
    development = structs.replace(
        model.development,
        rows=int(early.sum()),
        defaults=int(bad[early].sum()),
        quality=quality(*later_years(model, accounts)),
        left_out=(),
        remarks=REMARKS,
        settings=(),
    )
    return structs.replace(model, development=development)


def pds_of(model: Model, accounts: Accounts) -> Floats:
    """So that a test drops no row, one that gets no PD counts as an average company."""
    features = feature_columns(Figures(accounts), model.input_names)
    pds = Results(model, table_of_columns(features)).pd
    return np.where(np.isnan(pds), model.calibration.sample_rate, pds)


def later_years(model: Model, accounts: Accounts) -> tuple[Floats, Floats]:
    """The PD and the outcome of every company-year that the fit did not reach."""
    later = accounts.year > LAST_YEAR
    return pds_of(model, accounts)[later], accounts.others[TARGET].astype(float)[later]


def quality(pds: Floats, bad: Floats) -> Quality:
    auc, error = auc_and_error(pds, bad, np.ones(len(bad)))
    log_loss = -np.log(np.where(bad, pds, 1 - pds)).mean()
    figures = (round(float(one), 6) for one in (auc, *auc_interval(auc, error), log_loss))
    method = f"testing on {len(bad):,} company-years after {LAST_YEAR}"
    return Quality(*figures, folds=1, method=method)  # type: ignore[misc, arg-type]


def report(model: Model, accounts: Accounts) -> str:
    views = {
        "All lines, up to four years": accounts,
        "One year alone": one_year(accounts),
        "The needed lines alone": needed_lines(accounts),
    }
    lines = []
    for name, view in views.items():
        pds, bad = later_years(model, view)
        lines.append(f"{name}: AUC {quality(pds, bad).auc:.4f}, mean PD {pds.mean():.3%}")
    pds, bad = later_years(model, accounts)
    bands = pd.cut(pds, [0, 0.001, 0.003, 0.01, 0.03, 0.1, 1])
    table = pd.DataFrame({"expected": pds, "failed": bad, "rows": 1, "PD": bands})
    sums = table.groupby("PD", observed=True).sum()
    return "\n".join([*lines, f"Failure rate {bad.mean():.3%}", sums.round(1).to_string()])


def main(data: str, *kinds: str) -> None:
    panel = read_panel(Path(data))
    for kind in kinds:
        later = quality(*later_years(fit(panel, early_years(panel), kind), panel))
        print(f"{kind}: AUC {early_auc(panel, kind):.4f} up to {LAST_YEAR}, {later.auc:.4f} after")
    if not kinds:
        fitted = with_card(fit(panel, early_years(panel), KIND), panel)
        fitted.save(PATH)
        print(fitted.summary(), report(fitted, panel), f"Wrote {PATH}", sep="\n\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
