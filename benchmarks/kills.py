"""Kill an in-place write at random moments, and see what the user is left with.

python benchmarks/kills.py [COUNT]
"""

import random
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

import creditcell
from creditcell_addin.demo.borrowers import borrowers, past_loans


def main(count):
    draw, left = random.Random(0), Counter()
    with tempfile.TemporaryDirectory() as name:
        book, model = Path(name, "book.xlsx"), Path(name, "model.json")
        creditcell.train(past_loans(), "default", folds=0).save(model)
        borrowers(10_000, seed=2).to_excel(book, index=False)
        old = book.read_bytes()

        def start_writing():
            book.write_bytes(old)
            for draft in book.parent.glob(".creditcell-*"):
                draft.unlink()
            arguments = "-m", "creditcell_addin", "score", book, "--model", model, "--in-place"
            run = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
            while run.poll() is None and not any(book.parent.glob(".creditcell-*")):
                time.sleep(0.001)
            return run

        run, start = start_writing(), time.perf_counter()
        assert run.wait() in (0, 3)
        seconds, new = time.perf_counter() - start, contents(book)
        while left.total() < count:
            run = start_writing()
            time.sleep(draw.uniform(0, seconds))
            run.kill()
            if run.wait() not in (0, 3):
                whole = "old" if book.read_bytes() == old else "new" * (contents(book) == new)
                left[whole or "damaged"] += 1
    print(f"{count} kills left", dict(left))
    return left["damaged"]


def contents(path):
    try:
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except (OSError, zipfile.BadZipFile):
        return None


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 200))
