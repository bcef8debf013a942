"""The company model that comes with creditcell. `fit_builtin` makes it."""

from functools import cache
from pathlib import Path

from msgspec.structs import replace

from creditcell.model import Model, load

NAME = "company"
PATH = Path(__file__).with_name("company.json")


@cache
def company_model() -> Model:
    return load(PATH)


def at_default_rate(model: Model, rate: float | None) -> Model:
    """A model with its level moved to the user's own yearly default rate."""
    if rate is None:
        return model
    return replace(model, calibration=replace(model.calibration, true_rate=rate))
