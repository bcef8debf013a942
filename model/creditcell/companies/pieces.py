"""Items that a statement spreads over neighbouring rows, some of which are taken off."""

import re
from dataclasses import replace
from itertools import takewhile

import numpy as np

from creditcell.companies.lines import Line, added, agree
from creditcell.companies.proofs import FEW, made_of, sum_of
from creditcell.companies.vocabulary import words_of

_ALLOWANCE = r"(?:allowance|provision|reserve)(?: for)?"
_ADDED = {
    "cash": r"(?:petty )?cash(?: (?:at |in |on )?(?:bank|hand))*|balance with bank|checking|saving"
    r"|(?:other )?bank(?: current| deposit)?(?: balance| account)?(?: other than[\w ]*)?"
    r"|(?:checking|saving) account",
    "revenue": r"(?:service|product|subscription|rental|licen[cs]e|maintenance|consulting|contract"
    r"|export|other(?: operating)?) (?:revenue|sale)|(?:service|fee) income|sale service",
    "debt": r"(?!.*interest).*(?:subordinated|director|shareholder|owner|related party).*"
    r"(?:loan|debt)|loan from .*",
}
_TAKEN_OFF = {
    "receivables": rf"{_ALLOWANCE}(?: (?:doubtful|bad|uncollect|expected|credit|impair)[\w ]*)?",
    "inventory": rf"(?:inventory |stock )?{_ALLOWANCE} (?:obsole|slow)[\w ]*|inventory reserve",
    "intangibles": r"accumulated (?:amortization|impairment)[\w ]*",
    "revenue": r"(?:sale |customer |trade )?(?:(?:return|allowance|discount|rebate|refund) ?)+"
    r"(?:inward|allowed|given)?|excise duty",
}


def join_pieces(lines: list[Line]) -> None:
    """Put one line for the whole item after its rows, which then stand for nothing themselves."""
    for line in list(lines):
        key = line.item or ""
        if not line.meaning or line.made or key not in _ADDED | _TAKEN_OFF:
            continue
        place = lines.index(line)
        before = _run(line, lines[max(place - FEW, 0) : place][::-1], _ADDED.get(key))[::-1]
        after = _run(line, lines[place + 1 : place + FEW], _ADDED.get(key), _TAKEN_OFF.get(key))
        less = [row for row in after if _run(line, [row], _TAKEN_OFF.get(key))]
        more = [row for row in (*before, line, *after) if row not in less]
        if len(more) > 1 and _is_whole(line, [row for row in more if row is not line], lines):
            continue
        if re.search(r"\bnet\b", line.label.lower()):
            less = []
        if len(more) + len(less) == 1 or (key == "revenue" and (line.amounts < 0).any()):
            continue
        amounts = added([sum_of(more), *(-abs(row.amounts) for row in less)])
        amounts[np.isnan(sum_of(more))] = np.nan
        label = " - ".join([" + ".join(map(_quoted, more)), *map(_quoted, less)])
        whole = replace(made_of(label, more + less, amounts, key), meaning=line.meaning)
        end = place + len(after) + 1
        for row in more:
            row.meaning = None
        if not any(row.item == key and agree(row.amounts, amounts) for row in lines[end : end + 1]):
            lines.insert(end, whole)


def _quoted(line: Line) -> str:
    return f'"{line.label}"'


def _run(line: Line, rows: list[Line], *patterns: str | None) -> list[Line]:
    def fits(row: Line) -> bool:
        words = words_of(row.label)
        named = any(pattern and re.fullmatch(pattern, words) for pattern in patterns)
        return named and row.section == line.section and words != words_of(line.label)

    return list(takewhile(fits, rows))


def _is_whole(line: Line, others: list[Line], lines: list[Line]) -> bool:
    """Whether the rows beside a line only tell what is in it."""
    words = words_of(line.label)
    if words.startswith("total") or agree(line.amounts, sum_of(others)):
        return True
    if line.item != "revenue":
        return False
    first = {row.item: row.amounts for row in reversed(lines)}
    if {"cost_of_sales", "gross_profit"} <= set(first):
        return bool(
            agree(line.amounts, added([abs(first["cost_of_sales"]), first["gross_profit"]]))
        )
    return "sale" not in words
