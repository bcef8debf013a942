"""What a line's place in its statement shows that its label alone does not."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from creditcell.arrays import Floats
from creditcell.companies.items import ITEMS
from creditcell.companies.lines import Block, Line, agree, close
from creditcell.companies.pieces import join_pieces
from creditcell.companies.profits import check_net_income, names_a_loss, prove_signs
from creditcell.companies.proofs import (
    FEW,
    GRAND_TOTALS,
    TOTALS,
    adds_up,
    check_subtotals,
    is_bare,
    is_total,
    left_outside,
    nil_items,
    rows_totalled,
    section_totals,
    sum_of,
    totals_by_name,
)
from creditcell.companies.vocabulary import (
    Meaning,
    Section,
    meaning_of,
    meaning_under,
    section_of,
    words_of,
)

_FOLLOWS: dict[Section | None, Section] = {
    "current assets": "non-current assets",
    "current liabilities": "non-current liabilities",
}
_CURRENT = {"cash", "receivables", "inventory", "payables", "accrued"}
_PROFITS = {"ebitda", "ebit", "pretax_profit", "net_income"}
_CASH_FLOW_TOTAL = re.compile(r"cash.* (?:operating|investing|financing) activity")


def settle_meanings(block: Block) -> None:
    if block.context is None and _is_cash_flow(block):
        block.context = "cash flow"
    if block.context != "cash flow":
        _name_subtotals(block.lines)
        _mark_sections(block.lines)
        _mark_closed_sections(block.lines)
        _pair_grand_totals(block.lines)
        _mark_remainders(block.lines)
        check_subtotals(block.lines)
        for prove in (section_totals, totals_by_name, left_outside):
            block.lines += list(prove(block.lines))
    block.lines = [line for line in block.lines if not line.heading]
    settle_columns(block, in_order=block.context != "cash flow")
    _drop_movements(block.lines)
    _settle_profits(block.lines)
    block.lines += list(nil_items(block.lines))


def settle_columns(block: Block, in_order: bool = False) -> None:
    """As much as can be settled for lines that stand in no particular order."""
    for line in block.lines:
        line.meaning = _in_section(line) if _belongs(line, block) else None
    _settle_fixed_assets(block.lines)
    _drop_ratios(block)
    join_pieces(block.lines)
    if in_order or any(map(names_a_loss, block.lines)):
        prove_signs(block.lines)
    check_net_income(block.lines)


def _is_cash_flow(block: Block) -> bool:
    totals = sum(bool(_CASH_FLOW_TOTAL.search(words_of(line.label))) for line in block.lines)
    return totals > 0 and not any(line.item in ("total_assets", "revenue") for line in block.lines)


def _name_subtotals(lines: list[Line]) -> None:
    """A row with no label, or just "Total", that adds up the rows under a heading is its total."""
    for place, line in enumerate(lines):
        if not is_bare(line):
            continue
        for start in range(place - 2, max(place - FEW, -1), -1):
            above = lines[start]
            rows = [one for one in lines[start:place] if not one.heading]
            if above.heading and rows and adds_up(line, [sum_of(rows)]):
                label = f"Total {above.label}"
                meaning = meaning_of(label) or meaning_of(above.label)
                # Under a heading whose own total has passed, it is the total of something more.
                if not (meaning and any(is_total(x) and x.item == meaning.item for x in rows)):
                    line.label = label
                    line.meaning = meaning and replace(meaning, rank=meaning.rank or 0)
                break
            if above.heading and section_of(above.label):
                break


def _mark_sections(lines: list[Line]) -> None:
    section: Section | None = None
    until = len(lines)
    for place, line in enumerate(lines):
        if place > until:
            section, until = None, len(lines)
        opened = section_of(line.label)
        if line.heading:
            section = opened or section
        elif opened and (last := _last_part(lines, place)):
            section, until = opened, last
        elif opened or line.item in GRAND_TOTALS:
            section = None
        elif line.item in TOTALS.values():
            section = _FOLLOWS.get(section)
        else:
            line.section = section


def _mark_closed_sections(lines: list[Line]) -> None:
    """A section may have no heading, and show only by the total under its rows."""
    sections = {item: section for section, item in TOTALS.items()}
    for place, line in enumerate(lines):
        for row in rows_totalled(lines, place) if line.item in sections else ():
            row.section = sections[line.item or ""]


def _mark_remainders(lines: list[Line]) -> None:
    """The rows that lead from a current subtotal to the grand total are not current."""
    items = _items(lines)
    for current, section in _FOLLOWS.items():
        keys = TOTALS[current or section], f"total_{section.split()[1]}"
        if set(keys) <= set(items):
            start, end = map(items.index, keys)
            rows = [line for line in lines[start + 1 : end] if not line.heading]
            if 0 < len(rows) <= FEW and adds_up(lines[end], [lines[start].amounts, sum_of(rows)]):
                for row in (row for row in rows if not is_total(row)):
                    row.section = row.section or section


def _last_part(lines: list[Line], place: int) -> int:
    """Where the rows end that add up to a total set over them; 0 if none do."""
    parts: list[Floats] = []
    for number, line in enumerate(lines[place + 1 : place + FEW], place + 1):
        parts.append(line.amounts)
        if adds_up(lines[place], parts):
            return number
    return 0


def _pair_grand_totals(lines: list[Line]) -> None:
    """The two sides of a balance sheet may each end in a bare "Total"."""
    totals = [
        line for line in lines if is_bare(line) or line.item in ("total_assets", "total_funding")
    ]
    assets = [line for line in lines if (line.item or "").endswith("_assets")]
    largest = max((np.nanmax(abs(x.amounts), initial=0) for x in [*totals, *assets]), default=0)
    pair = [line for line in totals if np.nanmax(abs(line.amounts), initial=0) >= 0.999 * largest]
    balances = any(line.item and ITEMS[line.item].statement == "balance" for line in lines)
    if len(pair) == 2 and balances and agree(abs(pair[0].amounts), abs(pair[1].amounts)):
        missing = [key for key in ("total_assets", "total_funding") if key not in _items(pair)]
        for line, key in zip(filter(is_bare, pair), missing):
            line.meaning = Meaning(key, 1)


def _items(lines: Sequence[Line]) -> list[str | None]:
    return [line.item for line in lines]


def _belongs(line: Line, block: Block) -> bool:
    """A movement in a cash flow statement, or a profit kept for the year, is not a balance."""
    if line.item is None or line.item == "market_value":
        return True
    statement = ITEMS[line.item].statement
    if block.context == "cash flow":
        return statement == "cash flow" or line.item in ("depreciation", "net_income")
    if block.context == "income" and statement == "balance":
        return bool(line.section) or is_total(line)
    if line.section and statement != "balance":
        # Tax under liabilities is owed, and depreciation under assets has built up over years.
        return line.item not in ("tax", "interest", "depreciation") or line.section == "equity"
    return True


def _in_section(line: Line) -> Meaning | None:
    meaning, section = line.meaning or meaning_under(line.label, line.section), line.section or ""
    if meaning is None:
        return None
    if meaning.item in _CURRENT and section.startswith(("non-", "equity")):
        return None
    if meaning.item in ("debt", "short_term_debt", "long_term_debt") and meaning.rank is None:
        if section.endswith("assets"):
            return None
        if section == "current liabilities":
            return Meaning("short_term_debt", None)
        if meaning.item == "debt":
            whole = not section.startswith("non-") and words_of(line.label) in ("borrowing", "debt")
            return Meaning("debt", 1) if whole else Meaning("long_term_debt", None)
    if meaning.item in ("inventory", "accrued", "payables"):
        side = "assets" if meaning.item == "inventory" else "liabilities"
        return meaning if section.endswith(side) or not section else None
    return meaning


def _settle_fixed_assets(lines: list[Line]) -> None:
    """In the British layout, fixed assets are all the assets that are not current."""
    items = _items(lines)
    if "total_assets" not in items and {"net_current_assets", "net_assets"} & set(items):
        for line in lines:
            if words_of(line.label) in ("fixed asset", "total fixed asset"):
                line.meaning = Meaning("non_current_assets", 0)


def _drop_movements(lines: list[Line]) -> None:
    """With no title to say so, the arithmetic shows which rows are a year's movements."""
    items = _items(lines)
    for place, line in enumerate(lines):
        if line.item not in ("operating_cash_flow", "retained_earnings"):
            continue
        starts = [n for n in range(place) if items[n] in _PROFITS]
        steps = lines[starts[-1] + 1 : place] if starts else []
        if not starts or any(is_total(step) or step.item == "revenue" for step in steps):
            continue
        start = lines[starts[-1]]
        if line.item == "operating_cash_flow":
            repeated = start.item in items[: starts[-1]]
            for step in steps if repeated or _bridges(start, steps, line) else ():
                if step.item and ITEMS[step.item].statement == "balance":
                    step.meaning = None
        elif not line.section:
            paid_out = all(re.search("dividend|drawing", words_of(step.label)) for step in steps)
            several = steps or np.isfinite(line.amounts).sum() > 1
            if paid_out and several and _bridges(start, steps, line):
                line.meaning = None


