"""Cross-validated AUC, log loss and CPU time of a fit, on the folds that the peers use.

    python benchmarks/accuracy.py [--kinds scorecard,ensemble] [--sets hmeq] [--peers catboost]

Every test row counts; one that cannot be scored takes the base rate. The peers need PEER_PYTHON.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from timing import DATA, PEER_PYTHON, PEERS

import creditcell

SETS = "german,hmeq,heloc,polish_5year,taiwan_cards,gmsc"
OTHER_SETS = "american_bankruptcy,lending_club,pakdd2010,bank_marketing"
KNOWN_AFTERWARDS = ["duration", "ever_failed"]


def read(name):
    """The other sets are dirty, so every contestant gets only the columns that training allows."""
    table = pd.read_csv(DATA / "sets" / f"{name}.csv.gz", low_memory=False)
    if name not in OTHER_SETS.split(","):
        return table
    table = table.drop(columns=KNOWN_AFTERWARDS, errors="ignore")
    left_out = creditcell.train(table, "default", folds=0).development.left_out
    return table.drop(columns=[one.column for one in left_out if one.cause != "weak"])


def cross_validate(table, kind, folds):
    outcomes, figures = table["default"].to_numpy(), []
    for fitted, held in StratifiedKFold(5, shuffle=True, random_state=0).split(table, outcomes):
        history = table.iloc[fitted]
        start = time.process_time()  # It covers every thread, and training starts no process.
        model = creditcell.train(history, "default", kind=kind, folds=folds)
        seconds = time.process_time() - start
        pds = np.nan_to_num(model.predict_pd(table.iloc[held]), nan=outcomes[fitted].mean())
        figures.append((roc_auc_score(outcomes[held], pds), log_loss(outcomes[held], pds), seconds))
    return np.mean(figures, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", default="scorecard,ensemble")
    parser.add_argument("--sets", default=SETS, help=f"there are also {OTHER_SETS}")
    parser.add_argument("--peers", help="such as optbinning,lightgbm,catboost")
    parser.add_argument("--folds", type=int, default=0, help="to time the quality figures too")
    options = parser.parse_args()
    tables = {name: read(name) for name in options.sets.split(",")}
    print("data\tkind\tauc\tlog_loss\tfit_cpu_s")
    for kind in options.kinds.split(","):
        rows = []
        for name, table in tables.items():
            rows.append(cross_validate(table, kind, options.folds))
            print("{}\t{}\t{:.4f}\t{:.4f}\t{:.2f}".format(name, kind, *rows[-1]), flush=True)
        auc, loss, seconds = np.mean(rows, axis=0)
        print(f"all\t{kind}\t{auc:.4f}\t{loss:.4f}\t{seconds * len(rows):.2f}", flush=True)
    if options.peers:
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{name}.csv") for name in tables]
            for path, table in zip(paths, tables.values()):
                table.to_csv(path, index=False)
            command = PEER_PYTHON, PEERS / "accuracy.py", *paths, "--peers", options.peers
            subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
