"""The AUC and PSI of lines of raw cells."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from creditcell.arrays import Floats
from creditcell.errors import CreditcellError
from creditcell.table import Table
from creditcell.validation.ranking import Ranking
from creditcell.validation.stability import Shift, shift_of_numbers
from creditcell.values.categories import read_category
from creditcell.values.cells import BLANK, UNREADABLE, CellError, as_array, map_distinct
from creditcell.wording import quoted

Address = Callable[[int], str]

_NOT_AVAILABLE = CellError("#N/A")
_OUTCOMES = {"": BLANK, "1": 1.0, "true": 1.0, "yes": 1.0, "0": 0.0, "false": 0.0, "no": 0.0}


def auc_of(
    pds: Sequence[Any], outcomes: Sequence[Any], at_pd: Address, at_outcome: Address
) -> float:
    if len(pds) != len(outcomes):
        raise CreditcellError(
            f"There are {len(pds):,} PDs and {len(outcomes):,} outcomes: give ranges of one size."
        )
    risks, bad = _numbers(pds, at_pd), _outcomes(outcomes)
    if isinstance(pds[0], str) and risks[0] == bad[0] == UNREADABLE:
        risks[0] = bad[0] = BLANK
    _refuse_unreadable(risks, pds, at_pd, "a number")
    _refuse_unreadable(bad, outcomes, at_outcome, "1, 0, TRUE, FALSE, Yes or No")
    known = ~np.isnan(risks + bad)
    if not 0 < bad[known].sum() < known.sum():
        raise CreditcellError("An AUC needs at least one PD with a default and one without.")
    return Ranking(risks[known], bad[known], np.ones(known.sum())).auc


def psi_of(
    before: Sequence[Any], after: Sequence[Any], at_before: Address, at_after: Address
) -> float:
    sides = [(before, at_before), (after, at_after)]
    numbers = [_numbers(*side) for side in sides]
    if np.isfinite(numbers[0]).sum() < np.isinf(numbers[0][1:]).sum() + (len(before) == 1):
        numbers = _category_places(before, after)
        filled = [_filled(values, *side, "a value") for values, side in zip(numbers, sides)]
        bands = int(max(values.max() for values in filled)) + 1
        return Shift(*(np.bincount(each.astype(int), minlength=bands) * 1.0 for each in filled)).psi
    for values, (cells, _) in zip(numbers, sides):
        if isinstance(cells[0], str) and values[0] == UNREADABLE:
            values[0] = BLANK
    return shift_of_numbers(*(_filled(n, *side, "a number") for n, side in zip(numbers, sides))).psi


def _category_places(before: Sequence[Any], after: Sequence[Any]) -> list[Floats]:
    places: dict[str, int] = {}

    def place(cell: object) -> float:
        name = "" if cell == _NOT_AVAILABLE else read_category(cell)
        if not name:
            return UNREADABLE if name is None else BLANK
        return float(places.setdefault(name.lower(), len(places)))

    both = [np.array(map_distinct(place, cells)) for cells in (before, after)]
    heading = both[0][0]
    if all(
        each[0] == heading and np.count_nonzero(each == heading) == 1 < len(each) for each in both
    ):
        both[0][0] = both[1][0] = BLANK
    return both


def _numbers(cells: Sequence[Any], address: Address) -> Floats:
    """#N/A is how a row with no PD shows, so it counts as a blank."""
    values = Table(("",), [cells], lambda row, _: address(row), whole=False).numbers(0)
    values[
        [row for row in np.flatnonzero(np.isinf(values)).tolist() if cells[row] == _NOT_AVAILABLE]
    ] = BLANK
    return values


def _outcomes(cells: Sequence[Any]) -> Floats:
    plain = as_array(cells)
    if plain.dtype == float:
        return np.where((plain == 0) | (plain == 1) | np.isnan(plain), plain, UNREADABLE)
    return np.array(map_distinct(_outcome, cells))


def _outcome(cell: object) -> float:
    name = "" if cell == _NOT_AVAILABLE else read_category(cell)
    return UNREADABLE if name is None else _OUTCOMES.get(name.lower(), UNREADABLE)


def _filled(values: Floats, cells: Sequence[Any], address: Address, wanted: str) -> Floats:
    _refuse_unreadable(values, cells, address, wanted)
    if np.isnan(values).all():
        raise CreditcellError(f"The range from {address(0)} is empty: give it some values.")
    return values[~np.isnan(values)]


def _refuse_unreadable(values: Floats, cells: Sequence[Any], address: Address, wanted: str) -> None:
    if np.isinf(values).any():
        row = int(np.isinf(values).argmax())
        raise CreditcellError(
            f"{quoted(cells[row])} in {address(row)} is not {wanted}: correct it."
        )
