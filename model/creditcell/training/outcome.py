"""Which rows went bad, and how much each counts."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from creditcell.arrays import Floats, Mask
from creditcell.errors import CreditcellError
from creditcell.headings import heading_words
from creditcell.table import Table
from creditcell.training.arrears import read_arrears
from creditcell.training.columns import encode_categories
from creditcell.training.settings import Settings, as_list
from creditcell.values.categories import read_category
from creditcell.values.numbers import read_numbers
from creditcell.wording import counted, listed, quoted

FEWEST_OF_EACH = 10

# These are matched whole, against lower-case letters with nothing between the words.
_BAD = (
    "arrears|bad|bankrupt(cy)?|charged?off|default(ed|er|s)?(payment)?|delinquen(cy|t)|failed"
    "|insolvent|nonperforming|npl|writeoff|writtenoff"
)
_NEUTRAL = (
    r"\d|account|actual|borrower|card|client|credit|customer|days?|debt|dpd|event|ever|flag|flg|has"
    "|in|ind|indicator|is|label|loan|m|months?|next|observed|on|outcome|status|target|was|went"
    "|within|y|years?|yrs?"
)
_PLAINLY_BAD = re.compile(f"({_NEUTRAL})*({_BAD})({_NEUTRAL}|{_BAD})*")
_PLAINLY_GOOD = re.compile(
    f"(current|cured|good|performing|(fully)?(re)?paid(off|infull)?)({_NEUTRAL})*"
    f"|(didnot|never|no|non|not)(in)?({_BAD})({_NEUTRAL})*"
)
_USUAL_LEGEND = re.compile(
    r"\b((yes|y|true|1) ?/ ?(no|n|false|0)|(no|n|false|0) ?/ ?(yes|y|true|1)"
    r"|1 ?= ?(yes|bad|default)|0 ?= ?(no|good))\b",
    re.IGNORECASE,
)
# "Arrears < 30", "Bad=0" and "1-default" turn the meaning round without a word.
_MAY_REVERSE = re.compile(
    r"[^a-z\d\s_.,;:?+>()\[\]-]|(?<!\d)(0|1(?![ _]?[ym]))(?!\d)", re.IGNORECASE
)
_YES_AND_NO = {"1": "0", "true": "false", "yes": "no", "y": "n", "t": "f"}


class OutcomeUnclearError(CreditcellError):
    """The user has to say which values are bad, or which are good."""


@dataclass(frozen=True)
class Outcome:
    heading: str
    columns: tuple[int, ...]
    """The table's columns from which the outcome was read."""
    bad_values: tuple[str, ...]
    good_values: tuple[str, ...]
    used: Mask
    """The table's rows that take part. `bad` and `weights` cover those rows only."""
    bad: Floats
    weights: Floats
    unknown: int
    derivation: str | None = None
    doubtful: int = 0
    """Bad accounts that may be too young to count."""

    @property
    def column(self) -> int:
        return self.columns[0]


def read_outcome(table: Table, target: str | None, settings: Settings) -> Outcome:
    if (target is None) == (not as_list(settings.payments)):
        raise CreditcellError(
            "Name either the outcome's column with --target, or the monthly payment status with "
            "--payments."
        )
    if target is None:
        arrears = read_arrears(table, settings)
        rows = _usable(table, settings, arrears.bad, arrears.good, "The payment status")
        record = arrears.too_young, arrears.rule, arrears.doubtful
        return Outcome("default", arrears.columns, ("1",), ("0",), *rows, *record)
    column = table.find(target)
    heading = table.headings[column]
    places, names = encode_categories(table.columns[column])
    counts = Counter({names[int(p)]: n for p, n in zip(*_counts(places))})
    if len(names) < 2:
        held = f"only the value {quoted(names[0])}" if names else "no values"
        raise CreditcellError(
            f"{quoted(heading)} holds {held}: training needs both good and bad outcomes."
        )
    held = listed(f"{quoted(name)} ({count:,})" for name, count in counts.most_common())
    bad = _named(settings.bad, names, heading, held) or (
        _plainly_yes(names) if settings.response else plainly_bad(heading, names)
    )
    if not bad:
        event = "a response" if settings.response else "a bad loan"
        raise OutcomeUnclearError(
            f"{quoted(heading)} holds {held}: say which means {event} with --bad VALUE "
            "(bad= in Python)."
        )
    good = _named(settings.good, names, heading, held)
    rest = [name for name in names if name not in bad]
    if not good and len(rest) > 1:
        raise OutcomeUnclearError(
            f"{quoted(heading)} holds {held}: say which are good with --good VALUE (good= in "
            "Python). Rows that are neither good nor bad will be left out."
        )
    good = good or rest
    if both := set(good) & set(bad):
        raise CreditcellError(f"{quoted(min(both))} cannot be both good and bad.")

    is_bad, is_good = (np.isin(places, [names.index(n) for n in side]) for side in (bad, good))
    rows = _usable(table, settings, is_bad, is_good, quoted(heading))
    unknown = int((~is_bad & ~is_good).sum())
    return Outcome(heading, (column,), tuple(bad), tuple(good), *rows, unknown)


