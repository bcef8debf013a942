"""The user's own mapping: rows by their labels, sums of rows, and typed amounts.

Rows are named by label and not by number, so a correction still holds in next year's statements.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np

from creditcell.arrays import Floats
from creditcell.companies.items import ITEMS
from creditcell.companies.lines import Line, Reading, added, agree
from creditcell.companies.mapping import Taken
from creditcell.companies.periods import period_of
from creditcell.companies.vocabulary import item_named
from creditcell.errors import CreditcellError
from creditcell.headings import heading_key
from creditcell.values.cells import is_blank
from creditcell.values.numbers import read_number
from creditcell.wording import listed, quoted

Correction = str | float | Mapping[int, Any]
"""Text such as "[Loans] + [Overdraft]; 2023: 1200", or 0, or an amount for each year."""

_TERM = re.compile(r"\s*([-+]?)\s*\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\s*")
_PIECE = re.compile(r"(?:\[[^\]]*\]|[^;])+")
_NONE = ("none", "absent")


def references(reading: Reading) -> dict[str, Line]:
    """The shortest name that picks out each line: its label, else with its sheet and turn."""
    groups: dict[str, list[tuple[str, Line]]] = {}
    for block in reading.blocks:
        for line in block.lines:
            if line.label and not line.made:
                groups.setdefault(heading_key(line.label), []).append((block.sheet, line))
    names = {}
    for group in groups.values():
        counts, turns = Counter(sheet for sheet, _ in group), Counter[str]()
        for sheet, line in group:
            turns[sheet] += 1
            name = line.label if len(counts) == 1 else f"{sheet}!{line.label}"
            names[name if counts[sheet] == 1 else f"{name} #{turns[sheet]}"] = line
    return names


def item_key(name: str) -> str:
    if key := item_named(name):
        return key
    near = get_close_matches(name.capitalize(), [one.name for one in ITEMS.values()], 1, 0.3)
    example = quoted(near[0] if near else "Current liabilities")
    raise CreditcellError(f"{quoted(name)} is not a line item: use a name such as {example}.")


def corrected(
    taken: dict[str, Taken], mapping: Mapping[str, Correction], reading: Reading
) -> Iterator[str]:
    """Apply the user's corrections. Yields the faults of those that cannot be applied."""
    for name, correction in mapping.items():
        key = item_key(name)
        try:
            if not is_blank(correction):
                taken[key] = _applied(correction, taken.get(key), reading)
        except CreditcellError as error:
            taken.pop(key, None)
            yield f"In the mapping of {ITEMS[key].name}, {error}."


def _applied(correction: Correction, found: Taken | None, reading: Reading) -> Taken:
    rows, typed = _parsed(correction)
    blank = np.full(len(reading.year), np.nan)
    result = found or Taken(blank, "")
    if rows.lower() in _NONE:
        result = Taken(blank, "Left out by you", by_user=True)
    elif rows and read_number(rows, ".") == 0:
        result = Taken(np.zeros(len(blank)), "Nil, as you typed", by_user=True)
    elif math.isfinite(number := read_number(rows, ".")):
        if len(blank) > 1:
            raise CreditcellError(f"say which year {rows} is for, as in {reading.year[-1]}: {rows}")
        typed = {int(reading.year[0]): number}
    elif rows:
        result = _summed(rows, reading)
    if not typed:
        return result
    if len(reading.names) > 1:
        raise CreditcellError("a typed amount fits one company only: put it in the portfolio")
    amounts: Floats = result.amounts.copy()
    for year, amount in typed.items():
        amounts[reading.year == year] = amount
    source = f"typed for {listed(map(str, sorted(typed)))}"
    source = f"{result.source}; {source}" if result.source else source.capitalize()
    if result.rival:
        amounts[~np.isin(reading.year, list(typed))] = np.nan
    return Taken(amounts, source, result.lines, by_user=True)


def _parsed(correction: Correction) -> tuple[str, dict[int, float]]:
    """The rows that a correction names, and its typed amounts by year."""
    rows, pairs = [], list(correction.items()) if isinstance(correction, Mapping) else []
    for piece in [] if isinstance(correction, Mapping) else _PIECE.findall(str(correction)):
        year, colon, amount = piece.partition(":")
        if colon and period_of(year):
            pairs.append((year, amount))
        elif piece.strip():
            rows.append(piece.strip())
    typed = {}
    for year, amount in pairs:
        period, number = period_of(year), read_number(amount, ".")
        if period is None or math.isinf(number):
            raise CreditcellError(
                f"{quoted(amount)} for {quoted(year)} is not an amount for a year"
            )
        if not math.isnan(number):
            typed[period.year] = number
    return "; ".join(rows), typed


def _summed(text: str, reading: Reading) -> Taken:
    terms = _TERM.findall(text)
    if not terms or _TERM.sub("", text) or not all(sign for sign, _ in terms[1:]):
        terms = [("", text)]
        if not _matches(text, reading):
            pieces = re.split(r" ([-+]) ", text)
            terms = list(zip(["", *pieces[1::2]], (piece.strip("[] ") for piece in pieces[::2])))
    lines = [_line(name, reading) for _, name in terms]
    amounts = [
        np.where(np.isfinite(line.amounts) & (sign == "-"), -line.amounts, line.amounts)
        for (sign, _), line in zip(terms, lines)
    ]
    source = " ".join(f"{sign} {line}" for (sign, _), line in zip(terms, lines)).strip()
    return Taken(added(amounts), source, lines, by_user=True)


def _matches(name: str, reading: Reading) -> Sequence[Line]:
    key = heading_key(name)
    return [
        line
        for block in reading.blocks
        for line in block.lines
        if key in (heading_key(line.label), heading_key(f"{block.sheet}!{line.label}"))
    ]


def _line(name: str, reading: Reading) -> Line:
    lines = _matches(name, reading)
    if not lines and (turn := re.fullmatch(r"(.*) #([1-9]\d{0,3})", name)):
        lines = _matches(turn[1], reading)[int(turn[2]) - 1 : int(turn[2])]
    if lines and all(agree(lines[0].amounts, line.amounts) for line in lines[1:]):
        return lines[0]
    known = references(reading)
    if lines:
        options = listed((f"[{one}]" for one, line in known.items() if line in lines), 4, "or")
        raise CreditcellError(f"several rows are labelled {quoted(name)}: write {options}")
    near = get_close_matches(name, known, n=1, cutoff=0.5)
    hint = f"the nearest is [{near[0]}]" if near else "write a row's label in square brackets"
    raise CreditcellError(f"no row is labelled {quoted(name)}: {hint}")
