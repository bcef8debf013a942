"""Lines that a statement does not give, but that its other rows prove."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

import numpy as np

from creditcell.arrays import Floats
from creditcell.companies.lines import Line, added, agree, close
from creditcell.companies.vocabulary import (
    Meaning,
    Section,
    is_other_asset,
    is_short_term,
    may_be_debt,
    section_of,
    words_of,
)

TOTALS: dict[Section, str] = {
    "current assets": "current_assets",
    "non-current assets": "non_current_assets",
    "current liabilities": "current_liabilities",
    "non-current liabilities": "non_current_liabilities",
}
GRAND_TOTALS = {
    "total_assets", "total_liabilities", "total_funding", "net_assets", "net_current_assets",
    "capital_employed", "total_equity", "equity",
}  # fmt: skip
FEW = 40
"""The most rows that one subtotal is taken to add up."""

_LASTING = {"fixed_assets", "intangibles", "long_term_debt", "share_capital", "retained_earnings"}
_NIL_IN: dict[str, Section] = {
    "inventory": "current assets",
    "intangibles": "non-current assets",
    "short_term_debt": "current liabilities",
    "long_term_debt": "non-current liabilities",
}
_THIS_YEAR = re.compile(r"(?:current (?:year|period)|this year|ytd) (?:net )?(?:income|loss)")


def is_bare(line: Line) -> bool:
    return not line.heading and words_of(line.label) in ("", "total")


def is_total(line: Line) -> bool:
    return line.item in GRAND_TOTALS or line.item in TOTALS.values()


def sum_of(lines: Sequence[Line]) -> Floats:
    """The sum of some rows, with the subtotals among them counted once."""
    kept: list[Floats] = []
    for line in lines:
        runs = range(2, min(len(kept), FEW) + 1)
        count = next((n for n in runs if adds_up(line, kept[-n:])), 0)
        if not count and kept and words_of(line.label).startswith("total"):
            count = int(adds_up(line, kept[-1:]))
        kept[len(kept) - count :] = [line.amounts]
    return added(kept)


def adds_up(line: Line, parts: Sequence[Floats]) -> bool:
    return bool(np.nansum(abs(line.amounts)) and agree(abs(line.amounts), abs(added(parts))))


def rows_totalled(lines: Sequence[Line], place: int) -> list[Line]:
    """The rows since the last total or section, if the line at `place` is their sum."""
    rows: list[Line] = []
    for line in reversed(lines[max(place - FEW, 0) : place]):
        if section_of(line.label) if line.heading else is_total(line):
            break
        if not line.heading:
            rows.insert(0, line)
            sums = sum_of(rows), added([row.amounts for row in rows])
            if len(rows) > 1 and any(adds_up(lines[place], [total]) for total in sums):
                return rows
    return []


def made_of(label: str, rows: Sequence[Line], amounts: Floats, item: str, rank: int = 1) -> Line:
    return Line(label, rows[0].where, amounts, _unreadable(rows), Meaning(item, rank), made=True)


def _unreadable(rows: Sequence[Line]) -> Callable[[int], str]:
    return lambda year: next(row.cell(year) for row in rows if np.isinf(row.amounts[year]))


def section_totals(lines: list[Line]) -> Iterator[Line]:
    """The totals of sections that have a heading and rows, but no total of their own."""
    headings = {section_of(line.label): line for line in lines if line.heading}
    items = {line.item for line in lines}
    for section, item in TOTALS.items():
        rows = []
        for line in lines:
            if line.section == section and (is_bare(line) or line.item in GRAND_TOTALS):
                break
            if line.section == section:
                rows.append(line)
        # Unless the other half has a heading too, its rows may have run on under this one.
        current = not section.startswith("non-")
        other = f"non-{section}" if current else section[4:]
        bounded = other in headings or "net_current_assets" in items
        mixed = current and {line.item for line in rows} & _LASTING
        if rows and section in headings and bounded and not mixed and item not in items:
            yield made_of(f"the sum of the {section}", rows, sum_of(rows), item)


def check_subtotals(lines: list[Line]) -> None:
    """A statement may list only some of a subtotal's rows. If they make up the grand total, though,
    none is missing, and the subtotal must be their sum."""
    items = [line.item for line in lines]
    for side in ("assets", "liabilities"):
        if not {f"current_{side}", f"total_{side}"} <= set(items):
            continue
        place, end = items.index(f"current_{side}"), items.index(f"total_{side}")
        own = _rows_over(lines, place, lambda row: is_total(row) or bool(section_of(row.label)))
        rows = _rows_over(lines, end, lambda row: row.item in (*GRAND_TOTALS, "net_income"))
        terms = {is_short_term(row.label, row.item) for row in own}
        if lines[place] not in rows or True not in terms or False in terms:
            continue
        rows.remove(lines[place])
        given, stated, whole = abs(sum_of(own)), abs(lines[place].amounts), abs(lines[end].amounts)
        wrong = close(abs(sum_of(rows)), whole) & ~close(given, stated, 0.01) & np.isfinite(stated)
        if not rows_totalled(lines, place):
            lines[place].rows_give = np.where(wrong, given, np.nan)


def _rows_over(lines: list[Line], place: int, stop: Callable[[Line], bool]) -> list[Line]:
    rows = takewhile(lambda row: not stop(row), reversed(lines[max(place - FEW, 0) : place]))
    return [row for row in rows if not row.heading][::-1]


def totals_by_name(lines: list[Line]) -> Iterator[Line]:
    """A short balance sheet has no subtotals, but each row's name may say how soon it falls due."""
    items = [line.item for line in lines]
    for side in ("assets", "liabilities"):
        if f"total_{side}" in items and f"current_{side}" not in items:
            rows = rows_totalled(lines, items.index(f"total_{side}"))
            terms = [is_short_term(row.label, row.item) for row in rows]
            if any(terms) and None not in terms:
                current = [row for row, short in zip(rows, terms) if short]
                label = " + ".join(f'"{row.label}"' for row in current)
                yield made_of(label, current, sum_of(current), f"current_{side}")


