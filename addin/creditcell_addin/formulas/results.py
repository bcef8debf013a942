"""One borrower's result cells: the formula of each, and the values that it gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from creditcell.arrays import Objects
from creditcell.inputs import CategoryInput, read_inputs
from creditcell.points import EXACT
from creditcell.ratings import ON_THE_BOUND
from creditcell.results import (
    CANNOT_BE_READ,
    MOSTLY_BLANK,
    REASONS,
    Results,
    blanks_allowed,
    headings_of,
)
from creditcell.table import Table
from creditcell.values.cells import UNREADABLE, CellError
from creditcell_addin.formulas.compiled import Compiled
from creditcell_addin.formulas.functions import no_pd, pd_of
from creditcell_addin.formulas.grades import by_grade
from creditcell_addin.formulas.legible import as_formulas_see
from creditcell_addin.formulas.reading import Reader
from creditcell_addin.formulas.syntax import repeated, stored
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.book import text_formula

LINE = "Card line"
_MOST_CHOICES = 30  # In LibreOffice.
NOT_AVAILABLE = CellError("#N/A")
_ERROR_WITHOUT_PD = ("PD", "Score", "Rating", "Decision", "Probability", "Predicted")


@dataclass(frozen=True)
class Borrower:
    """Where one borrower's cells are, in a row or down a form."""

    headers: Area
    values: Area
    inputs: Sequence[Area]
    """The cell of each of the model's inputs."""
    results: Mapping[str, Area]


def line_headings(compiled: Compiled) -> list[str]:
    """Classic formulas need a cell for each input, which holds its line on the scorecard.

    They are numbered and not named, so that the next model takes over the same columns.
    """
    return [f"{LINE} {place + 1}" for place in range(len(compiled.model.inputs))]


def result_headings(compiled: Compiled, classic: bool) -> list[str]:
    headings = headings_of(compiled.model, compiled.scale)
    own = [heading for heading in headings if compiled.has_reasons or heading not in REASONS]
    return own + line_headings(compiled) * classic


def result_formulas(compiled: Compiled, borrower: Borrower, classic: bool) -> dict[str, str]:
    """By heading, as a file stores them. They can be filled down a table."""
    at = {heading: area.a1 for heading, area in borrower.results.items()}
    first = headings_of(compiled.model)[0]
    pd, made = at[first], compiled.model.development
    if classic:
        score, formulas = _classic(compiled, borrower)
        formulas |= {"Score": score, "Rating": by_grade(pd, "_cc_grades")}
        formulas[first] = pd_of(at.get("Score", f"({score})"))
    else:
        given = f"{borrower.values.a1}, {borrower.headers.fixed}"
        formulas = {
            first: f"CREDIT_PD({given})",
            "Score": f"CREDIT_SCORE({given})",
            "Rating": f"CREDIT_RATING({pd})",
            "Note": f"CREDIT_NOTE({given})",
        }
        for number, heading in enumerate(REASONS, 1):
            formulas[heading] = f"INDEX(CREDIT_REASONS({given}), 1, {number})"
    decision = by_grade(pd, "_cc_decisions")
    cautious = f'IF({at["Note"]} = "", {decision}, SUBSTITUTE({decision}, "Approve", "Refer"))'
    labels = ", ".join(map(text_formula, (made.bad[0], made.good[0])))
    formulas |= {
        "Decision": f'IF({pd} = "", "", {cautious})',
        "Rate": f'IF(ISNUMBER({pd}), {by_grade(pd, "_cc_rates")}, "")',
        "Limit": f'IF(ISNUMBER({pd}), {by_grade(pd, "_cc_limits")}, "")',
        "Predicted": f'IF({pd} = "", "", IF({pd} >= _cc_cut_off * {ON_THE_BOUND}, {labels}))',
    }
    return {heading: stored(formulas[heading]) for heading in at}


