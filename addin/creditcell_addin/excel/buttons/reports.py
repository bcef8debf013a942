"""Reports, each written as a new workbook beside the open one."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from creditcell.errors import CreditcellError
from creditcell.headings import heading_key
from creditcell.wording import quoted
from creditcell_addin.excel.buttons import building, button

if TYPE_CHECKING:
    from creditcell.model import Model
    from creditcell.ratings import RatingScale
    from creditcell.table import Table
    from creditcell.training.settings import Settings
    from creditcell.validation.findings import Assessment
    from creditcell_addin.excel.press import Press

_NONE = "(none)"


@button("Development report", group="Reports", icon="CreateReport")
def development_report(press: "Press") -> str:
    """As Train with options, and write the report on which the new model is signed off."""
    return _develop(press, lambda settings: settings)


@button("Train from bins", group="Reports", icon="PivotTableGroupSelection")
def train_from_bins(press: "Press") -> str:
    """Train again on the table around the selected cell, with the bins that you edited and saved
    in a development report."""
    from creditcell.training.settings import Settings
    from creditcell_addin.reports.edited_bins import with_edited_bins

    report = press.pick_file("Choose the saved development report (.xlsx)")
    with_edited_bins(Settings(), report)  # Any slip in the sheet shows before the questions do.
    return _develop(press, lambda settings: with_edited_bins(settings, report))


@button("Validate", group="Reports", icon="ReviewAcceptChange")
def validate_model(press: "Press") -> str:
    """Judge this workbook's model on the table of loans with known outcomes around the selected
    cell, and write a validation report."""
    from creditcell.validation.validate import validate_table

    model, read, scale = _subject(press)
    table = read(None)
    asked = _ask_outcome(press, table, model)
    if press.confirm("Also report by period or segment, or compare with a score column?"):
        period, segment, rival = (
            _ask_column(press, table, question)
            for question in (
                "Which column holds the date or period?",
                "Which column holds the segment?",
                "Which column holds a score to compare with, such as a bureau's?",
            )
        )
        asked |= {"period": period, "segments": segment, "challengers": rival}
    press.progress("validating")
    found = press.settled(lambda stated: validate_table(read(stated), model, scale=scale, **asked))
    path, message = _write(press, found, "validation")
    press.open(path)
    if found.needs_recalibrating and press.confirm(
        f"{message}\n\nSave a copy of the model with PDs moved to these outcomes?"
    ):
        copy = building.unused_name(_workbook(press), "recalibrated", ".json")
        found.recalibrated().save(copy)
        message = f"Saved {copy}. To use it, click Choose model."
    return message


@button("Monitor", group="Reports", icon="ChartTypeLineInsertGallery")
def monitor_model(press: "Press") -> str:
    """Compare the borrowers around the selected cell with those that this workbook's model was
    trained on, and write a monitoring report. It needs no outcomes."""
    from creditcell.validation.monitor import monitor_table

    model, read, scale = _subject(press)
    previous = _ask_earlier_ratings(press, read(None), scale)
    press.progress("monitoring")
    found = press.settled(
        lambda stated: monitor_table(read(stated), model, scale=scale, previous=previous)
    )
    path, message = _write(press, found, "monitoring")
    press.open(path)
    return message


def _develop(press: "Press", adjust: Callable[["Settings"], "Settings"]) -> str:
    from creditcell.validation.develop import study_of

    study = study_of(*building.trained_here(press, True, adjust))
    path, written = _write(press, study, "development")
    message = building.kept(press, study.model, written)
    press.open(path)
    return message


def _subject(press: "Press") -> tuple["Model", Callable[[Any], "Table"], "RatingScale"]:
    """The workbook's model, a reader of its table under stated conventions, and the scale."""
    from creditcell.table import UNSETTLED
    from creditcell_addin.lending.policy import choose_scale
    from creditcell_addin.lending.workbook_model import workbook_model
    from creditcell_addin.reports.reading import with_earlier_results
    from creditcell_addin.sheets.finding import find_header
    from creditcell_addin.sheets.found import read_at

    _workbook(press)
    press.progress("reading the table")
    book = press.book
    model = workbook_model(book)
    header = find_header(book, model.input_names, press.where)

    def read(stated: Any) -> "Table":
        found = read_at(book, header, stated or UNSETTLED, model.conventions)
        return with_earlier_results(book, found)

    return model, read, choose_scale(None, book, model)[0]


def _ask_outcome(press: "Press", table: "Table", model: "Model") -> dict[str, Any]:
    from creditcell.training.columns import encode_categories
    from creditcell.training.outcome import OutcomeUnclearError
    from creditcell.validation.known_outcomes import read_known_outcomes

    made = model.development
    target = made.target
    if made.derivation and heading_key(target) not in map(heading_key, table.headings):
        return {}
    if heading_key(target) not in map(heading_key, table.headings):
        target = press.choose("Which column says how each loan ended?", _named(table))
    asked: dict[str, Any] = {"target": target}
    for side, meaning in (("bad", "a default"), ("good", "a loan that did not default")):
        try:
            read_known_outcomes(table, target, made, asked.get("bad"))
        except OutcomeUnclearError:
            _, values = encode_categories(table.columns[table.find(target)])
            asked[side] = press.choose_several(
                f"Which values of {quoted(target)} mean {meaning}?", values
            )
    return asked


def _ask_earlier_ratings(press: "Press", table: "Table", scale: "RatingScale") -> str | None:
    from creditcell.validation.monitor import PREVIOUS, rating_columns

    columns = rating_columns(table, scale)
    if not columns or heading_key(PREVIOUS) in map(heading_key, columns):
        return None
    question = "Which column holds earlier ratings, to compare with today's?"
    answer = press.choose(question, [_NONE, *columns], columns[0])
    return None if answer == _NONE else answer


def _ask_column(press: "Press", table: "Table", question: str) -> str | None:
    answer = press.choose(question, [_NONE, *_named(table)], _NONE)
    return None if answer == _NONE else answer


def _named(table: "Table") -> list[str]:
    return list(filter(None, table.headings))


def _workbook(press: "Press") -> Path:
    if press.book.path is None:
        raise CreditcellError(
            "Save the workbook in a folder of this computer first: the report is kept beside it."
        )
    return press.book.path


def _write(press: "Press", assessment: "Assessment", label: str) -> tuple[Path, str]:
    from creditcell_addin.reports import write_report

    press.progress("writing the report")
    workbook = _workbook(press)
    path = building.unused_name(workbook, label, ".xlsx")
    write_report(assessment, path, workbook.name)
    return path, f"{assessment.light.word}: {assessment.verdict}\nWrote {path}."
