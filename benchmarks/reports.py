"""Validation, monitoring and development reports, and CREDIT_AUC and CREDIT_PSI."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score
from timing import DATA, PEER_PYTHON, Timing, best_of, command, report

import creditcell
from creditcell_addin.reports import write_report
from creditcell_addin.reports.cell_statistics import auc_of, psi_of

_OPTBINNING = """
import sys, time
import pandas as pd
from optbinning import BinningProcess, Scorecard
from optbinning.scorecard import ScorecardMonitoring
from sklearn.linear_model import LogisticRegression

before, now = (pd.read_csv(path).drop(columns=["id", "age"]) for path in sys.argv[1:])
then, later = before.pop("default"), now.pop("default")
card = Scorecard(BinningProcess(list(before)), LogisticRegression()).fit(before, then)
seconds = []
for _ in range(3):
    start = time.perf_counter()
    ScorecardMonitoring(card, psi_method="quantile", psi_n_bins=10).fit(now, later, before, then)
    seconds.append(time.perf_counter() - start)
print(min(seconds))
"""


def measure(quick: bool) -> Iterator[Timing]:
    loans, times = pd.read_csv(DATA / "sets" / "gmsc.csv.gz"), 1 if quick else 3
    before = loans.sample(10_000 if quick else 50_000, random_state=0)
    model = creditcell.train(before, "default", folds=2)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        past, new, saved, out = (folder / n for n in ("past.csv", "new.csv", "m.json", "r.xlsx"))
        before.to_csv(past, index=False)
        model.save(saved)
        for rows in (loans.tail(2000), loans):
            rows.to_csv(new, index=False)
            for verb in ("validate", "monitor"):
                seconds, _ = command(verb, new, "--model", saved, "-o", out, times=times)
                yield Timing("Command", f"{verb} {len(rows):,} CSV rows", seconds)
        if not quick:
            book = folder / "new.xlsx"
            loans.to_excel(book, index=False, engine="xlsxwriter")
            seconds, _ = command("validate", book, "--model", saved, "-o", out)
            yield Timing("Command", "validate 150,000 workbook rows", seconds)
            seconds, _ = command("train", past, "--target", "default", "--report", out)
            yield Timing("Command", "train --report on 50,000 rows", seconds)
        peer = None
        if PEER_PYTHON and not quick:
            peer = float(subprocess.check_output([PEER_PYTHON, "-c", _OPTBINNING, past, new]))
        seconds = best_of(3, lambda: creditcell.validate(loans, model).summary())
        rival = "optbinning's ScorecardMonitoring" if peer else ""
        yield Timing("Python", "validate 150,000 rows", seconds, rival, peer)
        result = creditcell.validate(loans, model)
        yield Timing(
            "Python", "write its report", best_of(times, lambda: write_report(result, out))
        )

    pds, bad = model.predict_pd(loans).tolist(), (loans["default"] * 1.0).tolist()
    yield Timing(
        "Cell function",
        "CREDIT_AUC of 150,000 cells, Python's part",
        best_of(3, lambda: auc_of(pds, bad, str, str)),
        "scikit-learn's roc_auc_score",
        best_of(3, lambda: roc_auc_score(bad, pds)),
    )
    seconds = best_of(3, lambda: psi_of(pds[::2], pds[1::2], str, str))
    yield Timing("Cell function", "CREDIT_PSI of 150,000 cells, Python's part", seconds)


if __name__ == "__main__":
    report(measure(quick=False))
