"""How often the validation lights are right, on public data: python benchmarks/lights.py

Each set is split at random, 70% to train a scorecard and 30% to validate it. The model is then
validated as it is, and with each of three faults put in.
"""

from collections import Counter

import numpy as np
import pandas as pd
from msgspec.structs import replace
from timing import DATA

import creditcell
from creditcell import Light
from creditcell.validation.calibration import shift_to

SETS = ("german", "hmeq", "heloc", "polish_5year", "taiwan_cards", "gmsc")
SPLITS = 10


def halved(model, rows):
    """The model with its log-odds lowered until the mean PD is half of what it was."""
    pds = model.predict_pd(rows)
    pds = pds[np.isfinite(pds)]
    shift = shift_to(pds.mean() / 2, pds, np.ones(len(pds)))
    odds = np.exp(shift) * model.calibration.sample_rate / (1 - model.calibration.sample_rate)
    return replace(model, calibration=replace(model.calibration, true_rate=odds / (1 + odds)))


def shifted(model, rows):
    """The rows with the strongest numeric input raised by its interquartile range, or by 1."""
    name = next(one.name for one in model.inputs if not one.categories)
    low, high = rows[name].quantile([0.25, 0.75])
    return rows.assign(**{name: rows[name] + (high - low or 1)})


def trial(frame, seed):
    rows = frame.sample(frac=0.3, random_state=seed)
    model = creditcell.train(frame.drop(rows.index), "default")
    scrambled = rows.assign(default=np.random.default_rng(seed).permutation(rows["default"]))
    yield f"Sound: {creditcell.validate(rows, model).light.word.lower()}"
    for fault, check, result in (
        ("Halved PDs", "PD level", creditcell.validate(rows, halved(model, rows))),
        ("Shifted input", "Input stability", creditcell.validate(shifted(model, rows), model)),
        ("Scrambled score", "Ranking", creditcell.validate(scrambled, model)),
    ):
        if result.lights[check] == Light.RED:
            yield f"{fault}: red"


if __name__ == "__main__":
    columns = [f"Sound: {light}" for light in ("green", "amber", "red")]
    columns += [f"{fault}: red" for fault in ("Halved PDs", "Shifted input", "Scrambled score")]
    print(f"| Data | {' | '.join(columns)} |\n" + "|---" * 7 + "|")
    for name in SETS:
        frame = pd.read_csv(DATA / "sets" / f"{name}.csv.gz")
        counts = Counter(result for seed in range(SPLITS) for result in trial(frame, seed))
        print(f"| {name} | {' | '.join(str(counts[column]) for column in columns)} |", flush=True)
