"""`creditcell score` on CSV and Parquet, as whole processes, beside pandas with optbinning.

The rows are drawn from the Taiwan credit cards, as in the peer's own script. The peer writes
PD, score and rating; creditcell writes four reasons and a note too.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from timing import DATA, PEER_PYTHON, PEERS, Timing, command, process, report

import creditcell

PEER = """
import sys
from pathlib import Path
import pandas as pd
sys.path.insert(0, sys.argv[1])
from batch import scored
source = Path(sys.argv[2])
if source.suffix == ".parquet":
    scored(source.parent, pd.read_parquet(source)).to_parquet(sys.argv[3])
else:  # Arrow reads and writes CSV several times as fast as pandas does.
    import pyarrow.csv
    book = scored(source.parent, pd.read_csv(source, engine="pyarrow"))
    pyarrow.csv.write_csv(pyarrow.Table.from_pandas(book, preserve_index=False), sys.argv[3])
"""


def prepare(folder: Path, *names: str) -> None:
    """Write the model, and for each name such as "1000.csv" a file of that many borrowers."""
    cards = pd.read_csv(DATA / "sets" / "taiwan_cards.csv.gz")
    cards = cards.drop(columns=["id", "sex", "age", "marriage"])
    schools = {1: "graduate", 2: "university", 3: "high school"}
    cards["education"] = cards["education"].map(schools).fillna("other")
    creditcell.train(cards, "default", folds=0).save(folder / "cards.json")
    inputs = pa.Table.from_pandas(cards.drop(columns="default"))
    for path in map(folder.joinpath, names):
        rows = int(path.stem)
        book = inputs.take(np.random.default_rng(0).integers(0, len(inputs), rows))
        numbers = pc.utf8_lpad(pa.array(np.arange(rows)).cast(pa.string()), 8, "0")
        book = book.add_column(0, "account", pc.binary_join_element_wise("AC", numbers, ""))
        if path.suffix == ".parquet":
            pq.write_table(book, path)
        else:
            book.to_pandas().to_csv(path, index=False)


def measure(quick: bool) -> Iterator[Timing]:
    names = ["100000.csv", "1000000.parquet"]
    if not quick:
        names = ["100.csv", "100000.csv", "1000000.csv", "100.parquet", "10000000.parquet"]
    times = 1 if quick else 3
    with TemporaryDirectory() as name:
        folder = Path(name)
        prepare(folder, *names)
        if PEER_PYTHON:
            subprocess.run([PEER_PYTHON, PEERS / "batch.py", "prepare", folder, "1"], check=True)
        for source in map(folder.joinpath, names):
            output = source.with_stem("scored")
            options = "--model", folder / "cards.json", "-o", output
            seconds, megabytes = command("score", source, *options, times=times)
            peer, theirs = "", None
            if PEER_PYTHON:
                theirs, peak = process(PEER_PYTHON, "-c", PEER, PEERS, source, output, times=times)
                peer = f"pandas, Arrow and optbinning ({peak:,.0f} MB)"
            kind = "CSV" if source.suffix == ".csv" else "Parquet"
            work = f"Score {int(source.stem):,} rows of {kind}"
            yield Timing("Command line", work, seconds, peer, theirs, megabytes)


if __name__ == "__main__":
    report(measure("--quick" in sys.argv))
