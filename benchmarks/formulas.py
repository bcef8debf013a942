"""Embedding a model, working out its formulas, and the demo.

No other tool writes a model as formulas, so the command is timed beside `creditcell score`.
Excel is not timed, and IronCalc and LibreOffice say little about it.
"""

import runpy
import shutil
import tempfile
from pathlib import Path

import ironcalc
from timing import Timing, best_of, command

import creditcell
from creditcell_addin.demo.borrowers import borrowers, past_loans

_ENGINES = Path(__file__).resolve().parents[1] / "tests" / "engines.py"


def measure(quick):
    with tempfile.TemporaryDirectory() as name:
        folder, times = Path(name), 1 if quick else 3
        history = past_loans()
        for kind in ("scorecard",) if quick else ("scorecard", "tree", "boosting", "neural"):
            creditcell.train(history, "default", kind=kind, folds=0).save(folder / f"{kind}.json")
        for rows in (1000,) if quick else (1000, 100_000):
            yield from _embedding(folder, rows, times)
        yield from _calculating(folder, 200 if quick else 1000, times)
        seconds, megabytes = min(command("demo", folder / f"{n}", times=1) for n in range(times))
        yield Timing(
            "creditcell demo", "train, and write six workbooks", seconds, megabytes=megabytes
        )


def _book(folder, rows):
    path = folder / f"{rows}.xlsx"
    if not path.exists():
        borrowers(rows, seed=7).to_excel(path, index=False)
    return path


def _embedding(folder, rows, times):
    given = _book(folder, rows), "--model", folder / "scorecard.json", "-o", folder / "out.xlsx"
    scoring, _ = command("score", *given, times=times)
    for options, what in (((), "LAMBDAs"), (("--classic",), "classic formulas")):
        seconds, megabytes = command("embed", *given, *options, times=times)
        work = f"{rows:,} rows, {what}"
        yield Timing("creditcell embed", work, seconds, "creditcell score", scoring, megabytes)


def _calculating(folder, rows, times):
    def embedded(model, *options):
        path = folder / f"{model.stem}{len(options)}.xlsx"
        command("embed", _book(folder, rows), "--model", model, "-o", path, *options, times=1)
        return path

    for model in sorted(folder.glob("*.json")):
        book = ironcalc.load_from_xlsx(str(embedded(model)), "en", "UTC")
        work = f"{rows:,} rows, every result column, {model.stem}"
        yield Timing("LAMBDAs in IronCalc", work, best_of(1, book.evaluate))

    if shutil.which("soffice"):
        libreoffice = runpy.run_path(str(_ENGINES))["libreoffice"]
        path = embedded(folder / "scorecard.json", "--classic")
        seconds = best_of(times, lambda: libreoffice([path], folder, "csv"))
        yield Timing("Classic in LibreOffice", f"{rows:,} rows: start, open, recalculate", seconds)