def left_outside(lines: list[Line]) -> Iterator[Line]:
    """Bookkeeping programs set the bank over current assets, and this year's profit under
    retained earnings."""
    last = {line.item: line for line in lines if not line.heading}
    cash, current = last.get("cash"), last.get("current_assets")
    rows = [line for line in lines if line.section == "current assets"]
    above = cash and rows and lines.index(cash) < lines.index(rows[0])
    if cash and current and above and adds_up(current, [sum_of(rows)]):
        amounts = added([current.amounts, cash.amounts])
        yield made_of("current assets + the bank", [current, cash], amounts, "current_assets", -1)
    funds = [line for line in lines if line.section == "equity"]
    kept = [line for line in funds if line.item == "retained_earnings"]
    new = [x for x in funds if x.item == "net_income" or _THIS_YEAR.fullmatch(words_of(x.label))]
    others = [line for line in funds if not is_bare(line)]
    total = last.get("total_equity") or last.get("equity")
    if (
        len(kept) == len(new) == 1
        and total
        and adds_up(total, [added([x.amounts for x in others])])
    ):
        amounts = added([kept[0].amounts, new[0].amounts])
        label = f'"{kept[0].label}" + "{new[0].label}"'
        yield made_of(label, [*kept, *new], amounts, "retained_earnings", -1)


def nil_items(lines: list[Line]) -> Iterator[Line]:
    """An item is nil if the rows of its section add up, and all are plainly something else."""
    totals = {line.item: abs(line.amounts) for line in lines if not line.made or is_total(line)}
    for side in ("assets", "liabilities"):
        if {f"total_{side}", f"current_{side}"} <= set(totals):
            with np.errstate(invalid="ignore"):
                rest = totals[f"total_{side}"] - totals[f"current_{side}"]
            totals.setdefault(f"non_current_{side}", rest)
    for item, section in _NIL_IN.items():
        rows = [line for line in lines if line.section == section and line.label]
        total = totals.get(TOTALS[section])
        plain = is_other_asset if "assets" in section else lambda label: not may_be_debt(label)
        known = all(row.item or plain(row.label) for row in rows)
        if item not in totals and rows and total is not None and known:
            nil = np.where(close(abs(sum_of(rows)), total, 0), 0, np.nan)
            yield made_of(f"nil, as the {section} add up without it", rows, nil, item)
