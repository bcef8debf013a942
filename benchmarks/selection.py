"""Selection on a synthetic bureau extract: 25 informative columns among thousands.

python benchmarks/selection.py [ROWS COLUMNS [KIND]]
"""

import resource
import sys
import time

import numpy as np
import pandas as pd
from scipy.special import expit
from timing import Timing, report

import creditcell

INFORMATIVE = 25
SHAPES = (lambda z: z, lambda z: -z, np.abs, lambda z: z > 1, lambda z: z.clip(0), np.tanh)


def extract(rows, columns, seed=0):
    """Amounts, counts and ratios, some with blanks. 100 are noisy echoes of informative ones."""
    random = np.random.default_rng(seed)
    cells, log_odds = np.empty((columns, rows)), np.full(rows, -3.0)
    places, sources = random.permutation(columns), []
    for number, place in enumerate(places):
        z = random.standard_normal(rows)
        if number < INFORMATIVE:
            effect = SHAPES[number % len(SHAPES)](z) * 1.0
            size = 0.08 + 0.3 * number / INFORMATIVE
            log_odds += size * (effect - effect.mean()) / effect.std()
            sources.append(z)
        elif number < 5 * INFORMATIVE:
            z = 0.7 * sources[number % INFORMATIVE] + 0.51**0.5 * z
        cells[place] = (np.exp(8 + z).round(), np.floor(np.exp(1 + z / 2)), expit(z))[place % 3]
        if place % 4 == 0:
            cells[place, random.random(rows) < 0.1] = np.nan
    frame = pd.DataFrame(cells.T, copy=False).add_prefix("v")
    frame["default"] = (random.random(rows) < expit(log_odds)) * 1
    return frame, {f"v{place}" for place in places[:INFORMATIVE]}


def selected(rows, columns, kind="scorecard"):
    frame, informative = extract(rows, columns)
    start, cpu = time.perf_counter(), time.process_time()
    model = creditcell.train(frame, "default", kind=kind, max_inputs=40)
    seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    found = len(informative.intersection(model.input_names))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    work = (
        f"{kind} and 5 folds from {rows:,} rows by {columns:,} columns: "
        f"{len(model.inputs)} inputs, with {found} of the {INFORMATIVE}, in {cpu:.0f} s of CPU"
    )
    return Timing(
        "Python", work, seconds, megabytes=peak / (1e6 if sys.platform == "darwin" else 1e3)
    )


def measure(quick):
    yield selected(10_000, 200, "svm") if quick else selected(200_000, 3000)


if __name__ == "__main__":
    rows, columns, *kind = sys.argv[1:] or ("200000", "3000")
    report([selected(int(rows), int(columns), *kind)])
