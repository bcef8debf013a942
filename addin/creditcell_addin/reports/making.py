"""The sheets on how a model was made: its data, inputs, workings and settings."""

import re
from dataclasses import replace
from itertools import pairwise

from creditcell.describe import CAUSES, left_out
from creditcell.listings import Listing, Row, leaderboard, tables
from creditcell.model import Model
from creditcell.validation.input_bins import InputBins
from creditcell.wording import percent
from creditcell_addin.lending.card_sheet import style_of
from creditcell_addin.reports.drift import MOST_IN_DETAIL
from creditcell_addin.reports.layout import (
    COLUMNS,
    INDEX,
    Column,
    Plot,
    Report,
    Sheet,
    percent_format,
    short,
)
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.charts import Axis

_ROWS_A_PAGE = 46
_LONGEST_TEXT = 500
_STRENGTHS = ((0.5, "very strong"), (0.3, "strong"), (0.1, "medium"), (0.02, "weak"), (0, "slight"))


def data_sheet(report: Report, model: Model, source: str) -> None:
    sheet, made = report.sheet("Data", "The data, and what was left out"), model.development
    sheet.facts(
        [
            ("Data", source or "a data frame"),
            ("Rows used", f"{made.rows:,}{', with weights' * made.weighted}"),
            (
                sheet.words("Defaults"),
                f"{made.defaults:,} (a rate of {percent(model.calibration.sample_rate)})",
            ),
            ("Rows with no outcome", f"{made.rows_without_outcome:,}"),
            ("Columns", f"{len(model.inputs):,} in the model, {len(made.left_out):,} left out"),
        ]
    )
    if made.remarks:
        sheet.section("Worth knowing")
        for remark in made.remarks:
            sheet.paragraph(remark, styles.TEXT)
        sheet.gap()
    sheet.section("To reproduce the model")
    baseline = made.baseline
    sheet.facts(
        [
            ("Command", _command(model, source)),
            ("Model fingerprint", model.id),
            ("Data fingerprint", baseline.fingerprint if baseline else ""),
            ("Software", ", ".join((made.software, *made.versions))),
        ]
    )
    if dropped := left_out(model):
        sheet.section("Columns left out")
        sheet.table(
            Column("Column", [one.column for one in dropped], span=4),
            Column("Cause", [CAUSES[one.cause] for one in dropped], span=3),
            Column("Detail", [one.why for one in dropped], span=5),
        )


def _command(model: Model, source: str) -> str:
    made = model.development
    words = ["creditcell", "train", source or "DATA", "--target", made.target]
    words += [word for setting in made.settings for word in setting if word]
    return " ".join(map(_as_argument, [*words, "-o", "model.json"]))


def _as_argument(word: str) -> str:
    """Double quotes work in every shell, but leave $ and ` live, so those take single ones."""
    if re.fullmatch(r"[\w.=/:+-]+", word):
        return word
    if re.search(r'[$`"\\!]', word):
        return "'" + word.replace("'", "'\\''") + "'"
    return f'"{word}"'


def strength_plot(report: Report, inputs: list[InputBins]) -> Plot:
    values = ((one.name, one.iv) for one in inputs)
    return report.bars(
        "Strongest inputs, each on its own", values, Axis("Information value", low=0)
    )


def inputs_sheet(report: Report, inputs: list[InputBins]) -> None:
    sheet = report.sheet("Inputs", "Inputs: bins and weights of evidence")
    sheet.section(
        "Each input on its own",
        "On all training rows. The weight of evidence (WoE) is the log of a bin's share of goods "
        "over its share of bads, and the information value (IV) sums it over the bins. A bin with "
        "none of either counts half a row.",
    )
    blanks = [one.rows[-1] / one.rows.sum() * (one.labels[-1] == "blank") for one in inputs]
    strengths = [next(word for least, word in _STRENGTHS if one.iv >= least) for one in inputs]
    sheet.table(
        Column("Input", [one.name for one in inputs], span=5),
        Column("Bins", [len(one.rows) for one in inputs], styles.WHOLE),
        Column("Blank", blanks, styles.PERCENT, 2),
        Column("IV", [one.iv for one in inputs], INDEX.but(bold=True), 2),
        Column("Strength", strengths, styles.TEXT.but(indent=3), 2),
    )
    for one in inputs[: 2 * MOST_IN_DETAIL]:
        _input(sheet, one)


