"""Telling losses from profits, by the arithmetic of an income statement and by its labels."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from creditcell.arrays import Floats
from creditcell.companies.items import PROFITS
from creditcell.companies.lines import Line, close
from creditcell.companies.proofs import FEW, sum_of
from creditcell.companies.vocabulary import words_of

_EARNED = re.compile(
    r"^(?!.*(?:cost|tax on)).*(?:income(?! tax)|gain|revenue|receiv|tax (?:credit|benefit))"
)
_NEAR = 0.25
"""Rows that come this near to a loss of the size shown put an unsigned result in doubt."""


def names_a_loss(line: Line) -> bool:
    return line.item in PROFITS and bool(re.search("loss|deficit|result", line.label.lower()))


def signs_of(line: Line) -> Floats:
    """For each year, 1 if the amount stands as typed, -1 if it is to be turned, 0 if in doubt."""
    signs = np.full(len(line.amounts), np.nan) if line.signs is None else line.signs
    usual = 1.0
    if line.meaning and line.meaning.loss:
        proved = set(signs[abs(signs) == 1].tolist())
        if not (line.amounts < 0).any():
            usual = -1
        elif len(proved) == 1:
            usual = proved.pop()
        elif line.meaning.turned or (line.amounts > 0).any():
            usual = 0
    given = np.isfinite(line.amounts) & (line.amounts != 0)
    return np.where(given, np.nan_to_num(signs, nan=usual), 1)


def signed(line: Line) -> Floats:
    return line.amounts * np.where(signs_of(line) < 0, -1, 1)


def prove_signs(lines: Sequence[Line]) -> None:
    """Each result is the one above it, less the rows between them."""
    results = [(place, line) for place, line in enumerate(lines) if line.item in PROFITS]
    if _is_ledger(lines):  # Profits are credits here, and are all turned later.
        for _, line in results:
            if line.meaning and line.meaning.loss:
                line.signs = 1.0 * (line.meaning.turned | (line.amounts > 0))
        return
    for (start, above), (end, line) in pairwise(results):
        if PROFITS.index(above.item) < PROFITS.index(line.item) and end - start <= 2 * FEW:
            with np.errstate(invalid="ignore"):
                _prove(above, lines[start + 1 : end], line)


def _is_ledger(lines: Sequence[Line]) -> bool:
    revenue = np.array([line.amounts for line in lines if line.item == "revenue"])
    return bool((revenue < 0).any() and not (revenue > 0).any())


def _prove(above: Line, steps: Sequence[Line], line: Line) -> None:
    def total(earned: bool) -> Floats:
        rows = [one for one in steps if bool(_EARNED.search(words_of(one.label))) == earned]
        return np.nan_to_num(sum_of(rows), posinf=np.nan) if rows else np.zeros(len(line.amounts))

    costs, earned, typed = abs(total(False)), total(True), line.amounts
    interest = [one.item for one in steps] == ["interest"] and "net" not in steps[0].label.lower()
    if interest and names_a_loss(above) and names_a_loss(line):
        # Interest can only add to a result that is a loss.
        grew = (above.amounts > 0) & close(above.amounts + costs, typed)
        grew &= ~close(above.amounts, typed)
        known = np.full(len(typed), np.nan) if above.signs is None else above.signs
        above.signs = np.where(grew & (known != 1), -1, known)
    start = np.where(signs_of(above) == 0, np.nan, signed(above)) + earned
    ends = np.array([start - costs, start + costs])  # Tax, for one, may be a credit.
    same, turned = (close(ends, sign * typed).any(axis=0) for sign in (1, -1))
    # A minus sign is never lost on a label that does not speak of a loss.
    turned &= (typed > 0) | bool(line.meaning and line.meaning.loss)
    unsure = names_a_loss(line) and not (line.meaning and line.meaning.loss)
    doubt = unsure & (typed > 0) & close(ends[0], -typed, _NEAR)
    line.signs = np.select([same & ~turned, turned & ~same, doubt], [1, -1, 0], np.nan)


def check_net_income(lines: Sequence[Line]) -> None:
    """With only tax between them, net income cannot be far over the profit before tax."""
    first = {line.item: place for place, line in reversed(list(enumerate(lines)))}
    if not {"revenue", "pretax_profit", "net_income"} <= set(first) or _is_ledger(lines):
        return
    steps = lines[first["pretax_profit"] + 1 : first["net_income"]]
    if steps and all("tax" in words_of(step.label).split() for step in steps):
        before, net = signed(lines[first["pretax_profit"]]), lines[first["net_income"]]
        tax = abs(sum_of(steps))
        # Summaries leave out small rows, such as the share of associates.
        slack = np.maximum(0.5 * abs(before), 0.02 * lines[first["revenue"]].amounts)
        with np.errstate(invalid="ignore"):
            net.rows_give = np.where(signed(net) > before + tax + slack, before - tax, np.nan)