def _classic(compiled: Compiled, borrower: Borrower) -> tuple[str, dict[str, str]]:
    """The score, and the formulas of the lines, reasons and note."""
    model, card = compiled.model, compiled.card
    headings = line_headings(compiled)
    areas = [borrower.results[heading] for heading in headings]
    lines = [area.a1 for area in areas]
    formulas = {
        heading: _line(compiled, place, cell.a1)
        for place, (heading, cell) in enumerate(zip(headings, borrower.inputs))
    }

    blanks = " + ".join(f"({line} = {card.blank_line(place)})" for place, line in enumerate(lines))
    points = " + ".join(f"INDEX(_cc_points, ABS({line}))" for line in lines)
    total = f"ROUND(_cc_base + {points}, {EXACT}) + _cc_adjustment"
    # A copy that a later model did not rewrite would read the wrong lines.
    score = f"""IF(_cc_model <> "{model.id}", #REF!,
        IF(IFERROR({blanks} <= {blanks_allowed(model)}, FALSE), {total}, NA()))"""

    whole = areas[0].around(areas[-1])
    in_order = [area[:2] for area in areas] == [(i, j) for i in whole.rows for j in whole.columns]
    numbers = ",".join(str(place + 1) for place in range(len(lines)))
    every = whole.a1 if in_order else f"CHOOSE({{{numbers}}}, {', '.join(lines)})"
    scored = f"ISNUMBER({borrower.results[headings_of(model)[0]].a1})"
    for number, heading in enumerate(REASONS, 1):
        rank = f"SUMPRODUCT(SMALL(LOOKUP(ABS({every}), _cc_lines, _cc_ranks), {number}))"
        reason = f'IF({scored}, INDEX(_cc_ranked_reasons, {rank}), "")'
        formulas[heading] = reason if number <= len(lines) else '""'

    doubts = " & ".join(
        f'IF({line} < 0, "; " & INDEX(_cc_doubts, {number}), INDEX(_cc_line_notes, {line}))'
        for number, line in enumerate(lines, 1)
    )
    unread = f"SUMPRODUCT(MATCH(TRUE, ISERROR({every}), 0))"
    blank = f"SUMPRODUCT(MATCH(1, LOOKUP(ABS({every}), _cc_lines, _cc_is_blank), 0))"
    place = f"IFERROR({unread}, {blank})"
    cells = [cell.a1 for cell in borrower.inputs]
    if len(borrower.values.rows) == 1:
        where = f"ROW({cells[0]}), {_chosen(place, [f'COLUMN({cell})' for cell in cells])}"
    else:
        where = f"{_chosen(place, [f'ROW({cell})' for cell in cells])}, COLUMN({cells[0]})"
    why = f'IFERROR(INDEX(_cc_labels, {unread}) & "{CANNOT_BE_READ}", "{MOSTLY_BLANK}")'
    formulas["Note"] = f"""IF({scored}, MID({doubts}, 3, 9999),
        "{no_pd(model)}" & {why} & ADDRESS({where}, 4))"""
    return score, formulas


def _chosen(place: str, options: Sequence[str]) -> str:
    first = f"CHOOSE({place}, {', '.join(options[:_MOST_CHOICES])})"
    if rest := options[_MOST_CHOICES:]:
        return f"IFERROR({first}, {_chosen(f'{place} - {_MOST_CHOICES}', rest)})"
    return first


def _line(compiled: Compiled, place: int, cell: str) -> str:
    """An input's line on the scorecard, with a minus if its number is outside the model's range."""

    def line(value: str) -> str:
        found = compiled.card.line(place, value)
        if isinstance(compiled.model.inputs[place], CategoryInput):
            return found
        return f"IF({compiled.inputs.unfamiliar(place, value)}, -1, 1) * ({found})"

    reader = Reader(cell, repeated, compiled.card.blank_line(place), line)
    return f"IFERROR({compiled.inputs.read(place, reader)}, NA())"


def result_values(compiled: Compiled, table: Table, classic: bool) -> dict[str, Objects]:
    """What `result_formulas` give for each row of a table, by heading."""
    results = Results(compiled.model, as_formulas_see(table, compiled.model), compiled.scale)
    columns = {heading: values.astype(object) for heading, values in results.columns().items()}
    for heading, values in columns.items():
        values[values != values] = ""
        if heading in _ERROR_WITHOUT_PD:
            values[results.unscored] = NOT_AVAILABLE
    if classic:
        columns |= _line_values(compiled, results)
        notes = columns["Note"]
        for row in np.flatnonzero(results.unscored).tolist():
            label, unread, rest = notes[row].partition(CANNOT_BE_READ)
            notes[row] = label + unread + rest.partition(' ("')[0]
    return {heading: columns[heading] for heading in result_headings(compiled, classic)}


def _line_values(compiled: Compiled, results: Results) -> dict[str, Objects]:
    inputs, table = compiled.model.inputs, results.table
    read = read_inputs(inputs, table, [table.find(input_.name) for input_ in inputs])
    columns = {}
    for place, (heading, values, bins) in enumerate(
        zip(line_headings(compiled), read, results.bins)
    ):
        lines = compiled.card.lines_of(place, values, bins)
        if not isinstance(inputs[place], CategoryInput):
            lines[inputs[place].unfamiliar(values)] *= -1
        columns[heading] = lines.astype(object)
        columns[heading][values == UNREADABLE] = NOT_AVAILABLE
    return columns
