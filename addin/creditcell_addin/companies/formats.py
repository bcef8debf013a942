"""How a company's figures look on a sheet."""

import numpy as np

from creditcell.companies.accounts import Accounts
from creditcell.companies.ratios import Form
from creditcell_addin.sheets import styles
from creditcell_addin.sheets.styles import Style

_FORMATS = {"times": "#,##0.00", "share": "0.0%", "days": "#,##0"}
_TRENDS = {"improving": styles.GREEN.colour, "worsening": styles.RED.colour}


def amount_format(accounts: Accounts) -> str:
    """Small amounts, as in statements drawn up in millions, keep their decimals."""
    return "#,##0.00" if 0 < np.fmax.reduce(accounts["total_assets"]) < 1000 else "#,##0"


def figure_look(form: Form, accounts: Accounts) -> Style:
    return styles.NUMBER.but(number_format=_FORMATS.get(form) or amount_format(accounts))


def trend_look(trend: str) -> Style:
    return styles.TEXT.but(colour=_TRENDS.get(trend, styles.GREY))
