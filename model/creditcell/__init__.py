"""Train credit models and score borrowers with them.

Names are imported on first use, so that scoring never loads the libraries that only training
needs, and the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from creditcell.errors import CreditcellError, CreditcellWarning
from creditcell.version import __version__

if TYPE_CHECKING:
    from creditcell.classifier import CreditClassifier
    from creditcell.companies.api import (
        assess_company,
        assess_portfolio,
        company_features,
        company_ratios,
        company_rules,
        train_company_model,
    )
    from creditcell.companies.ratios import nowc
    from creditcell.model import Model, load
    from creditcell.points import PointsScale
    from creditcell.ratings import Grade, RatingScale
    from creditcell.scale_table import read_scale
    from creditcell.training.train import train
    from creditcell.validation.develop import develop
    from creditcell.validation.findings import Light
    from creditcell.validation.monitor import monitor
    from creditcell.validation.validate import validate

__all__ = [
    "CreditClassifier",
    "CreditcellError",
    "CreditcellWarning",
    "Grade",
    "Light",
    "Model",
    "PointsScale",
    "RatingScale",
    "__version__",
    "assess_company",
    "assess_portfolio",
    "company_features",
    "company_ratios",
    "company_rules",
    "develop",
    "load",
    "monitor",
    "nowc",
    "read_scale",
    "train",
    "train_company_model",
    "validate",
]

_MODULES = {
    "CreditClassifier": "classifier",
    "Grade": "ratings",
    "Light": "validation.findings",
    "Model": "model",
    "PointsScale": "points",
    "RatingScale": "ratings",
    "develop": "validation.develop",
    "assess_company": "companies.api",
    "assess_portfolio": "companies.api",
    "company_features": "companies.api",
    "company_ratios": "companies.api",
    "company_rules": "companies.api",
    "load": "model",
    "nowc": "companies.ratios",
    "train_company_model": "companies.api",
    "monitor": "validation.monitor",
    "read_scale": "scale_table",
    "train": "training.train",
    "validate": "validation.validate",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'creditcell' has no attribute {name!r}")
    return getattr(import_module(f"creditcell.{_MODULES[name]}"), name)
