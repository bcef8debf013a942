"""What each borrower owes, and whether they are in default."""

import math
import re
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
    "outstandingprincipalbalance", "osbalance", "currentbal", "grosscarryingamount",
    "amountowed", "loanamount", "loanamnt", "creditamount", "principal", "amount",
)  # fmt: skip
_STATUSES = ("status", "loanstatus", "accountstatus")
_FLAGS = (
    "default", "defaulted", "indefault", "isdefault", "isdefaulted", "defaultflag", "flagdefault",
    "defaultindicator", "defaultind", "defaultyn", "npl", "nplflag", "nonperforming",
    "defaultstatus", "nplstatus", *_STATUSES,
)  # fmt: skip
_DAYS = (
    "dayspastdue", "dpd", "currentdpd", "currentdayspastdue", "daysinarrears", "daysarrears",
    "arrearsdays", "daysoverdue", "overduedays", "dayslate", "daysdelinquent", "pastduedays",
    "dpddays", "dayspastduedpd",
)  # fmt: skip
_UNITS = {"usd", "eur", "gbp", "chf", "aud", "cad", "inr", "jpy", "k", "m"}
_BAND = re.compile(r"current|[>≥]?=? ?(\d+) ?(\+|([-–]|to) ?\d+)? ?(days?|dpd)?")
_IN_DEFAULT = re.compile(
    r"(?<!no )(?<!non )(?<!not )(?<!not in )"
    r"\b(default(ed)?|charged? ?off|writ(e|ten) ?off|non ?performing|npl)\b"
)
_YES = {"1", "true", "yes", "y", "t", "x", "d", "bad"}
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
    columns: dict[Setting, str]


def read_standing(book: Book, table: Table) -> tuple[Standing, Sources]:
    exposures = _columns(book, table, settings.EXPOSURE, _EXPOSURES)[:1]
    late_columns = _columns(book, table, settings.DAYS, _DAYS)
    flags = _columns(book, table, settings.FLAG, _FLAGS)
    exposure = _numbers(table, exposures[0], "an amount") if exposures else None
    default, signs = np.full(len(table), "", dtype=object), []
    for column in late_columns:
        days = _days(table, column)
        late = days >= DEFAULT_DAYS
        default[late] = [f"{one:,.0f} days past due" for one in days[late].tolist()]
        signs.append(f"{quoted(table.headings[column])} is {DEFAULT_DAYS} or more")
    for column in flags:
        default[_flagged(table, column)] = f"flagged under {table.headings[column]}"
        signs.append(f"{quoted(table.headings[column])} says so")
    lgd, lgd_source = _lgd(book, table)
    found = {settings.EXPOSURE: exposures, settings.DAYS: late_columns, settings.FLAG: flags}
    named = {
        s: "; ".join(table.headings[c] for c in places) for s, places in found.items() if places
    }
    sources = Sources(named.get(settings.EXPOSURE, ""), lgd_source, listed(signs, last="or"), named)
    return Standing(exposure, lgd, default), sources


def _columns(book: Book, table: Table, setting: Setting, usual: Sequence[str]) -> list[int]:
    if not (named := setting.text(book)):
        return list(_by_heading(table, usual))
    headings = [named] if named in table.headings else named.split(";")
    return [] if named.lower() == "none" else [_named(table, setting, one) for one in headings]


def _by_heading(table: Table, usual: Sequence[str]) -> Iterator[int]:
    """A unit, or a key in brackets, does not change what a heading means."""
    spelt = [{_letters(one), _letters(one.partition("(")[0])} for one in table.headings]
    found = (column for letters in usual for column, one in enumerate(spelt) if letters in one)
    yield from dict.fromkeys(found)


def _letters(heading: str) -> str:
    return "".join(word for word in heading_words(heading) if word not in _UNITS)


def _days(table: Table, column: int) -> Floats:
    """A band such as 30-59 or 90+ counts as its start."""
    days = table.numbers(column)
    for row in np.flatnonzero(np.isinf(days)).tolist():
        if band := _BAND.fullmatch(str(table.columns[column][row]).strip().lower()):
            days[row] = int(band[1] or 0)
    _refuse_any(table, column, np.isinf(days), "a number of days")
    return days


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
    """A status column has many words for a sound loan, and its 1 may mean open. A flag is plain."""
    heading = heading_words(table.headings[column])
    is_status = "status" in heading
    takes_yes = "".join(heading) not in _STATUSES

    def read(cell: object) -> float:
        if (word := read_category(cell)) is None:
            return math.nan
        word = word.lower()
        if _IN_DEFAULT.search(re.sub("[-_]", " ", word)) or (takes_yes and word in _YES):
            return 1
        return 0 if is_status or word in _NO else math.nan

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