def _settle_profits(lines: list[Line]) -> None:
    first = {line.item: place for place, line in reversed(list(enumerate(lines)))}
    for line in lines[: first.get("gross_profit", 0)]:
        if words_of(line.label) == "total income":  # Over gross profit, it holds no other income.
            line.meaning = Meaning("revenue", 0)
    revenue, cost, gross = (first.get(k, -1) for k in ("revenue", "cost_of_sales", "gross_profit"))
    if 0 <= revenue < cost < gross:
        steps = lines[revenue + 1 : gross]
        whole = _bridges(lines[revenue], [lines[cost]], lines[gross])
        alone = sum(line.item in ("revenue", "cost_of_sales") for line in steps) == 1
        if alone and not whole and _bridges(lines[revenue], steps, lines[gross]):
            lines[cost].meaning = None  # It is one of several costs over gross profit.
    after = "pretax_profit" if "pretax_profit" in first else "net_income"
    order = [first.get(key, -1) for key in ("ebit", "depreciation", after)]
    if 0 <= order[0] < order[1] < order[2] and "ebitda" not in first:
        start, depreciation, end = (lines[place] for place in order)
        steps = [line for line in lines[order[0] + 1 : order[2]] if line is not depreciation]
        steps = [line for line in steps if not re.match("total|net other", words_of(line.label))]
        if not _bridges(start, steps, end):
            # This operating profit is struck before depreciation, as Indian summaries strike it.
            start.meaning = Meaning("ebitda", 0)


