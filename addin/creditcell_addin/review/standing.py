"""What each borrower owes, and whether they are in default."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from creditcell.arrays import Floats, Mask, Objects
from creditcell.errors import CreditcellError
from creditcell.headings import heading_words
from creditcell.table import Table
from creditcell.values.categories import read_category
from creditcell.values.cells import BLANK_WORDS, read_each
from creditcell.values.numbers import read_number
from creditcell.wording import listed, percent, quoted
from creditcell_addin.review import settings
from creditcell_addin.review.settings import Setting
from creditcell_addin.sheets.book import Book

DEFAULT_DAYS = 90

# Headings as their letters alone, the likeliest first.
_EXPOSURES = (
    "exposure", "ead", "exposureatdefault", "totalexposure", "currentexposure", "exposureamount",
    "outstandingbalance", "balanceoutstanding", "currentbalance", "loanbalance", "principalbalance",
    "outstandingprincipal", "outstanding", "outstandingamount", "amountoutstanding", "balance",
    "amountowed", "loanamount", "loanamnt", "creditamount", "principal", "amount",
)  # fmt: skip
_FLAGS = (
    "default", "defaulted", "indefault", "isdefault", "isdefaulted", "defaultflag", "flagdefault",
    "defaultindicator", "defaultind", "defaultyn", "npl", "nplflag", "nonperforming",
    "defaultstatus", "status", "loanstatus", "accountstatus",
)  # fmt: skip
_DAYS = (
    "dayspastdue", "dpd", "currentdpd", "currentdayspastdue", "daysinarrears", "daysarrears",
    "arrearsdays", "daysoverdue", "overduedays", "dayslate", "daysdelinquent", "pastduedays",
    "dpddays", "dayspastduedpd",
)  # fmt: skip
_UNITS = {"usd", "eur", "gbp", "chf", "aud", "cad", "inr", "jpy", "k", "m"}
_DEFAULT_WORDS = {"default", "defaulted", "in default", "charged off", "written off", "npl"}
_YES = _DEFAULT_WORDS | {"1", "true", "yes", "y", "t", "x", "d", "bad", "non-performing"}
_NO = BLANK_WORDS | {"0", "false", "no", "n", "f", "good", "current", "performing"}


@dataclass(frozen=True)
class Standing:
    exposure: Floats | None
    lgd: Floats
    default: Objects
    """Why each borrower is in default, or empty text."""


@dataclass(frozen=True)
class Sources:
    """Where a standing came from, in words."""

    exposure: str
    lgd: str
    default: str


def read_standing(book: Book, table: Table) -> tuple[Standing, Sources]:
    exposures = _columns(book, table, settings.EXPOSURE, _EXPOSURES)[:1]
    exposure = _numbers(table, exposures[0], "an amount") if exposures else None
    default, signs = np.full(len(table), "", dtype=object), []
    for column in _columns(book, table, settings.DAYS, _DAYS):
        days = _numbers(table, column, "a number of days")
        late = days >= DEFAULT_DAYS
        default[late] = [f"{one:,.0f} days past due" for one in days[late].tolist()]
        signs.append(f"{quoted(table.headings[column])} is {DEFAULT_DAYS} or more")
    for column in _columns(book, table, settings.FLAG, _FLAGS):
        default[_flagged(table, column)] = f"flagged under {table.headings[column]}"
        signs.append(f"{quoted(table.headings[column])} says so")
    lgd, lgd_source = _lgd(book, table)
    heading = table.headings[exposures[0]] if exposures else ""
    return Standing(exposure, lgd, default), Sources(heading, lgd_source, listed(signs, last="or"))


def _columns(book: Book, table: Table, setting: Setting, usual: Sequence[str]) -> list[int]:
    if named := setting.text(book):
        return [] if named.lower() == "none" else [_named(table, setting, named)]
    return list(_by_heading(table, usual))


def _by_heading(table: Table, usual: Sequence[str]) -> Iterator[int]:
    spelt = ["".join(w for w in heading_words(one) if w not in _UNITS) for one in table.headings]
    for letters in usual:
        yield from (column for column, one in enumerate(spelt) if one == letters)


def _named(table: Table, setting: Setting, heading: str) -> int:
    try:
        return table.find(heading)
    except CreditcellError as error:
        raise CreditcellError(f"{setting.label}, in the review settings: {error}") from None


def _refuse_any(table: Table, column: int, wrong: Mask, meant: str) -> None:
    if wrong.any():
        cell = table.cell_in_words(int(wrong.argmax()), column)
        raise CreditcellError(f"{cell}, is not {meant}: correct it.")


def _numbers(table: Table, column: int, meant: str) -> Floats:
    values = table.numbers(column)
    _refuse_any(table, column, np.isinf(values), meant)
    return values


def _flagged(table: Table, column: int) -> Mask:
    """A status column has many words for a sound loan. A flag has to be plain."""
    is_status = "status" in heading_words(table.headings[column])

    def read(cell: object) -> float:
        word = (read_category(cell) or "#" * (read_category(cell) is None)).lower()
        if is_status:
            return math.nan if word == "#" else word.replace("-", " ") in _DEFAULT_WORDS
        return 1 if word in _YES else 0 if word in _NO else math.nan

    flags = read_each(read, table.columns[column])
    _refuse_any(table, column, np.isnan(flags), "Yes or No")
    return np.equal(flags, 1)


def _lgd(book: Book, table: Table) -> tuple[Floats, str]:
    text = settings.LGD.text(book)
    share = read_number(text, ".") if text else settings.USUAL_LGD
    if 0 <= share <= 1:
        return np.full(len(table), share), percent(share)
    if math.isfinite(share):
        raise CreditcellError("Loss given default, in the review settings, must be 0 to 100%.")
    column = _named(table, settings.LGD, text)
    shares = table.numbers(column)
    _refuse_any(table, column, ~((shares >= 0) & (shares <= 1)), "a share from 0 to 100%")
    return shares, f"that under {quoted(table.headings[column])}"
