"""Companies, from Python. Statements are a DataFrame or rows of cells, or a dict of them."""

import datetime as dt
import os
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from creditcell.companies.accounts import Accounts
from creditcell.companies.assessment import Assessment, Assessments
from creditcell.companies.builtin import NAME, at_default_rate, company_model
from creditcell.companies.corrections import Correction
from creditcell.companies.features import feature_columns
from creditcell.companies.frames import sheets_of
from creditcell.companies.periods import as_of_date
from creditcell.companies.ratios import MEASURES, Figures
from creditcell.companies.reading import read_accounts
from creditcell.companies.rules import DEFAULT_RULES, read_rules
from creditcell.errors import CreditcellError, CreditcellWarning
from creditcell.model import Model, load
from creditcell.ratings import RatingScale
from creditcell.values.conventions import Conventions
from creditcell.values.numbers import DecimalMark

if TYPE_CHECKING:
    from pandas import DataFrame

Corrections = Mapping[str, Correction] | None


def assess_company(statements: Any, **options: Any) -> Assessment:
    """One company's assessment. It takes the options of `assess_portfolio`.

    Accounts that cannot be rated are refused, with all that must be put right.
    """
    assessed = _assessed(statements, **options)
    if len(assessed) > 1:
        raise CreditcellError(f"These are {len(assessed):,} companies: use assess_portfolio.")
    one: Assessment = assessed[0]
    if one.faults:
        raise CreditcellError(" ".join(one.faults))
    return one


def assess_portfolio(statements: Any, **options: Any) -> "DataFrame":
    """A row for each company, on its latest year. One that cannot be rated has a `Note`.

    The options are `as_of`, `facts`, `mapping`, `rules`, `model`, `default_rate`, `scale`,
    `decimal` and `day_first`, as docs/companies.md describes them.
    """
    assessed = _assessed(statements, **options)
    for remark in assessed.accounts.remarks:
        warnings.warn(remark, CreditcellWarning, stacklevel=2)
    return assessed.frame()


def company_ratios(statements: Any, **options: Any) -> "DataFrame":
    """Every measure, with a row for each year, or for each company and year of a portfolio."""
    accounts = _read(statements, **options)
    figures = Figures(accounts)
    return _by_year(accounts, {measure.name: figures[key] for key, measure in MEASURES.items()})


def company_features(statements: Any, **options: Any) -> "DataFrame":
    """The inputs that a company model can use, in the rows of `company_ratios`."""
    accounts = _read(statements, **options)
    return _by_year(accounts, feature_columns(Figures(accounts)))


def company_rules() -> "DataFrame":
    """The standard rules, to be edited and passed as `rules`."""
    from pandas import DataFrame

    headings, *rows = DEFAULT_RULES.table()
    return DataFrame(rows, columns=headings, dtype=object)


def train_company_model(
    history: Any,
    target: str,
    *,
    mapping: Corrections = None,
    decimal: DecimalMark | None = None,
    day_first: bool | None = None,
    **settings: Any,
) -> Model:
    """Fit a model to a portfolio whose `target` says which company-years a default followed."""
    from creditcell.companies.training import train_on

    stated = Conventions(decimal, day_first)
    accounts = read_accounts(sheets_of(history), None, mapping, None, stated, [target])
    return train_on(accounts, target, **settings)


def _read(
    statements: Any,
    *,
    as_of: dt.date | str | None = None,
    facts: Mapping[str, Any] | None = None,
    mapping: Corrections = None,
    decimal: DecimalMark | None = None,
    day_first: bool | None = None,
) -> Accounts:
    stated = Conventions(decimal, day_first)
    return read_accounts(sheets_of(statements), as_of_date(as_of), mapping, facts, stated)


def _assessed(
    statements: Any,
    *,
    as_of: dt.date | str | None = None,
    rules: Any = None,
    model: Model | str | os.PathLike[str] = NAME,
    default_rate: float | None = None,
    scale: RatingScale | None = None,
    **reading: Any,
) -> Assessments:
    if not isinstance(model, Model):
        model = company_model() if model == NAME else load(model)
    return Assessments(
        _read(statements, as_of=as_of, **reading),
        at_default_rate(model, default_rate),
        as_of_date(as_of),
        DEFAULT_RULES if rules is None else read_rules(rules),
        scale,
    )


def _by_year(accounts: Accounts, columns: Mapping[str, Any]) -> "DataFrame":
    from pandas import DataFrame

    frame = DataFrame(columns)
    frame["Note"] = accounts.fault_notes
    frame["Year"] = accounts.year
    if not accounts.portfolio:
        return frame.set_index("Year")
    frame["Company"] = np.array(accounts.ids, dtype=object).take(accounts.company)
    return frame.set_index(["Company", "Year"])