def _bridges(start: Line, steps: Sequence[Line], end: Line) -> bool:
    """Whether some of the rows between two lines, added or taken off, join the two."""
    totals = np.array([start.amounts])
    for step in steps[:7]:
        amounts = np.where(np.isfinite(step.amounts), step.amounts, 0)
        totals = np.concatenate([totals, totals + amounts, totals - amounts])
    known = np.isfinite(start.amounts) & np.isfinite(end.amounts)
    return bool(close(totals[:, known], end.amounts[known]).all(axis=1).any())


def _drop_ratios(block: Block) -> None:
    """A common-size statement, and a share that bears the name of a balance, are not amounts."""
    anchors = [line for line in block.lines if line.item in ("total_assets", "revenue")]
    sizes = [line.amounts[np.isfinite(line.amounts)] for line in anchors]
    common = [size for size in sizes if len(size) > 1 and set(size.tolist()) in ({1}, {100})]
    if common and len(common) == len(sizes):
        block.lines = []
    largest = max((abs(size).max(initial=0) for size in sizes), default=0)
    for line in block.lines:
        amounts = line.amounts[np.isfinite(line.amounts)]
        fractions = (abs(amounts) <= 1.5).all() and (
            amounts % 1 if line not in anchors else amounts
        ).any()
        if fractions and largest >= 100 and line.item in ("retained_earnings", "revenue", "equity"):
            line.meaning = None