def _usable(
    table: Table, settings: Settings, is_bad: Mask, is_good: Mask, source: str
) -> tuple[Mask, Floats, Floats]:
    """The rows that take part, and their outcomes and weights."""
    known = is_bad | is_good
    weights = read_weights(table, settings.weights, known)
    used = known & (weights > 0)
    weights = weights[used]
    if len(weights) and weights.mean() < 1:  # Shares of a total, not counts of loans.
        weights /= weights.mean()
    for side, rows in (("bad", is_bad[used]), ("good", is_good[used])):
        if weights[rows].sum() < FEWEST_OF_EACH:
            raise CreditcellError(
                f"{source} has {counted(weights[rows].sum(), f'{side} outcome')}: "
                f"too few to learn from. Bring at least {FEWEST_OF_EACH}, and preferably hundreds."
            )
    return used, is_bad[used] * 1.0, weights


def _counts(places: Floats) -> tuple[Floats, Any]:
    return np.unique(places[np.isfinite(places)], return_counts=True)


def _named(given: Any, names: tuple[str, ...], heading: str, held: str) -> list[str]:
    by_key = {name.lower(): name for name in names}
    if set(by_key) == {"0", "1"}:
        by_key |= {"true": "1", "false": "0"}
    elif set(by_key) == {"true", "false"}:
        by_key |= {"1": by_key["true"], "0": by_key["false"]}
    found = []
    for value in as_list(given):
        key = (read_category(value) or "").lower()
        if key not in by_key:
            raise OutcomeUnclearError(
                f"{quoted(heading)} has no value {quoted(value)}: choose from {held}."
            )
        found.append(by_key[key])
    return list(dict.fromkeys(found))


def _says(meaning: re.Pattern[str], text: str) -> bool:
    """One unknown word may reverse the meaning, as in "Arrears cleared", so all must be known."""
    text = _USUAL_LEGEND.sub("", text)
    return not _MAY_REVERSE.search(text) and bool(meaning.fullmatch("".join(heading_words(text))))


def _plainly_yes(names: tuple[str, ...]) -> list[str]:
    pairs = (names, names[::-1]) if len(names) == 2 else ()
    return [one for one, other in pairs if _YES_AND_NO.get(one.lower()) == other.lower()]


def plainly_bad(heading: str, names: tuple[str, ...]) -> list[str]:
    """The bad value, if there are just two and no reader could take them the other way."""
    if len(names) != 2:
        return []
    for one, other in (names, names[::-1]):
        if _says(_PLAINLY_BAD, heading) and _YES_AND_NO.get(one.lower()) == other.lower():
            return [one]
        if _says(_PLAINLY_BAD, one) and _says(_PLAINLY_GOOD, other):
            return [one]
    return []


def read_weights(table: Table, given: Any, needed: Mask) -> Floats:
    if given is None:
        return np.ones(len(table))
    column = table.find(given) if isinstance(given, str) else None
    weights = read_numbers(list(given), ".") if column is None else table.numbers(column)
    if len(weights) != len(table):
        raise CreditcellError(f"There are {len(weights):,} weights for {len(table):,} rows.")
    wrong = needed & ~((weights >= 0) & (weights < 1e12))
    if wrong.any():
        row = int(wrong.argmax())
        where = f"number {row + 1}" if column is None else f"in {table.address(row, column)}"
        raise CreditcellError(f"The weight {where} must be a number of 0 or more.")
    return weights
