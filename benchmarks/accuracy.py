"""Cross-validated AUC, log loss and CPU time of a fit, on the folds that the peers use.

    python benchmarks/accuracy.py [--kinds scorecard,ensemble] [--sets hmeq] [--peers catboost]

Every test row counts; one that cannot be scored takes the base rate. The peers need PEER_PYTHON.
"""

import argparse
import subprocess
import time

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from timing import DATA, PEER_PYTHON, PEERS

import creditcell

SETS = "german,hmeq,heloc,polish_5year,taiwan_cards,gmsc"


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
    parser.add_argument("--sets", default=SETS)
    parser.add_argument("--peers", help="such as optbinning,lightgbm,catboost")
    parser.add_argument("--folds", type=int, default=0, help="to time the quality figures too")
    options = parser.parse_args()
    paths = {name: DATA / "sets" / f"{name}.csv.gz" for name in options.sets.split(",")}
    print("data\tkind\tauc\tlog_loss\tfit_cpu_s")
    for kind in options.kinds.split(","):
        rows = []
        for name, path in paths.items():
            rows.append(cross_validate(pd.read_csv(path, low_memory=False), kind, options.folds))
            print("{}\t{}\t{:.4f}\t{:.4f}\t{:.2f}".format(name, kind, *rows[-1]), flush=True)
        auc, loss, seconds = np.mean(rows, axis=0)
        print(f"all\t{kind}\t{auc:.4f}\t{loss:.4f}\t{seconds * len(rows):.2f}", flush=True)
    if options.peers:
        command = PEER_PYTHON, PEERS / "accuracy.py", *paths.values(), "--peers", options.peers
        subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
