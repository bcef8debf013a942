"""A scorecard on a sheet: a line for each bin, and formulas that find a value's line."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from creditcell.arrays import Floats, Indices
from creditcell.inputs import CategoryInput, Input
from creditcell.listings import bin_label
from creditcell.model import Model
from creditcell.points import EXACT
from creditcell.results import FIRST_BLANK
from creditcell.scorecard import Bin, CodeBin, Scorecard, Term, slots_of
from creditcell_addin.formulas.blocks import Block
from creditcell_addin.formulas.syntax import Names, for_each_input, formula, signs
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.page import Page

_WORKINGS = ("Is blank", "Note", "Rank", "Reason of this rank")


class _Line(NamedTuple):
    label: str
    start: float | None
    bin: Bin
    reason: str
    note: str = ""
    counted: bool = True
    """False for the further categories of a bin, whose counts stand beside its first."""


def _lines(term: Term, input_: Input) -> Iterator[_Line]:
    """Ranges and then codes, or else a new category and then the known ones; and a blank last."""
    labels, reasons = term.labels(input_), term.reasons(input_)
    if isinstance(input_, CategoryInput):
        _, places, own = slots_of(term, input_)
        yield _Line("any other", None, term.bins[places[0]], own[0], input_.doubt, False)
        for name, place, reason in zip(input_.categories, places[1:], own[1:]):
            bin_ = term.bins[place]
            yield _Line(name, None, bin_, reason, "", getattr(bin_, "values", ())[:1] == (name,))
    else:
        for bin_, label, reason in zip(term.bins[:-1], labels, reasons):
            start = bin_.code if isinstance(bin_, CodeBin) else getattr(bin_, "start", None)
            yield _Line(bin_label(label, bin_), start, bin_, reason)
    note = "" if input_.blanks_seen else input_.label + FIRST_BLANK
    yield _Line(bin_label(labels[-1], term.bins[-1]), None, term.bins[-1], reasons[-1], note)


class CardPage:
    explanation = "The score is the base points plus one line of each input, plus the adjustment."

    def __init__(self, page: Page, top: int, model: Model, card: Scorecard) -> None:
        self._terms, self._inputs = card.terms, model.inputs
        points = styles.NUMBER.but(number_format=f"{0:.{model.points.decimals}f}")
        looks = {
            "Input": styles.TEXT,
            "Bin": styles.TEXT,
            "From, or code": styles.NUMBER,
            "Points": points.but(bold=True),
            "Average points": points,
            "Against average": points,
            "Rows": styles.WHOLE,
            f"{model.development.event.capitalize()} rate": styles.PERCENT,
            "Reason, if it costs points": styles.TEXT,
            "Line": styles.NUMBER.but(colour=styles.GREY),
        }
        self._block = block = Block(page, top, looks | dict.fromkeys(_WORKINGS, styles.PLAIN))
        lines = [list(_lines(*pair)) for pair in zip(card.terms, model.inputs)]
        self._firsts = np.cumsum([0, *map(len, lines)]).tolist()
        self._fill(lines)
        block.put(hidden=_WORKINGS)
        for first, input_, own in zip(self._firsts, model.inputs, lines):
            page.put(top + 1 + first, 0, input_.name, styles.TEXT.but(bold=True, fill=styles.MIST))
            page.widen(0, len(input_.name) + 5)
            for row, line in enumerate(own if getattr(input_, "dates", False) else [], first):
                page.put(*block.area("From, or code", row)[:2], line.start, styles.DATE)

        self.watched = [block.area("From, or code").around(block.area("Average points"))]
        self.names: Names = {
            "_cc_lines": block.cells("Line"),
            "_cc_points": block.cells("Points"),
            "_cc_gains": block.cells("Against average"),
            "_cc_reasons": block.cells("Reason, if it costs points"),
            "_cc_is_blank": block.cells("Is blank"),
            "_cc_line_notes": block.cells("Note"),
            "_cc_ranks": block.cells("Rank"),
            "_cc_ranked_reasons": block.cells("Reason of this rank"),
        }

    def _fill(self, lines: list[list[_Line]]) -> None:
        block = self._block
        flat = [
            (t, line, line is own[0], line is own[-1])
            for t, own in zip(self._terms, lines)
            for line in own
        ]
        gains = np.round([line.bin.points - term.average for term, line, *_ in flat], EXACT)
        order = np.argsort(gains, kind="stable")
        ranks = np.argsort(order) + 1
        average = ""
        for place, (term, line, first, last) in enumerate(flat):
            if first:
                average = block.area("Average points", place, 1).fixed
            number, gain = block.beside("Line"), block.beside("Against average")
            rows = line.bin.rows if line.counted else None
            # A tie goes to the earlier input.
            rank = (
                f"SUMPRODUCT((_cc_gains < {gain}) + (_cc_gains = {gain}) * (_cc_lines <= {number}))"
            )
            ranked = f"MATCH({number}, _cc_ranks, 0)"
            block.rows.append(
                [
                    None,
                    line.label,
                    line.start,
                    line.bin.points,
                    term.average if first else None,
                    formula(
                        f"ROUND({block.beside('Points')} - {average}, {EXACT})",
                        float(gains[place]) + 0.0,
                    ),
                    rows,
                    line.bin.defaults / rows if rows else None,
                    line.reason,
                    formula(
                        f"ROWS({block.area('Bin', -1, 1).fixed}:{block.beside('Bin')}) - 1",
                        place + 1,
                    ),
                    int(last),
                    line.note and f"; {line.note}",
                    formula(rank, int(ranks[place])),
                    formula(
                        f'IF(INDEX(_cc_gains, {ranked}) < 0, INDEX(_cc_reasons, {ranked}), "")',
                        flat[order[place]][1].reason if gains[order[place]] < 0 else "",
                    ),
                ]
            )

    def blank_line(self, place: int) -> str:
        return self._block.cell("Line", self._firsts[place + 1] - 1)

    def line(self, place: int, value: str) -> str:
        """The line of an input's value, which is not blank."""
        block, first, term = self._block, self._firsts[place], self._terms[place]
        line = block.cell("Line", first)
        if isinstance(self._inputs[place], CategoryInput):
            return f"{line} + {value}"
        if edges := len(term.edges):
            starts = block.cells("From, or code", first + 1, edges)
            line += f" + SUMPRODUCT(--({signs(value, starts)} >= 0))"
        if count := len(term.bins) - edges - 2:
            codes, own = (
                block.cells(h, first + edges + 1, count) for h in ("From, or code", "Line")
            )
            # Codes stand under the ranges, so the line of a code is the larger.
            line = f"MAX({line}, SUMPRODUCT(({signs(value, codes)} = 0) * {own}))"
        return line

    def lines_of(self, place: int, values: Floats, bins: Indices) -> Indices:
        """What `line` and `blank_line` give for some values, whose bins are known."""
        first, blank = self._firsts[place] + 1, self._firsts[place + 1]
        if isinstance(self._inputs[place], CategoryInput):
            bins = np.where(np.isfinite(values), values + 1, 0).astype(np.intp)
        lines: Indices = np.where(np.isnan(values), blank, first + bins)
        return lines

    def functions(self) -> Names:
        count = len(self._terms)
        lines = {
            f"_cc_line_{place + 1}": f"""LAMBDA(x,
                IF(ISNUMBER(x), {self.line(place, "x")}, {self.blank_line(place)}))"""
            for place in range(count)
        }
        return lines | {
            "_cc_lines_of": f"LAMBDA(values, {for_each_input('_cc_line', count)})",
            "_cc_total": f"""LAMBDA(values, ROUND(
                _cc_base + SUM(MAP(_cc_lines_of(values), LAMBDA(k, INDEX(_cc_points, k, 1) + 0))),
                {EXACT}))""",
            "_cc_reasons_of": """LAMBDA(values, LET(own_lines, _cc_lines_of(values), _cc_costliest(
                MAP(own_lines, LAMBDA(k, INDEX(_cc_gains, k, 1))),
                LAMBDA(k, INDEX(_cc_reasons, INDEX(own_lines, k, 1), 1)))))""",
        }
