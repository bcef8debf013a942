"""Rating one company, and the whole american_bankruptcy panel."""

import tempfile
import warnings
from pathlib import Path

import pandas as pd
from timing import DATA, Timing, best_of, command, report

import creditcell
from creditcell_addin.companies.fill_in import write_fill_in

PANEL = DATA / "sets" / "american_bankruptcy.csv.gz"
TESLA = DATA / "workbooks" / "tesla_statements_ratios.xlsx"
AS_OF = "2026-12-31"


def measure(quick):
    times = 1 if quick else 3
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", creditcell.CreditcellWarning)

        def rate(work, source, suffix):
            output = Path(folder, "rated" + suffix)
            seconds, peak = command("company", source, "--as-of", AS_OF, "-o", output, times=times)
            return Timing("creditcell company", work, seconds, megabytes=peak)

        write_fill_in(form := Path(folder, "company.xlsx"))
        rows = pd.read_excel(form, header=None, engine="calamine")
        seconds = best_of(5, lambda: creditcell.assess_company(rows, as_of=AS_OF))
        yield Timing("Python", "Assess one company", seconds)
        yield rate("One company's memo", form, ".xlsx")
        if not PANEL.exists():
            return
        yield rate("A memo in Tesla's ten-sheet workbook", TESLA, ".xlsx")
        panel = pd.read_csv(PANEL)
        work = f"Assess {len(panel):,} company-years"
        seconds = best_of(times, lambda: creditcell.assess_portfolio(panel, as_of=AS_OF))
        yield Timing("Python", work, seconds)
        yield rate(f"{work}, CSV to CSV", PANEL, ".csv")
        if not quick:
            yield rate(f"{work}, CSV to a workbook with the data", PANEL, ".xlsx")


if __name__ == "__main__":
    report(measure(quick=False))