def _input(sheet: Sheet, one: InputBins) -> None:
    report, rows = sheet.report, one.rows.sum()
    labels = short(one.labels, max(30, 280 // len(one.labels)))
    share, rate = sheet.words("Share of borrowers"), sheet.words("Default rate")
    plot = Plot(
        f"{rate} by bin",
        [
            report.curve(share, labels, one.rows / rows, colour="#B4BEC9"),
            report.curve(
                rate, labels, one.rate, look="dots", colour=styles.ORANGE, second_axis=True
            ),
        ],
        Axis(one.name),
        Axis(share, "0%", 0),
        Axis(rate, percent_format(one.rate.max()), 0, 1 if one.rate.max() > 0.8 else None),
    )
    sheet.section("", name=one.name)
    sheet.charts(plot, room=sheet.reserve(12))
    sheet.keep_with_next()
    points = [] if one.points is None else [Column("Points", one.points, styles.POINTS)]
    sheet.table(
        Column("Bin", one.labels, span=6 - len(points), total="All"),
        Column("Borrowers", one.rows, styles.WHOLE, total=rows),
        Column("Share", one.rows / rows, styles.PERCENT),
        Column("Defaults", one.defaults, styles.WHOLE, total=one.defaults.sum()),
        Column("Default rate", one.rate, styles.PERCENT, total=one.defaults.sum() / rows),
        Column("WoE", one.woe, INDEX),
        Column("IV", one.iv_parts, INDEX, total=one.iv),
        *points,
    )


def model_sheet(report: Report, model: Model) -> None:
    sheet = report.sheet("Model", f"The {model.development.kind} model")
    points = model.points
    if not model.development.response:
        sheet.paragraph(
            f"PD = 1 / (1 + exp((Score − {points.offset:.6f}) / {points.factor:.6f}))",
            styles.REMARK,
        )
        sheet.gap()
    for listing in (leaderboard(model), *tables(model)):
        if listing.rows:
            listing = replace(listing, rows=[part for row in listing.rows for part in _pieces(row)])
            sheet.section("", name=listing.title)
            columns = _columns(listing)
            for part in _parts(listing):
                sheet.table(*(replace(one, values=one.values[part]) for one in columns))


def _pieces(row: Row) -> list[Row]:
    """A row can be only so tall, so a list of hundreds of categories goes on in further ones."""
    name, text, *figures = row
    if not isinstance(text, str) or len(text) <= _LONGEST_TEXT:
        return [row]
    first, *rest = re.findall(rf"(?s).{{1,{_LONGEST_TEXT}}}(?:[,;] |\Z)|.{{{_LONGEST_TEXT}}}", text)
    return [(name, first, *figures), *((name, more, *[None] * len(figures)) for more in rest)]


def _parts(listing: Listing) -> list[slice]:
    """Runs of rows that fit a printed page under their own headings, and split no input."""
    rows, starts = listing.rows, [0]
    bounds = [n for n in range(1, len(rows)) if not listing.grouped or rows[n][0] != rows[n - 1][0]]
    for start, end in pairwise([*bounds, len(rows)]):
        if end - starts[-1] > _ROWS_A_PAGE:
            starts.append(start)
    return [slice(*ends) for ends in pairwise([*starts, len(rows)])]


def _columns(listing: Listing) -> list[Column]:
    """Text takes the room that numbers leave, and the longer texts more of it."""
    cells = [list(column) for column in zip(*listing.rows)]
    if listing.grouped:
        cells[0] = [now if now != above else "" for above, now in zip([None, *cells[0]], cells[0])]
    spans = [1] * len(cells)
    wants = [
        max(len(heading) / 2, 6) if shape else min(max(len(str(one)) for one in column), 70) + 6
        for heading, shape, column in zip(listing.headings, listing.formats, cells)
    ]
    while sum(spans) < COLUMNS:
        spans[max(range(len(spans)), key=lambda place: wants[place] / spans[place])] += 1
    return [
        Column(heading, column, style_of(shape), span)
        for heading, column, shape, span in zip(listing.headings, cells, listing.formats, spans)
    ]
