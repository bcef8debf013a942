"""The suggested credit limit, with its working."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from creditcell.companies.judgement import Company
from creditcell.companies.rules import Rules
from creditcell.companies.units import SCALES
from creditcell.wording import percent


class Working(NamedTuple):
    what: str
    amount: float


@dataclass(frozen=True)
class Limit:
    """In whole units of the currency; NaN if none can be suggested."""

    amount: float
    working: tuple[Working, ...]


def no_limit(why: str, amount: float = math.nan) -> Limit:
    return Limit(amount, (Working(why, amount),))


def suggest_limit(company: Company, pd: float, advisory: bool, rules: Rules) -> Limit:
    if company.unit.scale is None or company.unit.currency is None:
        return no_limit("A limit needs the statements' unit and currency")
    figures, scale = company.figures, SCALES[company.unit.scale]
    worth = "tangible net worth", figures["tangible_net_worth"]
    if math.isnan(worth[1]):
        worth = "equity (intangibles unknown)", figures["equity"]
    bases = {
        "limit_net_worth": worth,
        "limit_nowc": ("NOWC", figures["nowc"]),
        "limit_revenue": ("revenue", figures["revenue"]),
    }
    working = [
        Working(f"{percent(share)} of {name}", share * base * scale)
        for key, (name, base) in bases.items()
        for share in rules[key].values()
        if not math.isnan(base)
    ]
    if not working:
        return no_limit("The rules give no base for a limit")
    limit = max(min(line.amount for line in working), 0)
    working.append(Working("The lowest, but not below nil", limit))
    if cases := rules["limit_by_pd"]:
        share = cases[min(within)] if (within := [case for case in cases if pd <= case]) else 0
        limit *= share
        working.append(Working(f"{percent(share)} of that at a PD of {percent(pd)}", limit))
    for share in rules["limit_advisory"].values() if advisory else ():
        limit *= share
        working.append(Working(f"{percent(share)} of that under advisory", limit))
    if limit > (most := rules["limit_most"].get(company.unit.currency, math.inf)):
        limit = most
        working.append(Working("The most for one company", limit))
    step = 10.0 ** (math.floor(math.log10(limit)) - 1) if limit >= 100 else 1
    limit = math.floor(limit / step + 1e-9) * step
    return Limit(limit, (*working, Working("Suggested limit, rounded down", limit)))
