"""Give the command line workbooks past its limits, with its memory capped at 2 GB. Linux only."""

import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import creditcell
from creditcell_addin.demo.borrowers import borrowers, past_loans

SHEET = "xl/worksheets/sheet1.xml"
ROWS = (b"<row>" + b"<c><v>1</v></c>" * 1000 + b"</row>") * 1000
CASES = {"110 million cells": 110, "4.5 GB unpacked": 300}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def swollen(source, target, millions):
    with (
        zipfile.ZipFile(source) as old,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        head, *tail = old.read(SHEET).partition(b"</sheetData>")
        with new.open(SHEET, "w", force_zip64=True) as sheet:
            sheet.writelines([head, *[ROWS] * millions, *tail])
        for name in set(old.namelist()) - {SHEET}:
            new.writestr(name, old.read(name))
    return target


def main():
    with tempfile.TemporaryDirectory() as name:
        book, model = Path(name, "book.xlsx"), Path(name, "model.json")
        creditcell.train(past_loans(), "default", folds=0).save(model)
        borrowers(10, seed=2).to_excel(book, index=False)
        for case, millions in CASES.items():
            path, start = swollen(book, Path(name, "big.xlsx"), millions), time.perf_counter()
            arguments = sys.executable, "-m", "creditcell_addin", "score", path, "--model", model
            run = subprocess.run(arguments, capture_output=True, text=True, preexec_fn=cap)
            print(f"{case}: {time.perf_counter() - start:.1f} s, status {run.returncode}")
            print(run.stderr)


if __name__ == "__main__":
    main()
