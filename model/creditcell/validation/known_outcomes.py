"""Reading the outcomes against which a model is judged. Unlike training, it needs no defaults."""

import re
from typing import Any

import numpy as np

from creditcell.arrays import Floats
from creditcell.development import Development
from creditcell.errors import CreditcellError
from creditcell.frozen import require
from creditcell.headings import heading_key
from creditcell.table import Table
from creditcell.training.arrears import read_arrears
from creditcell.training.columns import encode_categories
from creditcell.training.outcome import OutcomeUnclearError, plainly_bad
from creditcell.training.settings import Settings, as_list
from creditcell.values.categories import read_category
from creditcell.wording import listed, quoted

_SAME = {"true": "1", "false": "0"}


def read_known_outcomes(
    table: Table, target: str, made: Development, bad: Any = None, good: Any = None
) -> Floats:
    """1 for a bad loan, 0 for a good one, and NaN where the outcome is not known.

    Under the heading that training used, values mean what they meant then. Under another, the
    same value may mean the opposite.
    """
    column = table.find(target)
    require(len(table), "There are no rows to report on.")
    heading = table.headings[column]
    places, names = encode_categories(table.columns[column])
    if not names:
        raise CreditcellError(f"{quoted(heading)} holds no outcomes: use monitor until it does.")
    held = f"{quoted(heading)} holds {listed(map(quoted, names))}"
    present, bads, goods = _keys(names), _keys(bad), _keys(good)
    if heading_key(heading) == heading_key(made.target):
        if not bads and _fits(present, made):
            bads, goods = _keys(made.bad), goods or _keys(made.good)
        elif bads == _keys(made.bad):
            goods = goods or (_keys(made.good) & present)
    if not bads:
        bads = _keys(plainly_bad(heading, names))
    elif not bads & present and len(present - goods) > (not goods):
        bads = set()
    if not bads:
        raise OutcomeUnclearError(
            f"{held}: say which means a bad loan with --bad VALUE (bad= in Python)."
        )
    if not goods and len(present - bads) > 1:
        raise OutcomeUnclearError(
            f"{held}: say which are good with --good VALUE (good= in Python). Rows that are "
            "neither good nor bad will be left out."
        )
    goods = goods or present - bads
    if both := goods & bads:
        raise CreditcellError(f"{quoted(min(both))} cannot be both good and bad.")
    if not goods & present:
        raise CreditcellError(f"{held}, so no loan is good: check --bad and --good.")
    outcomes = np.full(len(places), np.nan)
    for side, keys in enumerate((goods, bads)):
        outcomes[np.isin(places, [p for p, name in enumerate(names) if _key(name) in keys])] = side
    return outcomes


def derive_outcomes(table: Table, made: Development) -> Floats:
    """From monthly payment status, by training's rule and over the same number of months."""
    given = dict(made.settings)
    months = re.findall(r"within (\d+) month", made.derivation or "")[-1]
    rule = Settings(
        payments=[name for option, name in made.settings if option == "--payments"],
        behind=float(given["--behind"]),
        window=int(months),
        borrower=given.get("--borrower"),
        date=given.get("--date"),
    )
    try:
        arrears = read_arrears(table, rule)
    except CreditcellError as error:
        raise CreditcellError(
            f"The outcome is whether {made.derivation}, and these data cannot show that: bring "
            f"that payment status, or name a column of outcomes with --target. ({error})"
        ) from None
    return np.where(arrears.bad | arrears.good, arrears.bad, np.nan)


def _fits(present: set[str], made: Development) -> bool:
    """A value that training never saw may stand for whichever side is missing."""
    bads, goods = _keys(made.bad), _keys(made.good)
    return present <= bads | goods or bool(present & goods and present & bads)


def _key(value: object) -> str:
    key = (read_category(value) or "").lower()
    return _SAME.get(key, key)


def _keys(values: Any) -> set[str]:
    return set(map(_key, as_list(values)))
