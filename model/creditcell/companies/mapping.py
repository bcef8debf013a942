"""Choosing the lines that give each item."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from creditcell.arrays import Floats
from creditcell.companies.items import ITEMS, NEEDED, Statement, spoken
from creditcell.companies.lines import Block, Line, added, agree, close
from creditcell.companies.profits import signed, signs_of
from creditcell.companies.proofs import FEW, sum_of
from creditcell.companies.units import SCALES, Unit
from creditcell.companies.vocabulary import words_of
from creditcell.wording import listed

_ANCHORS: dict[Statement, str] = {
    "balance": "total_assets",
    "income": "revenue",
    "cash flow": "operating_cash_flow",
}
_AS_PARTS = 9
"""The rank of a sum of parts: any row that gives the item whole comes first."""
_COMPARED = 12
"""With how many of the most trusted statements another is compared."""
_RESTATED = 0.15
"""How far a year's figures may move when the next year's accounts repeat them."""


@dataclass
class Taken:
    """An item's amounts, and where they are from."""

    amounts: Floats
    source: str
    lines: list[Line] = field(default_factory=list)
    rival: str = ""
    """Another line that fits as well, and gives other amounts."""
    by_user: bool = False


@dataclass
class Choice:
    taken: dict[str, Taken] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    """Those that amounts were taken from, the most trusted first."""
    unit: Unit = field(default_factory=Unit)
    faults: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def choose(blocks: Sequence[Block], length: int) -> Choice:
    """`length` is the number of company-years."""
    choice = Choice()
    if any(block.scope == "group" and _items(block) & set(NEEDED) for block in blocks):
        alone = [block for block in blocks if block.scope == "company" and _items(block)]
        choice.remarks += [f"Left out the parent's own figures at {one.where}." for one in alone]
        blocks = [block for block in blocks if block not in alone]
    scale = _in_one_unit(blocks)
    trusted = {statement: _trusted(blocks, statement, choice) for statement in _ANCHORS}
    for key, item in ITEMS.items():
        sources = trusted[item.statement]
        if key == "market_value":  # No statement holds it, so an analysis beside them may.
            sources = [block for block in blocks if not _contradicts(block, sources[:1], "balance")]
        offers = [offer for block in sources for offer in _offers(block, key)]
        if taken := _best(offers, length):
            choice.taken[key] = taken
    used = {id(line) for taken in choice.taken.values() for line in taken.lines}
    ranked = dict.fromkeys(block for some in trusted.values() for block in some)
    choice.blocks = [block for block in ranked if used & set(map(id, block.lines))]
    for block in choice.blocks:
        choice.unit = choice.unit.otherwise(Unit(block.unit.scale and scale, block.unit.currency))
    choice.faults += [
        f"The statement at {block.where} {block.doubt}: keep one, or label the others."
        for block in choice.blocks
        if block.doubt
    ]
    return choice


def _items(block: Block, statement: Statement | None = None) -> set[str]:
    return {
        line.item
        for line in block.lines
        if line.item
        and statement in (None, ITEMS[line.item].statement)
        and not np.isnan(line.amounts).all()
    }


def _in_one_unit(blocks: Sequence[Block]) -> str | None:
    """Bring statements that state different units to that of the fullest one."""
    unit = Unit()
    for block in sorted(blocks, key=lambda one: (one.context == "analysis", -len(_items(one)))):
        if _items(block) - {"market_value"}:
            unit = unit.otherwise(block.unit)
        if unit.scale and block.unit.scale not in (None, unit.scale):
            for line in block.lines:
                line.amounts = line.amounts * (SCALES[block.unit.scale or ""] / SCALES[unit.scale])
    return unit.scale


def _standing(block: Block, statement: Statement) -> tuple[bool, bool, int]:
    return block.context != "analysis", block.titled and block.context == statement, block.latest


def _trusted(blocks: Sequence[Block], statement: Statement, choice: Choice) -> list[Block]:
    """The fullest statement of a kind, and whatever else is evidently of the same accounts."""
    anchor = _ANCHORS[statement]
    ranked = sorted(
        (block for block in blocks if _items(block, statement)),
        key=lambda block: (
            block.context != "analysis",
            anchor in _items(block),
            _standing(block, statement),
            len(_items(block, statement)),
        ),
        reverse=True,
    )
    trusted = ranked[:1]
    for block in ranked[1:]:
        first = trusted[0]
        if block.context == "analysis" and first.context != "analysis":
            continue
        clash = _contradicts(block, trusted, statement)
        if not clash and block.unit.currency and first.unit.currency:
            clash = "currency" if block.unit.currency != first.unit.currency else None
        if not clash:
            trusted += [block] if _is_part(block, trusted, statement) else []
        elif statement == "cash flow" and _is_rival(block, first, statement):
            choice.remarks.append(
                f"The cash flows at {first.where} and {block.where} differ, so neither was taken."
            )
            return []
        elif _is_rival(block, first, statement):
            choice.faults.append(
                f"The statements at {first.where} and {block.where} differ in {clash}: "
                "say which sheets to read (--sheet), or remove one."
            )
        elif anchor in _items(block):
            choice.remarks.append(f"Left out the figures at {block.where}: they differ in {clash}.")
    return trusted


