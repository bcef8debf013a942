"""Training a model on the statements of a user's own customers."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from creditcell.companies.accounts import Accounts
from creditcell.companies.features import FEATURES, feature_columns
from creditcell.companies.ratios import Figures
from creditcell.errors import CreditcellError
from creditcell.model import Model
from creditcell.table import Table
from creditcell.training.kinds import kinds_for
from creditcell.training.settings import Settings, as_list, settings_of
from creditcell.training.train import train_table

COMPANY = "Company"


def train_on(accounts: Accounts, target: str, **settings: Any) -> Model:
    """`accounts` were read with the outcome among their `others`. Unsound years are left out."""
    if not accounts.sound.any():
        raise CreditcellError(f"No year's accounts can be used. {accounts.faults[0][0]}")
    sound = accounts.sound
    features = {name: v[sound] for name, v in feature_columns(Figures(accounts)).items()}
    features = {name: values for name, values in features.items() if not np.isnan(values).all()}
    columns = {
        **features,
        COMPANY: accounts.company[sound],
        target: accounts.others[target][sound],
    }
    table = Table(tuple(columns), list(columns.values()))
    return train_table(table, target, settings_for(features, borrower=COMPANY, **settings))


def settings_for(names: Iterable[str], **settings: Any) -> Settings:
    """Each feature may only work in its economic direction, and no value is a special code."""
    given = settings_of(settings)
    used = [name for name in names if name not in as_list(given.exclude)]
    steered = used if given.kind in kinds_for(True) else []
    directions: Mapping[str, Any] = {
        name: FEATURES[name].higher_is for name in steered if FEATURES[name].higher_is
    }
    return replace(
        given,
        allow=[*used, *as_list(given.allow)],
        directions={**directions, **given.directions},
        special={**dict.fromkeys(used, ()), **given.special},
    )
