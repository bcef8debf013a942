"""The demo's loan book, saved as CSV in many ways, through train, score and validate."""

import csv
import gzip
import io
import unicodedata

import numpy as np
import pandas as pd
import pytest

import creditcell
from creditcell_addin.demo.borrowers import past_loans


def _swapped(text):
    return text.translate(str.maketrans(".,", ",."))


def _total(rows):
    return ["Total", "", "51234567", "9876543", *[""] * (len(rows[0]) - 4)]


WAYS = {
    "separator": [",", ";", "\t", "|", ", "],
    "quoting": [csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL],
    "line end": ["\r\n", "\n", "\r", "\r\n"],
    "mark": [str, _swapped],
    "bytes": [
        str.encode,
        lambda text: text.encode("cp1252"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("\ufeff" + text).encode("utf-16-be"),
        lambda text: unicodedata.normalize("NFD", text).encode(),
        lambda text: gzip.compress(text.rstrip("\r\n").encode()),
    ],
    "heading": [str, str.upper, lambda text: text.replace("_", " ").title(), " {} ".format],
    "word": [str, str.upper, str.lower, " {}\u00a0".format, "{:<20}".format],
    "money": [
        "{:.0f}".format,
        "{:,.0f}".format,
        "{:,.2f}".format,
        "${:,.0f}".format,
        "{:,.2f} €".format,
        "GBP {:.0f}".format,
        lambda number: f"{number:,.0f}".replace(",", "\u00a0"),
        lambda number: f"{number:,.2f}".replace(",", "’"),
        "{:.5E}".format,
        " £{:,.2f} ".format,
    ],
    "share": [str, "{:.0%}".format, "{:.3f}".format, lambda share: f"{100 * share:.1f} %"],
    "count": ["{:.0f}".format, "{:.1f}".format, "{:02.0f}".format],
    "blank": ["", "n/a", "NULL", "-", " ", "NA", "NaN"],
    "date": [
        "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d-%b-%y", "%B %d, %Y", "%d %b %Y",
        "%Y-%m-%d 00:00:00", "%m/%d/%Y 12:00:00 AM", "%Y/%m/%d",
    ],
    "outcome": [("0", "1"), ("No", "Yes"), ("FALSE", "TRUE"), ("n", "y"), ("0.0", "1.0")],
    "layout": [
        lambda rows: rows,
        lambda rows: [["Loan book, March"], [], *rows, [], ["Source: the ledger"]],
        lambda rows: [["Exported", "2026-03-31"], ["Rows", "700"], *rows, _total(rows)],
        lambda rows: [["", "", *row, ""] for row in [[""] * len(rows[0]), *rows]],
        lambda rows: [*rows[:50], [], [""] * len(rows[0]), rows[0], *rows[50:], [], []],
        lambda rows: [row[::-1] for row in rows],
        lambda rows: [["Loans", *[""] * (len(rows[0]) - 1)], *rows, *[[""] * len(rows[0])] * 5],
        lambda rows: [rows[0], *([*row, ""] for row in rows[1:])],
    ],
}  # fmt: skip


def loan_book():
    """With a date that matters, an accent, and a name that needs quoting."""
    book = past_loans(6000)
    book = book[(book["default"] == 1) | (book.index < 480)].reset_index(drop=True)
    days = np.random.default_rng(0).integers(0, 900, len(book)) + 300 * book["default"]
    return book.replace({"Car": "Café"}).assign(
        customer_since=pd.Timestamp("2015-01-01") + pd.to_timedelta(days, "D"),
        name=[f'O\'Neil, "Zoë"; {number}' for number in range(len(book))],
    )


def saved(book, way):
    def numbers(write):
        return lambda number: way["mark"](write(number)) if number == number else way["blank"]

    kinds = {
        numbers(way["money"]): ["annual_income", "loan_amount"],
        numbers(way["share"]): ["debt_to_income", "card_utilisation"],
        numbers(way["count"]): ["age", "late_payments", "recent_inquiries", "years_employed"],
        way["word"]: ["housing", "purpose"],
        lambda day: day.strftime(way["date"]): ["customer_since"],
        lambda bad: way["mark"](way["outcome"][bad]): ["default"],
    }
    written = book.assign(**{name: book[name].map(f) for f, own in kinds.items() for name in own})
    rows = way["layout"]([list(map(way["heading"], book)), *written.values.tolist()])
    text = io.StringIO()
    style = {"delimiter": way["separator"][0], "lineterminator": way["line end"]}
    if way["separator"] == ", ":
        typed = (
            [f'"{c.replace(chr(34), 2 * chr(34))}"' if "," in c else c for c in r] for r in rows
        )
        text.writelines(", ".join(row) + way["line end"] for row in typed)
    else:
        csv.writer(text, quoting=way["quoting"], **style).writerows(rows)
    return way["bytes"](text.getvalue())


def through_every_command(cli, path, model_file):
    """The PDs of a model trained on a file, the file's PDs, and the verdict on its outcomes."""

    def run(command, *options):
        status, printed = cli(command, path, *options)
        assert status == 0, printed
        return printed.splitlines()

    trained, scored = path.with_name("trained.json"), path.with_name("scored.csv")
    run("train", "--target", "default", "--allow", "customer_since", "--folds", 0, "-o", trained)
    run("score", "--model", model_file, "-o", scored)
    report = "-o", path.with_name("report.xlsx")
    verdict = run("validate", "--model", model_file, "--target", "default", *report)
    return creditcell.load(trained), pds_in(scored), [line for line in verdict if "AUC" in line]


def pds_in(path):
    """Read without the code under test."""
    data = path.read_bytes()
    text = data.decode("utf-16" if data[0] >= 0xFE else "latin-1")
    header = next(line for line in text.splitlines() if "Reason 1" in line)
    style = {"delimiter": header[header.index("PD") + 2], "skipinitialspace": True}
    place = next(csv.reader([header], **style)).index("PD")
    cells = (row[place] for row in csv.reader(text.splitlines(), **style) if len(row) > place)
    return [float(cell.replace(",", ".")) for cell in cells if cell not in ("", "PD")]


@pytest.fixture(scope="module")
def clean():
    book = loan_book()
    model = creditcell.train(book, "default", allow=["customer_since"], folds=0)
    assert {"customer_since", "purpose", "annual_income"} <= set(model.input_names)
    return book, model


def check(cli, folder, book, model, way):
    model.save(folder / "model.json")
    (folder / "book.csv").write_bytes(saved(book, way))
    trained, pds, verdict = through_every_command(cli, folder / "book.csv", folder / "model.json")
    expected = model.predict_pd(book)
    assert pds == expected.tolist()
    assert trained.predict_pd(book).tolist() == expected.tolist()
    bad = book["default"] == 1
    auc = np.sign(expected[bad, None] - expected[~bad]).mean() / 2 + 0.5
    assert f"{auc:.3f}" in " ".join(verdict)


@pytest.mark.parametrize("turn", range(max(map(len, WAYS.values()))))
def test_every_way_of_saving_gives_the_same_pds(cli, tmp_path, clean, turn):
    check(cli, tmp_path, *clean, {name: ways[turn % len(ways)] for name, ways in WAYS.items()})


def test_dates_written_as_eight_digits_are_scored_and_validated(cli, tmp_path, clean):
    book, model = clean
    model.save(tmp_path / "model.json")
    book.to_csv(tmp_path / "book.csv", index=False, date_format="%Y%m%d")
    _, pds, verdict = through_every_command(cli, tmp_path / "book.csv", tmp_path / "model.json")
    assert pds == model.predict_pd(book).tolist()
    assert verdict


@pytest.mark.parametrize("command", ["train", "score", "validate"])
@pytest.mark.parametrize(
    ("column", "texts", "option"),
    [
        ("loan_amount", ["1.200", "3.400", "5.600"], "--decimal"),
        ("customer_since", ["01/02/2016", "03/04/2017", "05/06/2018"], "--day-first"),
    ],
)
def test_what_nothing_settles_is_refused_with_its_option(
    cli, tmp_path, clean, command, column, texts, option
):
    book, model = clean
    model.save(tmp_path / "model.json")
    book = book.assign(**{column: np.resize(texts, len(book))})
    book.to_csv(tmp_path / "book.csv", sep=";", index=False, float_format="%.0f")
    options = {
        "train": ["--target", "default", "--allow", "customer_since"],
        "score": ["--model", tmp_path / "model.json"],
        "validate": ["--model", tmp_path / "model.json", "--target", "default"],
    }
    status, printed = cli(command, tmp_path / "book.csv", *options[command])
    assert status == 1
    assert texts[0] in printed
    assert option in printed
    assert len(list(tmp_path.iterdir())) == 2
