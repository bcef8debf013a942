"""Giving a workbook its model and its policy."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from creditcell.atomic import unused_path
from creditcell.errors import CreditcellError
from creditcell.wording import counted, listed
from creditcell_addin.excel.buttons import button

if TYPE_CHECKING:
    from creditcell.model import Model
    from creditcell.table import Table
    from creditcell.training.settings import Settings
    from creditcell.training.train import Trained
    from creditcell.values.conventions import Conventions
    from creditcell_addin.excel.press import Press


@button("Train model", group="Model", icon="ChartTrendline")
def train_model(press: "Press") -> str:
    """Train a model on the table of past loans around the selected cell, and make it this
    workbook's model."""
    return kept(press, trained_here(press, with_options=False)[0].model)


@button("Train with options", group="Model", icon="PropertySheet")
def train_with_options(press: "Press") -> str:
    """As Train model, but also choose columns to leave out or to allow, and give the true
    default rate with its definition and horizon."""
    return kept(press, trained_here(press, with_options=True)[0].model)


@button("Choose model", group="Model", icon="FileOpen")
def choose_model(press: "Press") -> str:
    """Make a model file that was trained earlier this workbook's model."""
    from creditcell.model import load

    path = press.pick_file("Choose a creditcell model (.json)")
    return _adopted(press, load(path), path)


@button("Lending policy", group="Model", icon="TableInsert")
def lending_policy(press: "Press") -> str | None:
    """Check and show the sheet that gives each grade its PD bound, decision, rate and limit. It
    is added if the workbook has none."""
    from creditcell.ratings import DEFAULT_SCALE
    from creditcell_addin.lending import policy, workbook_model
    from creditcell_addin.sheets.book import named_area, named_value
    from creditcell_addin.sheets.edits import Change

    book = press.book
    if found := named_area(book, policy.NAME):
        press.show(found[0])
        press.macro("Recalculate")
        policy.policy_of(book)
        return None
    has_model = named_value(book, workbook_model.NAME)
    scale = workbook_model.workbook_model(book).scale if has_model else DEFAULT_SCALE
    cells = policy.policy_cells(book, scale)
    remarks = press.apply(Change(cells.edits))
    press.show(cells.sheet)
    return remarks


def trained_here(
    press: "Press",
    with_options: bool,
    adjust: Callable[["Settings"], "Settings"] = lambda settings: settings,
) -> tuple["Trained", "Table", "Settings"]:
    """Ask what training needs to know, and train on the table around the selected cell."""
    workbook = _workbook(press)
    press.progress("reading the table")
    from creditcell.training.settings import Settings
    from creditcell.training.train import training
    from creditcell_addin.excel.training_questions import ask_kind, ask_options, ask_outcome
    from creditcell_addin.sheets.finding import header_at
    from creditcell_addin.sheets.found import read_at

    header = header_at(press.book, press.sheet, *press.cell)
    table = read_at(press.book, header).table
    target, answers = ask_outcome(press, table)
    answers["kind"] = ask_kind(press)
    if with_options:
        answers |= ask_options(press, table, target)
    settings = adjust(Settings(name=workbook.stem, **answers))

    def fit(stated: "Conventions") -> tuple["Trained", "Table", "Settings"]:
        table, fits = read_at(press.book, header, stated).table, count(1)

        def fitted_one() -> None:
            press.progress(f"training, {next(fits)} of {settings.fits} fits done")

        return training(table, target, settings, fitted_one), table, settings

    press.progress("training")
    return press.settled(fit)


def kept(press: "Press", model: "Model", *lines: str) -> str:
    """Save a new model beside the workbook, and make it the workbook's."""
    # An earlier model is never replaced: past decisions and other workbooks rest on it.
    path = unused_name(_workbook(press), "model", ".json")
    model.save(path)
    return _adopted(press, model, path, *_summary(model), f"Saved it as {path}.", *lines)


def unused_name(workbook: Path, label: str, suffix: str) -> Path:
    return unused_path(workbook.parent, f"{workbook.stem}-{label}", suffix)


def _workbook(press: "Press") -> Path:
    if press.book.path is None:
        raise CreditcellError(
            "Save the workbook in a folder of this computer first: the model is kept beside it."
        )
    return press.book.path


def _summary(model: "Model") -> list[str]:
    from creditcell.describe import CAUSES

    made = model.development
    lines = []
    for cause in ("protected", "identifier", "outcome", "afterwards"):
        if columns := [one.column for one in made.left_out if one.cause == cause]:
            lines.append(f"Left out ({CAUSES[cause].lower()}): {listed(columns, most=4)}.")
    lines.append(
        f"Trained a {made.kind} model with {counted(len(model.inputs), 'input')} on "
        f"{counted(made.rows, 'row')}, {made.defaults:,} of them bad."
    )
    if quality := made.quality:
        interval = f"95% interval {quality.auc_low:.3f} to {quality.auc_high:.3f}"
        lines.append(f"Out-of-sample AUC {quality.auc:.3f} ({interval}).")
    if model.calibration.true_rate is None:
        lines.append("PDs are sample-level: Train with options takes the true default rate.")
    return lines


def _adopted(press: "Press", model: "Model", path: Path, *lines: str) -> str:
    from creditcell_addin.excel.buttons import scoring
    from creditcell_addin.lending.card_sheet import adopt
    from creditcell_addin.lending.columns import scored_tables

    stale = len(scored_tables(press.book))
    message = "\n".join([*lines, press.apply(adopt(press.book, model, path))])
    if not stale:
        return message
    earlier = f"The results in {counted(stale, 'table')} are still from before this model"
    if press.confirm(f"{message}\n\n{earlier}. Refresh ratings now?"):
        return scoring.refresh_ratings.act(press) or ""
    return f"{earlier}: click Refresh ratings."
