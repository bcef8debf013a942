"""Scoring and refreshing workbooks from the command line."""

import re
import shutil
import tempfile
import zipfile
from pathlib import Path

from timing import PEER_PYTHON, PEERS, Timing, command, process, report

from creditcell_addin.demo.borrowers import borrowers, past_loans

FULL_SHEET = 1_048_575
SHEET = "xl/worksheets/sheet1.xml"


def measure(quick):
    yield Timing("Command", "`creditcell --help`", command("--help", times=5)[0])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _small(folder)
        if PEER_PYTHON:
            yield from _large(folder, 10_000 if quick else 100_000, quick)


def _timed(work, *arguments, times=3, peer=("", None)):
    seconds, megabytes = command(*arguments, times=times)
    return Timing("Command", work, seconds, *peer, megabytes)


def _small(folder):
    past, model, book = (folder / name for name in ("past.csv", "small.json", "small.xlsx"))
    past_loans().to_csv(past, index=False)
    borrowers(200, seed=2).to_excel(book, index=False)
    yield _timed("`train`, 12,000 rows", "train", past, "--target", "default", "-o", model)
    options = book, "--model", model, "-o", folder / "small-out.xlsx"
    yield _timed("`score`, 200-row workbook", "score", *options)
    yield _timed("`refresh`, 200 borrowers", "refresh", *options, "--id", "loan_id")


def _large(folder, rows, quick):
    def peer(route, *rest, times=1):
        return process(PEER_PYTHON, PEERS / "batch.py", route, folder, *rest, times=times)

    peer("prepare", rows)
    book, model, out = (folder / name for name in ("book.xlsx", "model.json", "out.xlsx"))
    command("train", folder / "train.csv", "--target", "default", "-o", model, times=1)
    ours = command("score", book, "--model", model, "-o", out, times=5)
    routes = {"fastest": "fastexcel, optbinning, jetxl", "usual": "pandas, openpyxl, optbinning"}
    for route, tools in routes.items():
        seconds, megabytes = peer(route, times=5 if route == "fastest" else 1)
        work, tools = f"`score`, {rows:,}-row workbook", f"{tools} ({megabytes:,.0f} MB)"
        yield Timing("Command", work, ours[0], tools, seconds, ours[1])
    yield _timed("`score` on its own output", "score", out, "-o", folder / "again.xlsx")

    reviewed, copy = shutil.copy(book, folder / "reviewed.xlsx"), folder / "copy.xlsx"
    for month in range(1, 3 if quick else 14):
        as_of = f"{2025 + month // 13}-{(month - 1) % 12 + 1:02}-28"
        options = "refresh", reviewed, "--model", model, "--id", "account", "--as-of", as_of
        if month in (1, 2, 13):
            yield _timed(f"`refresh`, {rows:,} borrowers, month {month}", *options, "-o", copy)
        command(*options, "--in-place", times=1)
    yield _timed(f"`audit`, one of {rows:,} borrowers", "audit", reviewed, "AC00000007")

    if not quick:
        full = _lengthened(book, folder / "full.xlsx", FULL_SHEET)
        work = f"`score`, {FULL_SHEET:,}-row workbook"
        yield _timed(work, "score", full, "--model", model, "-o", out, times=3)


def _lengthened(source, target, count):
    """A workbook with the same rows over and over, each with an identifier of its own."""
    with (
        zipfile.ZipFile(source) as old,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        head, header, *rows = re.split("(?=<row )", old.read(SHEET).decode())
        rows[-1], ending, tail = rows[-1].partition("</sheetData>")
        rows = [re.sub(r'( r="[A-Z]*)\d+', "\\1\n", row).split("\n") for row in rows]
        texts = old.read("xl/sharedStrings.xml").decode()
        first = texts.count("<si>")
        with new.open(SHEET, "w", force_zip64=True) as sheet:
            sheet.write((head.replace(f'{len(rows) + 1}"/>', f'{count + 1}"/>') + header).encode())
            for number in range(count):
                row = str(number + 2).join(rows[number % len(rows)])
                start, _, rest = row.partition("<v>")
                sheet.write(f"{start}<v>{first + number}<{rest.partition('<')[2]}".encode())
            sheet.write((ending + tail).encode())
        more = "".join(f"<si><t>ID{number:08}</t></si>" for number in range(count))
        texts = re.sub(r' (count|uniqueCount)="\d+"', "", texts).replace("</sst>", more + "</sst>")
        new.writestr("xl/sharedStrings.xml", texts)
        for name in set(old.namelist()) - set(new.namelist()):
            new.writestr(name, old.read(name))
    return target


if __name__ == "__main__":
    report(measure(quick=False))
