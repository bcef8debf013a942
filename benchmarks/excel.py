"""Cell functions, timed inside the Python process through xlwings' real `call_udf`.

The peer is the usual do-it-yourself function: a scikit-learn pipeline behind xlwings' DataFrame
converter. Excel's own time, and that of COM, are not included: there is no Excel here.
"""

import json
import runpy
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import Timing, best_of, process, report

SERVER = "creditcell_addin.excel.server"
FAKE_WINDOWS = Path(__file__).resolve().parents[1] / "tests" / "fake_excel" / "windows.py"
PEER = "scikit-learn in a plain xlwings function"

PEER_MODULE = """
from pathlib import Path
import joblib, pandas, xlwings

pipeline = joblib.load(Path(__file__).with_name("peer.joblib"))

@xlwings.func
@xlwings.arg("frame", pandas.DataFrame, index=False)
@xlwings.ret(transpose=True)
def PEER_PD(frame):
    return pipeline.predict_proba(frame)[:, 1]
"""


def call_udf():
    return runpy.run_path(str(FAKE_WINDOWS))["xlwings_for_windows"]().udfs.call_udf


def loans(count, seed):
    """Twenty columns of synthetic loans, with blanks and two of text, and the outcome."""
    import numpy as np

    from creditcell_addin.demo.borrowers import past_loans

    frame = past_loans(count, seed)
    draw = np.random.default_rng(seed)
    for number in range(20 - len(frame.columns) + 1):
        frame[f"ratio_{number}"] = (draw.normal(size=count) + 0.4 * frame["default"]).round(2)
    return frame.drop(columns="default"), frame["default"]


def as_sent(frame):
    """The header and the rows, as COM delivers them."""
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("number"), float))
    cells = frame.astype(object).where(frame.notna(), None)
    return (tuple(frame.columns), *cells.itertuples(index=False, name=None))


def prepare(folder):
    import joblib
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    import creditcell

    frame, outcome = loans(20_000, 1)
    model = creditcell.train(frame.assign(default=outcome), "default", folds=0)
    model.save(folder / "loans.json")
    numbers = [name for name in model.input_names if frame[name].dtype.kind in "fi"]
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numbers),
        (OneHotEncoder(), [name for name in model.input_names if name not in numbers]),
    )
    pipeline = make_pipeline(columns, LogisticRegression()).fit(frame, outcome)
    joblib.dump(pipeline, folder / "peer.joblib")
    (folder / "peer_udf.py").write_text(PEER_MODULE)
    (folder / "row.json").write_text(json.dumps(as_sent(frame[:1])))
    return model


def context(folder, model):
    """What the add-in's VBA sends after the arguments: the workbook, its model and its policy."""
    policy = tuple((grade.name, grade.pd_up_to, "Approve") for grade in model.scale.grades)
    places = ("Loans", 2, 1), ("Loans", 1, 1), None, None
    named = ("loans.json", ("Policy", 1, 2)), (policy, ("Policy", 4, 1))
    return str(folder / "book.xlsx"), *named, places


def first_call(folder, ours):
    """All that a new process does before the first cell has its answer."""
    from creditcell_addin.excel.launch import without_converters

    sys.path.append(str(folder))
    rows = json.loads((folder / "row.json").read_text())
    if ours:
        with without_converters():
            call = call_udf()
        [_, [pd]] = call(SERVER, "CREDIT_PD", (rows, None, str(folder / "loans.json")))
        assert 0 < pd < 1
    else:
        call_udf()("peer_udf", "PEER_PD", (rows,))


def measure(quick: bool) -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = prepare(folder)
        sys.path.append(name)
        call = call_udf()
        *workbook, places = context(folder, model)
        count = 20_000 if quick else 100_000
        table = as_sent(loans(count, 2)[0])

        def ours(function, *given):
            size = 4 if function == "CREDIT_RESULTS" else 3
            known = *workbook, (*places[: len(given)], None, None, None)[:size]
            sent = (*given, *[None] * (size - len(given)), known)
            answer = call(SERVER, function, sent)
            assert 0 < answer[-1][0] < 1, answer

        def peer(rows):
            call("peer_udf", "PEER_PD", (rows,))

        each = range(1, 201)
        theirs = best_of(3, lambda: [peer((table[0], table[n])) for n in each[:20]]) / 20
        for function in ("CREDIT_PD", "CREDIT_RESULTS"):
            seconds = best_of(
                5, lambda f=function: [ours(f, table[n : n + 1], table[:1]) for n in each]
            )
            yield Timing(function, "one row, warm", seconds / len(each), PEER, theirs)
        for rows in (1000, count):
            theirs = best_of(2, lambda n=rows: peer(table[: n + 1]))
            for function in ("CREDIT_PD", "CREDIT_RESULTS"):
                seconds = best_of(3, lambda f=function, n=rows: ours(f, table[: n + 1]))
                yield Timing(function, f"{rows:,} rows by 20 columns", seconds, PEER, theirs)
        (seconds, _), (theirs, _) = (
            process(sys.executable, __file__, name, who) for who in ("ours", "peer")
        )
        yield Timing("CREDIT_PD", "first call, in a new process", seconds, PEER, theirs)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        first_call(Path(sys.argv[1]), sys.argv[2] == "ours")
    else:
        report(measure(quick=False))
