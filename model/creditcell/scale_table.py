"""Reading a user's master scale or lending policy from a table."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from creditcell.errors import CreditcellError
from creditcell.headings import heading_words
from creditcell.ratings import DECISIONS, Decision, Grade, RatingScale
from creditcell.table import Table
from creditcell.values.categories import read_category
from creditcell.values.cells import is_blank
from creditcell.wording import figure, listed, quoted

# The first role that a heading's words fit is its role.
_ROLES = {
    "decision": {"decision", "action"},
    "lower": {"above", "from", "lower", "low", "min", "minimum", "over"},
    "upper": {"to", "upper", "high", "max", "maximum", "bound"},
    "pd": {"pd", "probability"},
    "rate": {"rate", "interest", "apr"},
    "limit": {"limit", "amount"},
    "name": {"grade", "rating", "band", "class"},
}
_UNHEADED_ORDER = ("name", "upper", "decision", "rate", "limit")
_CLOSE = 1e-12


def read_scale(
    rows: Any,
    address: Callable[[int, int], str] = lambda row, column: f"row {row + 1}, column {column + 1}",
) -> RatingScale:
    """A scale from a DataFrame or rows of cells, best grade first.

    The columns are the grade, its highest PD and, for a policy, the decision, rate and limit.
    Under headings they may come in any order, and a column of lower bounds is checked too.

    >>> read_scale([["Low", "2%"], ["High", 1]]).grades[0].pd_up_to
    0.02
    """
    if hasattr(rows, "iloc"):
        rows = [list(rows.columns), *rows.to_numpy(dtype=object).tolist()]
    return ScaleTable([list(row) for row in rows], address).scale()


def _role(cell: object) -> str | None:
    words = set(heading_words(cell)) if isinstance(cell, str) else set()
    if not words & _ROLES["pd"] and not words & {"default", "lower", "upper"}:
        for role in ("rate", "limit"):  # "Max limit" is no PD bound.
            if words & _ROLES[role]:
                return role
    return next((role for role, marks in _ROLES.items() if words & marks), None)


def _layout(rows: Sequence[Sequence[Any]]) -> tuple[int, dict[str, int]]:
    """The first row of grades, and the column of each role."""
    for number, row in enumerate(rows):
        roles = {_role(cell): place for place, cell in reversed(list(enumerate(row)))}
        if "name" in roles and ("upper" in roles or "pd" in roles):
            found = {role: place for role, place in roles.items() if role}
            return number + 1, {"upper": found.get("pd", 0)} | found
    width = max(map(len, rows), default=0)
    return 0, dict(zip(_UNHEADED_ORDER, range(width)))


class ScaleTable:
    """Which rows hold grades, and which column plays which role."""

    def __init__(self, rows: list[list[Any]], address: Callable[[int, int], str]) -> None:
        first, self.places = _layout(rows)
        if "upper" not in self.places:
            raise CreditcellError("A rating scale needs a column of grades and one of PD bounds.")
        width = max(map(len, rows))
        padded = [row + [None] * (width - len(row)) for row in rows]
        numbers = [
            number
            for number in range(first, len(rows))
            if not all(is_blank(padded[number][place]) for place in self.places.values())
        ]
        # A line of text under a gap at the foot is a remark, not a grade.
        while len(numbers) > 1 and numbers[-1] - numbers[-2] > 1:
            if sum(not is_blank(cell) for cell in padded[numbers[-1]]) > 1:
                break
            numbers.pop()
        if not numbers:
            raise CreditcellError("The rating scale has no grades.")
        self.rows = numbers
        self.table = Table(
            tuple(map(str, padded[first - 1])) if first else ("",) * width,
            list(zip(*(padded[number] for number in numbers))),
            lambda row, column: address(numbers[row], column),
        )
        heading = self.table.headings[self.places["upper"]]
        self.in_percent = "%" in heading and self.numbers("upper")[-1] == 100

    def refuse(self, row: int, role: str, problem: str) -> NoReturn:
        raise CreditcellError(f"{self.table.address(row, self.places[role])}: {problem}")

    def numbers(self, role: str) -> list[float | None]:
        if role not in self.places:
            return [None] * len(self.table)
        values = self.table.numbers(self.places[role]).tolist()
        for row, value in enumerate(values):
            if math.isinf(value) or value < 0:
                cell = quoted(self.table.columns[self.places[role]][row])
                self.refuse(row, role, f"{cell} is not a number of 0 or more; correct it.")
        return [None if math.isnan(value) else value for value in values]

    def pds(self, role: str) -> list[float | None]:
        values = self.numbers(role)
        return (
            [value and float(f"{value:.15f}e-2") for value in values] if self.in_percent else values
        )

    def names(self) -> list[str]:
        names: list[str] = []
        for row, name in enumerate(map(read_category, self.table.columns[self.places["name"]])):
            if not name:
                self.refuse(row, "name", "the grade has no name; give it one.")
            if name.lower() in map(str.lower, names):
                self.refuse(row, "name", f"grade {quoted(name)} appears twice; rename one.")
            names.append(name)
        return names

    def bounds(self) -> list[float]:
        bounds = [0.0]
        for row, (lower, upper) in enumerate(zip(self.pds("lower"), self.pds("upper"))):
            before = f"{figure(bounds[-1] * 100)}%"
            if upper is None or upper > 1:
                self.refuse(row, "upper", "give a PD bound of at most 100%, such as 2.5% or 0.025.")
            if upper <= bounds[-1]:
                self.refuse(
                    row, "upper", f"the PD bound must be above {before}; list the best grade first."
                )
            if lower is not None and abs(lower - bounds[-1]) > _CLOSE:
                fault = "leaves a gap after" if lower > bounds[-1] else "overlaps"
                self.refuse(row, "lower", f"this {fault} the grade before; start it at {before}.")
            bounds.append(upper)
        if bounds[-1] < 1:
            self.refuse(len(bounds) - 2, "upper", "this leaves a gap; end the last grade at 100%.")
        return bounds[1:]

    def decisions(self) -> Iterable[Decision | None]:
        cells = self.table.columns[self.places["decision"]] if "decision" in self.places else []
        if all(map(is_blank, cells)):
            return [None] * len(self.table)
        ranks = [0]
        for row, cell in enumerate(cells):
            decision = (read_category(cell) or "").capitalize()
            if decision not in DECISIONS:
                self.refuse(row, "decision", f"choose {listed(DECISIONS, last='or')}.")
            ranks.append(DECISIONS.index(decision))
            if ranks[-1] < ranks[-2]:
                self.refuse(
                    row,
                    "decision",
                    f"{decision} follows {DECISIONS[ranks[-2]]}; a riskier grade cannot be "
                    "treated better than a safer one.",
                )
        return [DECISIONS[rank] for rank in ranks[1:]]

    def scale(self) -> RatingScale:
        terms = self.decisions(), self.numbers("rate"), self.numbers("limit")
        return RatingScale(tuple(map(Grade, self.names(), self.bounds(), *terms)))
