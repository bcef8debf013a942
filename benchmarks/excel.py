"""Cell functions and buttons, timed inside the Python process through xlwings' real code.

The peer is the usual do-it-yourself function or macro: a scikit-learn pipeline behind xlwings'
DataFrame converter, which gives PDs alone. Excel's own time, and that of COM, are not included:
there is no Excel here. Each button's row counts its trips to Excel instead.
"""

import json
import runpy
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from timing import Timing, best_of, process, report

SERVER = "creditcell_addin.excel.server"
TESTS = Path(__file__).resolve().parents[1] / "tests"
PEER = "scikit-learn behind plain xlwings"

SLOWER_KINDS = ["boosting", "forest", "ensemble"]

PEER_MODULE = """
from pathlib import Path
import joblib, pandas, xlwings

pipeline = joblib.load(Path(__file__).with_name("peer.joblib"))

@xlwings.func
@xlwings.arg("frame", pandas.DataFrame, index=False)
@xlwings.ret(transpose=True)
def PEER_PD(frame):
    return pipeline.predict_proba(frame)[:, 1]

def peer_button(book):
    sheet = book.sheets["Loans"]
    frame = sheet.used_range.options(pandas.DataFrame, index=False).value
    sheet["U2"].options(transpose=True).value = pipeline.predict_proba(frame)[:, 1]
"""


def call_udf():
    return runpy.run_path(str(TESTS / "fake_excel" / "windows.py"))[
        "xlwings_for_windows"
    ]().udfs.call_udf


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


def measure_kinds(folder, table, kinds):
    import creditcell

    call, (frame, outcome) = call_udf(), loans(6000, 1)
    for kind in kinds:
        path = str(folder / f"{kind}.json")
        creditcell.train(frame.assign(default=outcome), "default", kind=kind, folds=0).save(path)
        rows = [(table[n : n + 1], table[:1], path) for n in range(1, 201)]
        seconds = best_of(5, lambda rows=rows: [call(SERVER, "CREDIT_PD", one) for one in rows])
        yield Timing("CREDIT_PD", f"{kind}, one row, warm", seconds / len(rows))
        seconds = best_of(2, lambda path=path: call(SERVER, "CREDIT_PD", (table, None, path)))
        yield Timing("CREDIT_PD", f"{kind}, {len(table) - 1:,} rows by 20 columns", seconds)


class BigSheet:
    """Stands in for the sheet Loans, since the tests' Excel is too slow for so many cells."""

    def __init__(self, rows):
        self.rows, self.seconds, self.cells_written = rows, 0.0, 0

    def invoke(self, real, com, operation, name, *given):
        start = time.perf_counter()
        try:
            target = com.target
            on_loans = type(target).__name__ == "Range" and target.sheet.name == "Loans"
            is_block = on_loans and name in ("Value", "Formula") and target.first.bottom > 1
            is_format = name == "Run" and given[0][0].endswith(("Format", "CopyLook"))
            if not (is_block or is_format):
                return real(com, operation, name, *given)
            com.log.append(name)
            if is_block:
                return self._block(target.first, operation)
            return None
        finally:
            self.seconds += time.perf_counter() - start

    def _block(self, area, operation):
        if operation == "vba_set":
            self.cells_written += area.rows * area.columns
            return None
        rows, blanks = self.rows[area.top - 1 : area.bottom], (None,) * area.right
        return tuple((row + blanks)[area.left - 1 : area.right] for row in rows)


def pressed(folder, rows, act):
    """The seconds that Python takes over a press on a new workbook, and its trips to Excel."""
    from fake_excel import Excel, com

    excel, sheet = Excel(), BigSheet(rows)
    excel.write("Loans!A1", [rows[0]])
    excel.write(f"Loans!T{len(rows)}", [[1]])
    excel.write("Setup!A1", [[folder / "loans.json"]])
    excel.api.Names.Add("CreditModel", "=Setup!$A$1")
    excel.save(Path(tempfile.mkdtemp(dir=folder), "book.xlsx"))
    invoke, to_vba = com.Com._invoke, com.to_vba
    with (
        patch.object(com.Com, "_invoke", lambda *given: sheet.invoke(invoke, *given)),
        patch.object(com, "to_vba", lambda x: None if is_long(x) else to_vba(x)),
    ):
        seconds = best_of(1, lambda: act(excel))
    assert sheet.cells_written >= len(rows) - 1, excel.dialogs
    return seconds - sheet.seconds, len(excel.trips)


def is_long(value):
    return isinstance(value, list) and len(value) >= 1000


def measure_buttons(folder, table):
    import peer_udf

    sys.path.append(str(TESTS))
    presses = {
        "Score sheet": lambda excel: excel.press("score_sheet", at="Loans"),
        "Refresh ratings": lambda excel: excel.press("refresh_ratings", ..., ..., at="Loans"),
    }

    def best(rows, act):
        return min(pressed(folder, rows, act) for _ in range(2))

    for count in (1000, len(table) - 1):
        rows = table[: count + 1]
        theirs, _ = best(rows, lambda excel: peer_udf.peer_button(excel.book))
        for label, act in presses.items():
            seconds, trips = best(rows, act)
            work = f"{count:,} rows by 20 columns, in {trips:,} trips to Excel"
            peer = (PEER, theirs) if label == "Score sheet" else ()
            yield Timing(f"{label} button", work, seconds, *peer)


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
        yield from measure_kinds(folder, table, ["boosting"] if quick else SLOWER_KINDS)
        yield from measure_buttons(folder, table)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        first_call(Path(sys.argv[1]), sys.argv[2] == "ours")
    else:
        report(measure(quick=False))