def _is_part(block: Block, trusted: Sequence[Block], statement: Statement) -> bool:
    """Beside a titled statement, untitled figures on another sheet count only if they quote it."""
    return (
        block.titled
        or not trusted[0].titled
        or any(block.sheet == other.sheet for other in trusted)
        or any(_items(block, statement) & _items(other, statement) for other in trusted)
    )


def _is_rival(block: Block, first: Block, statement: Statement) -> bool:
    return (
        _standing(block, statement)[:2] == _standing(first, statement)[:2]
        and _ANCHORS[statement] in _items(block)
        and 2 * len(_items(block, statement)) >= len(_items(first, statement))
    )


def _contradicts(block: Block, trusted: Sequence[Block], statement: Statement) -> str | None:
    """The item in which a block shows itself to be of other accounts than the trusted ones."""
    anchor = _ANCHORS[statement]
    for other in trusted[:_COMPARED]:
        shared = _items(block, statement) & _items(other, statement)
        belongs = block.sheet == other.sheet or (block.titled and block.context != "analysis")
        for key in [anchor] if anchor in shared else [] if belongs else sorted(shared):
            share = 0.001 if block.latest == other.latest else _RESTATED
            pairs = [(a, b) for a in _offers(block, key) for b in _offers(other, key)]
            verdicts = {agree(abs(a.taken.amounts), abs(b.taken.amounts), share) for a, b in pairs}
            if False in verdicts and True not in verdicts:
                return spoken(ITEMS[key].name)
    return None


@dataclass(frozen=True)
class _Offer:
    standing: tuple[object, ...]
    taken: Taken


def _offers(block: Block, key: str) -> Iterator[_Offer]:
    # Costs of sales often hide part of the depreciation, which the cash flow statement has whole.
    home = "cash flow" if key == "depreciation" else ITEMS[key].statement
    standing = _standing(block, home)
    parts: list[Line] = []
    for line in block.lines:
        if line.meaning and line.item == key and not np.isnan(line.amounts).all():
            if line.meaning.rank is not None:
                yield _Offer((*standing, -line.meaning.rank), _whole(line))
            elif len(parts) <= FEW and not any(_repeats(line, part) for part in parts):
                parts.append(line)
    if len(parts) > FEW:  # These are a ledger's entries, and not the lines of a statement.
        return
    wholes = parts
    if key == "intangibles":
        # Those that stand outside the balance sheet are a note on those within it.
        noted = any(part.section for part in parts)
        parts = [part for part in parts if part.section or part.made or not noted]
        wholes = [part for part in parts if "intangible" in words_of(part.label)]
    for whole in wholes if len(parts) > 2 else ():
        if agree(whole.amounts, added([part.amounts for part in parts if part is not whole])):
            parts = [whole]
            break
    words = " ".join(words_of(part.label) for part in parts)
    lacking = {"depreciation": "depreciation", "cost_of_sales": "material|purchase"}.get(key, "")
    if parts and any(word in words for word in lacking.split("|")):
        subtotalled = key == "intangibles" and set(wholes) & set(parts[1:])
        total = sum_of(parts) if subtotalled else added([part.amounts for part in parts])
        yield _Offer((*standing, -_AS_PARTS), Taken(total, " + ".join(map(str, parts)), parts))


def _repeats(line: Line, other: Line) -> bool:
    return words_of(line.label) == words_of(other.label) and bool(
        agree(line.amounts, other.amounts)
    )


def _whole(line: Line) -> Taken:
    signs = signs_of(line)
    source = f"{line} with its sign turned" if (signs < 0).any() else str(line)
    doubt = f"its opposite, -[{line.label}], as nothing shows which years are losses"
    if (signs == 0).any():
        return Taken(line.amounts, str(line), [line], doubt)
    return Taken(signed(line), source, [line])


def _best(offers: list[_Offer], length: int) -> Taken | None:
    """The surest offer, with any years that it lacks filled from the others."""
    offers.sort(key=lambda offer: offer.standing, reverse=True)
    amounts = np.full(length, np.nan)
    used: list[_Offer] = []
    rivals = []
    for offer in offers:
        own = offer.taken.amounts
        for peer in (one for one in used if one.standing == offer.standing):
            both = np.isfinite(own) & np.isfinite(peer.taken.amounts)
            if not close(abs(own), abs(peer.taken.amounts))[both].all():
                rivals.append(offer.taken.source)
        if (np.isnan(amounts) & ~np.isnan(own)).any():
            amounts = np.where(np.isnan(amounts), own, amounts)
            used.append(offer)
            rivals += filter(None, [offer.taken.rival])
    if not used:
        return None
    source = ", or else ".join(offer.taken.source for offer in used)
    lines = [line for offer in used for line in offer.taken.lines]
    return Taken(amounts, source, lines, listed(dict.fromkeys(rivals), most=3) if rivals else "")
