"""The sheet that shows which row was taken for which item, and takes the user's corrections."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from creditcell.companies.accounts import WINDOW, Accounts
from creditcell.companies.corrections import item_key
from creditcell.companies.items import ITEMS
from creditcell.companies.periods import period_of
from creditcell.values.cells import is_blank
from creditcell_addin.companies.entries import (
    HELP,
    TYPED_AMOUNT,
    TYPED_TEXT,
    Rows,
    value_of,
)
from creditcell_addin.companies.formats import amount_format
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.addresses import Area
from creditcell_addin.sheets.page import Choices, Page

_ITEM, _INSTEAD = "Item", "Take instead"
_HEADER_ROW = 4
_ROLES = {"needed": "Needed", "optional": "Useful", "supporting": "Supporting"}
_HOW = (
    f'Under "{_INSTEAD}", choose a row, or type a sum such as [Loans] + [Overdraft], 0 for nil, or '
    "none to leave the item out. "
)
_TYPED = "An amount typed under a year outranks both, and is in the statements' unit. "
_KEPT = "Rows are known by their labels, so this still holds when you add next year's figures."


@dataclass(frozen=True)
class Corrections:
    """Entries by item."""

    instead: Mapping[str, Any] = field(default_factory=dict)
    typed: Mapping[str, Mapping[int, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, pairs: Iterable[tuple[Any, Any]]) -> "Corrections":
        return cls({item_key(str(name)): entry for name, entry in pairs})

    @classmethod
    def read(cls, rows: Rows) -> "Corrections":
        """From our own sheet, or else from a column of items with a column of corrections."""
        top = next((number for number, row in enumerate(rows) if _INSTEAD in row), None)
        headings = [_ITEM, _INSTEAD] if top is None else list(rows[top])
        item, chosen = headings.index(_ITEM) if _ITEM in headings else 0, headings.index(_INSTEAD)
        years = {place: one.year for place, cell in enumerate(headings) if (one := period_of(cell))}
        instead, typed = {}, {}
        for row in rows[0 if top is None else top + 1 :]:
            amounts = {
                year: row[place] for place, year in years.items() if not is_blank(row[place])
            }
            if amounts:
                typed[item_key(str(row[item]))] = amounts
            if len(row) > chosen and not is_blank(row[chosen]):
                instead[item_key(str(row[item]))] = row[chosen]
        return cls(instead, typed)

    def __or__(self, other: "Corrections") -> "Corrections":
        kept = {key: amounts for key, amounts in self.typed.items() if key not in other.instead}
        return Corrections({**self.instead, **other.instead}, {**kept, **other.typed})

    @property
    def mapping(self) -> dict[str, str]:
        """As `read_accounts` takes them."""
        pieces = {key: [value_of(entry)] for key, entry in self.instead.items()}
        for key, amounts in self.typed.items():
            typed = (f"{year}: {value_of(entry)}" for year, entry in amounts.items())
            pieces.setdefault(key, []).extend(typed)
        return {
            key: "; ".join(str(piece) for piece in some if not is_blank(piece))
            for key, some in pieces.items()
        }


def mapping_page(sheet: str, accounts: Accounts, corrections: Corrections) -> Page:
    one = not accounts.portfolio
    recent = accounts.year[-WINDOW:].tolist() if one else []
    years = sorted({*recent}.union(*corrections.typed.values()))
    page = Page(sheet, frozen=(_HEADER_ROW + 1, 1), landscape=True, one_page=True)
    page.widths |= {2: 62, 4: 34} | dict.fromkeys(range(5, 5 + len(years)), 13)
    page.put_title(
        "Company mapping", "Check each row. Type only in the shaded cells, and rate again."
    )
    page.put_across(2, 0, 5, _HOW + _TYPED * one + _KEPT, styles.REMARK)

    keys = sorted(ITEMS, key=lambda key: list(_ROLES).index(ITEMS[key].role))
    rows = [
        [
            ITEMS[key].name,
            _ROLES[ITEMS[key].role],
            accounts.sources.get(key, "Not found"),
            accounts[key][-1] if one else int(sum(accounts[key] == accounts[key])),
            corrections.instead.get(key),
            *(corrections.typed.get(key, {}).get(year) for year in years),
        ]
        for key in keys
    ]
    number_format = amount_format(accounts) if one else "#,##0"
    looks = [styles.TEXT, HELP.but(wrap=False), HELP.but(colour=styles.INK)]
    looks += [styles.NUMBER.but(number_format=number_format), TYPED_TEXT.but(wrap=True)]
    looks += [TYPED_AMOUNT.but(number_format=number_format)] * len(years)
    used = f"Amount used for {recent[-1]}" if one else "Rows with an amount"
    headings = [_ITEM, "Role", "Taken from", used, _INSTEAD, *map(str, years)]
    area = page.put_table(_HEADER_ROW, 0, headings, rows, looks)
    for row, key in zip(area.rows, keys):
        if key not in accounts.sources or (one and math.isnan(accounts[key][-1])):
            text, look = page.cells[row, 2]
            alarm = {"needed": styles.RED, "optional": styles.AMBER}.get(ITEMS[key].role, HELP)
            page.put(row, 2, text, look.but(colour=alarm.colour, fill=alarm.fill))

    if accounts.rows:
        # The drop-down's labels stand in a hidden column, since a typed list must be short.
        column = area.right + 1
        for row, name in enumerate(accounts.rows, area.top):
            page.put(row, column, f"[{name}]")
        page.widths[column] = 0
        labels = Area(area.top, column, area.top + len(accounts.rows) - 1, column)
        page.choices.append(Choices(area.column(4), labels.fixed))
    return page
